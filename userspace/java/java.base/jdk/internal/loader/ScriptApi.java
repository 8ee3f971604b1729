// SPDX-License-Identifier: GPL-2.0
package jdk.internal.loader;

import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import jdk.internal.access.SharedSecrets;
import jdk.internal.module.Modules;

/**
 * Defines the module {@code kjvm} to the boot loader. The VM initialises this class when it is
 * first asked for a class of that module. It is added to {@code java.base}, since no other code
 * may define a module there.
 */
final class ScriptApi {
    static {
        ModuleDescriptor descriptor = ModuleDescriptor.read(ByteBuffer.wrap(moduleInfo()));
        Module module = Modules.defineModule(null, descriptor, null);

        Modules.addReads(module, Object.class.getModule());
        for (ModuleDescriptor.Exports exports : descriptor.exports()) {
            Modules.addExports(module, exports.source());
        }
        // The boot loader finds a package's module through a module layer. This module is in no
        // layer, so define its packages here.
        for (String name : descriptor.packages()) {
            SharedSecrets.getJavaLangAccess()
                    .definePackage(ClassLoaders.bootLoader(), name, module);
        }
    }

    private ScriptApi() {
    }

    private static native byte[] moduleInfo();
}
