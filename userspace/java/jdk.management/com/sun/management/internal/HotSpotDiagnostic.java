// SPDX-License-Identifier: GPL-2.0
package com.sun.management.internal;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import javax.management.ObjectName;
import sun.management.Util;

/** Takes the place of the JDK's class, and shows kjvm's flags. None of them can be changed. */
public final class HotSpotDiagnostic implements HotSpotDiagnosticMXBean {
    /** Each flag takes three strings: its name, its value, and the name of its origin. */
    private static final int STRIDE = 3;

    public HotSpotDiagnostic() {
    }

    @Override
    public VMOption getVMOption(String name) {
        String[] flags = flags();

        Objects.requireNonNull(name, "name cannot be null");
        for (int i = 0; i < flags.length; i += STRIDE) {
            if (flags[i].equals(name)) {
                return new VMOption(name, flags[i + 1], false,
                        VMOption.Origin.valueOf(flags[i + 2]));
            }
        }
        throw new IllegalArgumentException("VM option \"" + name + "\" does not exist");
    }

    @Override
    public List<VMOption> getDiagnosticOptions() {
        return List.of();
    }

    @Override
    public void setVMOption(String name, String value) {
        Objects.requireNonNull(value, "value cannot be null");
        throw new IllegalArgumentException(
                "VM Option \"" + getVMOption(name).getName() + "\" is not writeable");
    }

    @Override
    public void dumpHeap(String file, boolean live) throws IOException {
        throw new IOException("a program cannot dump its own heap on kjvm; use kjvm jmap");
    }

    @Override
    public ObjectName getObjectName() {
        return Util.newObjectName("com.sun.management:type=HotSpotDiagnostic");
    }

    private static native String[] flags();
}
