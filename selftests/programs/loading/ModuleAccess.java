// SPDX-License-Identifier: GPL-2.0
// A class of a named module can be used only by modules that read it, and only if it is exported.
import static classfiles.Scenario.show;

import classfiles.Scenario;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

public class ModuleAccess {
    static final Scenario.Loader LOADER = new Scenario.Loader("layer", null);
    static int users;

    static ModuleFinder finder(ModuleDescriptor... descriptors) {
        Set<ModuleReference> all = new HashSet<>();
        for (ModuleDescriptor descriptor : descriptors) {
            all.add(new ModuleReference(descriptor, null) {
                @Override
                public ModuleReader open() {
                    throw new UnsupportedOperationException();
                }
            });
        }
        return new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return all.stream().filter(one -> one.descriptor().name().equals(name)).findAny();
            }

            @Override
            public Set<ModuleReference> findAll() {
                return all;
            }
        };
    }

    /** A new class in a package, which uses another class. */
    static Scenario.Attempt use(String from, String target) {
        String name = from + ".User" + users++;
        LOADER.add(name, "main, ldc class:" + target + ", areturn");
        return () -> LOADER.loadClass(name).getMethod("m").invoke(null);
    }

    public static void main(String[] args) throws Exception {
        ModuleFinder finder = finder(
                ModuleDescriptor.newModule("lib").version("1.2").exports("api")
                        .exports("friendly", Set.of("friend")).packages(Set.of("inner")).build(),
                ModuleDescriptor.newOpenModule("wide").packages(Set.of("wide")).build(),
                ModuleDescriptor.newModule("friend").requires("lib").requires("wide")
                        .exports("friend").build(),
                ModuleDescriptor.newModule("stranger").exports("stranger").build());
        Configuration configuration = ModuleLayer.boot().configuration()
                .resolve(finder, ModuleFinder.of(), Set.of("friend", "stranger"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration,
                List.of(ModuleLayer.boot()), name -> LOADER);
        Module lib = controller.layer().findModule("lib").get();
        Module stranger = controller.layer().findModule("stranger").get();
        for (String name : List.of("api/A", "friendly/A", "inner/A", "wide/A", "loose/A")) {
            LOADER.add(name, "");
        }

        show("module of a class", () -> LOADER.loadClass("inner.A").getModule() == lib);
        show("of its array", () -> LOADER.loadClass("inner.A").arrayType().getModule() == lib);
        show("outside any", () -> LOADER.loadClass("loose.A").getModule().isNamed());
        show("of the first classes", () -> List.of(Object.class.getModule(),
                int.class.getModule(), int[].class.getModule()));
        show("of another boot class", () -> java.util.logging.Level.class.getModule());

        show("exported", use("friend", "api/A"));
        show("exported to a friend", use("friend", "friendly/A"));
        show("not exported!", use("friend", "inner/A"));
        show("open module", use("friend", "wide/A"));
        show("unnamed reads all", use("loose", "api/A"));
        show("unnamed is no friend!", use("loose", "friendly/A"));
        show("named does not read unnamed!", use("friend", "loose/A"));
        LOADER.add("inner/Secret", "access 20");
        show("not public!", use("friend", "inner/Secret"));

        Scenario.Attempt early = use("stranger", "api/A");
        show("not read!", early);
        controller.addReads(stranger, lib);
        show("read now", use("stranger", "api/A"));
        show("but the failure stays", early);
        controller.addExports(lib, "inner", stranger);
        show("exported now", use("stranger", "inner/A"));
        show("only to that one", use("friend", "inner/A"));
        controller.addReads(stranger, LOADER.getUnnamedModule());
        show("reads the unnamed module now", use("stranger", "loose/A"));

        show("the same modules twice in a loader", () -> {
            try {
                return ModuleLayer.boot().defineModules(configuration, name -> LOADER);
            } catch (LayerInstantiationException e) {
                return "refused";
            }
        });
        show("package of the boot loader", () -> String.class.getPackage());
    }
}
