// SPDX-License-Identifier: GPL-2.0
package jdk.internal.loader;

/**
 * Opens every entry of the class path. A resident VM initialises this class as it starts.
 *
 * <p>The JDK opens an entry when a search first gets that far, and if memory runs out just then,
 * it forgets the entry for good.
 */
final class WholeClassPath {
    static {
        // No class has this name, so the search goes on to the end.
        ((BuiltinClassLoader) ClassLoaders.appClassLoader()).loadClassOrNull(";", false);
    }

    private WholeClassPath() {
    }
}
