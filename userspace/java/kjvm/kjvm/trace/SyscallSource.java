// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.Arrays;
import java.util.List;

/** The entry or the exit of some system calls. */
final class SyscallSource extends Source {
    private static final byte WANTED = (byte) 0x80;

    /**
     * For each system call's number: the bit WANTED, and below it a bit for each string argument to
     * record.
     */
    private final byte[] calls = new byte[Syscalls.COUNT];

    SyscallSource(List<String> names, boolean atExit) {
        super(atExit ? "sysexit" : "syscall", abridge(names), atExit);
        if (names.isEmpty()) {
            Arrays.fill(calls, WANTED);
        }
        for (String call : names) {
            int number = Syscalls.numberOf(call);

            calls[number] = (byte) (WANTED | Syscalls.layout(number).strings());
        }
    }

    private static String abridge(List<String> names) {
        String all = names.isEmpty() ? "*" : String.join(",", names);

        return all.length() > 120 ? all.substring(0, 120) + "..." : all;
    }

    @Override
    int attach(long[] settings) {
        return attach(settings, name, hasResult, calls);
    }

    @Override
    Layout layout(int syscall) {
        return Syscalls.layout(syscall);
    }

    @Override
    String eventName(int syscall) {
        return Syscalls.NAMES[syscall];
    }

    private static native int attach(long[] settings, String name, boolean atExit, byte[] calls);
}
