// SPDX-License-Identifier: GPL-2.0
package jdk.internal.module;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.internal.access.SharedSecrets;

/**
 * Saves a VM from resolving its modules at each start, although it has only some of the JDK's.
 *
 * <p>jlink has recorded which module reads which. The JDK uses that record only if all of its
 * modules are wanted, and otherwise resolves them at each start. So the VM initialises this class
 * just before the module system boots. It cuts the record down to the wanted modules, and leaves
 * the result where the JDK looks for a graph from a class data archive.
 *
 * <p>Lambdas and the concatenation of strings do not work this early.
 */
final class KernelModules implements SystemModules {
    static {
        String names = (String) System.getProperties().remove("jdk.module.limitmods");
        var modules = new KernelModules(SystemModulesMap.allSystemModules(), names.split(","));
        ModuleFinder finder = SystemModuleFinders.of(modules);
        Configuration graph = SharedSecrets.getJavaLangModuleAccess()
                .newConfiguration(finder, modules.moduleReads());
        var loaders = ModuleLoaderMap.mappingFunction(graph);

        if (Integer.parseInt(System.getProperty("java.specification.version")) < 25) {
            ArchivedModuleGraph.archive(false, false, finder, graph, loaders);
        } else {
            ArchivedModuleGraph.archive(false, false, finder, graph, loaders, null, Set.of());
        }
    }

    private final ModuleDescriptor[] descriptors;
    private final ModuleTarget[] targets;
    private final ModuleHashes[] hashes;
    private final ModuleResolution[] resolutions;
    private final Map<String, Set<String>> reads = new HashMap<>();

    /** The names must include all that their modules require. */
    private KernelModules(SystemModules all, String[] names) {
        ModuleDescriptor[] allDescriptors = all.moduleDescriptors();
        ModuleTarget[] allTargets = all.moduleTargets();
        ModuleHashes[] allHashes = all.moduleHashes();
        ModuleResolution[] allResolutions = all.moduleResolutions();
        Map<String, Set<String>> allReads = all.moduleReads();

        for (String name : names) {
            reads.put(name, allReads.get(name));
        }
        descriptors = new ModuleDescriptor[reads.size()];
        targets = new ModuleTarget[reads.size()];
        hashes = new ModuleHashes[reads.size()];
        resolutions = new ModuleResolution[reads.size()];
        for (int from = 0, to = 0; from < allDescriptors.length; from++) {
            if (reads.containsKey(allDescriptors[from].name())) {
                descriptors[to] = adapt(allDescriptors[from]);
                targets[to] = allTargets[from];
                hashes[to] = allHashes[from];
                resolutions[to++] = allResolutions[from];
            }
        }
    }

    /** Fits a descriptor to what userspace/lib/library/selection.c has cut or replaced. */
    private ModuleDescriptor adapt(ModuleDescriptor whole) {
        if (whole.name().equals("java.base")) {
            return closeToDesktop(whole);
        }
        if (whole.name().equals("java.desktop")) {
            reads.put(whole.name(), Set.of("java.base", "java.datatransfer", "java.xml"));
            return reduce(whole, Set.of("com.sun.beans", "com.sun.beans.decoder",
                    "com.sun.beans.editors", "com.sun.beans.finder", "com.sun.beans.infos",
                    "com.sun.beans.introspect", "com.sun.beans.util", "java.applet", "java.awt",
                    "java.awt.geom", "java.awt.image", "java.beans", "java.beans.beancontext",
                    "javax.accessibility", "javax.swing", "sun.awt"));
        }
        if (whole.name().equals("jdk.unsupported")) {
            return reduce(whole,
                    Set.of("com.sun.nio.file", "sun.misc", "sun.misc.guard", "sun.reflect"));
        }
        return whole;
    }

    /**
     * The result has no services, and opens no package. A program can define a class in an open
     * package, and in jdk.unsupported that class could use the JDK's internal Unsafe.
     */
    private ModuleDescriptor reduce(ModuleDescriptor whole, Set<String> packages) {
        var requires = new ArrayList<ModuleDescriptor.Requires>();
        var exports = new ArrayList<ModuleDescriptor.Exports>();

        for (ModuleDescriptor.Requires required : whole.requires()) {
            if (reads.get(whole.name()).contains(required.name())) {
                requires.add(required);
            }
        }
        for (ModuleDescriptor.Exports exported : whole.exports()) {
            if (packages.contains(exported.source())) {
                exports.add(exported);
            }
        }
        return build(whole, exports, new Builder(whole.name()).packages(packages)
                .requires(requires.toArray(new ModuleDescriptor.Requires[0])));
    }

    /**
     * java.beans reads static fields and calls constructors that a program names, and does so with
     * java.desktop's rights. So that module keeps only the internal packages that its classes need.
     */
    private static ModuleDescriptor closeToDesktop(ModuleDescriptor base) {
        Set<String> needed = Set.of("jdk.internal.access", "sun.reflect.generics.reflectiveObjects",
                "sun.reflect.misc", "sun.util.logging");
        var exports = new ArrayList<ModuleDescriptor.Exports>();

        for (ModuleDescriptor.Exports exported : base.exports()) {
            if (!exported.targets().contains("java.desktop")
                    || needed.contains(exported.source())) {
                exports.add(exported);
            } else if (exported.targets().size() > 1) {
                Set<String> others = new HashSet<>(exported.targets());

                others.remove("java.desktop");
                exports.add(Builder.newExports(exported.modifiers(), exported.source(),
                        Set.copyOf(others)));
            }
        }
        return build(base, exports, new Builder(base.name()).packages(base.packages())
                .uses(base.uses())
                .provides(base.provides().toArray(new ModuleDescriptor.Provides[0])));
    }

    private static ModuleDescriptor build(ModuleDescriptor whole,
            ArrayList<ModuleDescriptor.Exports> exports, Builder builder) {
        if (whole.rawVersion().isPresent()) {
            builder.version(whole.rawVersion().get());
        }
        return builder.exports(exports.toArray(new ModuleDescriptor.Exports[0]))
                .build(whole.hashCode());
    }

    @Override
    public boolean hasSplitPackages() {
        return false;
    }

    @Override
    public boolean hasIncubatorModules() {
        return false;
    }

    @Override
    public ModuleDescriptor[] moduleDescriptors() {
        return descriptors;
    }

    @Override
    public ModuleTarget[] moduleTargets() {
        return targets;
    }

    @Override
    public ModuleHashes[] moduleHashes() {
        return hashes;
    }

    @Override
    public ModuleResolution[] moduleResolutions() {
        return resolutions;
    }

    @Override
    public Map<String, Set<String>> moduleReads() {
        return reads;
    }
}
