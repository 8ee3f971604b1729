// SPDX-License-Identifier: GPL-2.0
package jdk.internal.module;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.HashMap;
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
                descriptors[to] = allDescriptors[from];
                targets[to] = allTargets[from];
                hashes[to] = allHashes[from];
                resolutions[to++] = allResolutions[from];
            }
        }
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
