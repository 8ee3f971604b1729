// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the code of {@code --eval} and the snippets of {@code kjvm shell} need not import. */
final class Imports {
    private Imports() {
    }

    /** Returns the declarations, all on one line. */
    static String declarations() {
        Stream<String> library = Stream.of("java.io", "java.math", "java.net", "java.nio.file",
                "java.time", "java.util", "java.util.concurrent", "java.util.concurrent.atomic",
                "java.util.function", "java.util.regex", "java.util.stream");
        Stream<String> api = ModuleFinder.of(Installation.apiJar()).find(Installation.API_MODULE)
                .orElseThrow().descriptor().exports().stream()
                .map(ModuleDescriptor.Exports::source).sorted();

        return Stream.concat(library, api).map(name -> "import " + name + ".*;")
                .collect(Collectors.joining());
    }
}
