// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * The names and parameters of the system calls, as the running kernel has them. The calls of 32-bit
 * programs are numbered from {@link #NATIVE_COUNT} up.
 */
final class Syscalls {
    static final int NATIVE_COUNT = count(false);
    static final int COUNT = count(true);

    /** By number, as the manual pages have them. */
    static final String[] NAMES = new String[COUNT];

    private static final String UNKNOWN = "syscall_";
    private static final Layout[] LAYOUTS = new Layout[COUNT];

    static {
        for (int i = 0; i < COUNT; i++) {
            String entry = entryName(i);

            NAMES[i] = entry != null ? usualName(entry)
                    : UNKNOWN.concat(Integer.toString(i < NATIVE_COUNT ? i : i - NATIVE_COUNT));
        }
    }

    private Syscalls() {
    }

    /**
     * Maps the name of a kernel entry point to that of the manual page. The kernel often keeps the
     * plain name for an older version of the call.
     */
    private static String usualName(String entry) {
        return switch (entry) {
            case "newstat", "newlstat", "newfstat", "newuname" -> entry.substring("new".length());
            case "fadvise64_64" -> "fadvise64";
            case "sendfile64" -> "sendfile";
            case "umount" -> "umount2";
            case "mmap_pgoff" -> "mmap2";
            default -> entry.startsWith("ia32_") ? entry.substring("ia32_".length()) : entry;
        };
    }

    /** Returns the calls that have a name or match a pattern. */
    static List<Integer> matching(String name) {
        boolean isPattern = Catalog.isPattern(name);
        String wanted = usualName(name);
        List<Integer> numbers = new ArrayList<>();

        for (int i = 0; i < COUNT; i++) {
            if (isPattern ? !NAMES[i].startsWith(UNKNOWN) && Catalog.matches(name, NAMES[i])
                    : NAMES[i].equals(wanted)) {
                numbers.add(i);
            }
        }
        return numbers;
    }

    /** Like {@link #matching}, but there must be one. */
    static List<Integer> numbersOf(String name) {
        List<Integer> numbers = matching(name);

        if (numbers.isEmpty()) {
            throw new IllegalArgumentException("the kernel has no system call '" + name + "'");
        }
        return numbers;
    }

    /**
     * Needs no lock: two threads may both create a layout, and its final fields make it safe to
     * share.
     */
    static Layout layout(int number) {
        Layout layout = LAYOUTS[number];

        if (layout == null) {
            layout = Layout.ofSyscall(parameters(number),
                    number < NATIVE_COUNT ? Long.BYTES : Integer.BYTES);
            LAYOUTS[number] = layout;
        }
        return layout;
    }

    private static native int count(boolean with32Bits);

    private static native String entryName(int number);

    private static native String parameters(int number);
}
