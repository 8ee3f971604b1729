// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

/** The names and parameters of the system calls, as the running kernel has them. */
final class Syscalls {
    static final int COUNT = count();

    /** By number, as the manual pages have them. */
    static final String[] NAMES = new String[COUNT];

    private static final Layout[] LAYOUTS = new Layout[COUNT];

    static {
        for (int i = 0; i < COUNT; i++) {
            String entry = entryName(i);

            NAMES[i] = entry == null ? "syscall_" + i : usualName(entry);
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
            default -> entry;
        };
    }

    static int numberOf(String name) {
        String wanted = usualName(name);

        for (int i = 0; i < COUNT; i++) {
            if (NAMES[i].equals(wanted)) {
                return i;
            }
        }
        throw new IllegalArgumentException("the kernel has no system call '" + name + "'");
    }

    /**
     * Needs no lock: two threads may both create a layout, and its final fields make it safe to
     * share.
     */
    static Layout layout(int number) {
        Layout layout = LAYOUTS[number];

        if (layout == null) {
            layout = Layout.ofSyscall(parameters(number));
            LAYOUTS[number] = layout;
        }
        return layout;
    }

    private static native int count();

    private static native String entryName(int number);

    private static native String parameters(int number);
}
