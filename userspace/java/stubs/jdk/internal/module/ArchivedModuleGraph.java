// SPDX-License-Identifier: GPL-2.0
package jdk.internal.module;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.util.Set;
import java.util.function.Function;

/**
 * Stands in for the JDK's class of this name while KernelModules is compiled, and is not installed.
 * It declares the method of each release, so that any JDK can compile a call for all of them.
 */
final class ArchivedModuleGraph {
    /** Java 17 and 21. */
    static native void archive(boolean split, boolean incubating, ModuleFinder finder,
            Configuration graph, Function<String, ClassLoader> loaders);

    /** Java 25. */
    static native void archive(boolean split, boolean incubating, ModuleFinder finder,
            Configuration graph, Function<String, ClassLoader> loaders, String main,
            Set<String> added);
}
