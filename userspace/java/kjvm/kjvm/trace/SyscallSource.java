// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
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
    private final List<Layout> layouts = new ArrayList<>();

    SyscallSource(List<String> names, boolean atExit) {
        super(atExit ? "sysexit" : "syscall", abridge(names), atExit);
        if (names.isEmpty()) {
            Arrays.fill(calls, WANTED);
        }
        for (String call : names) {
            for (int number : Syscalls.numbersOf(call)) {
                calls[number] = (byte) (WANTED | Syscalls.layout(number).strings());
                if (number < Syscalls.NATIVE_COUNT) {
                    layouts.add(Syscalls.layout(number));
                }
            }
        }
        if (layouts.isEmpty()) {
            layouts.add(Layout.REGISTERS);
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
    Layout layout(long place) {
        return Syscalls.layout((int) place);
    }

    @Override
    List<Layout> layouts() {
        return layouts;
    }

    @Override
    String eventName(long place) {
        return Syscalls.NAMES[(int) place];
    }

    /** A process chooses these pointers, so they must never lead into the kernel's memory. */
    @Override
    Value.Memory memory() {
        return Value.Memory.OF_SYSCALL;
    }

    private static native int attach(long[] settings, String name, boolean atExit, byte[] calls);
}
