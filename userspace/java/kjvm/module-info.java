// SPDX-License-Identifier: GPL-2.0

/**
 * The script API, with which a Java program in the kernel filters packets, traces the kernel and
 * serves devices.
 *
 * <p>Every VM has this module, so a program needs only an {@code import}. The module opens no
 * package, so reflection can reach only what these pages show.
 */
module kjvm {
    requires static java.management;

    exports kjvm;
    exports kjvm.dev;
    exports kjvm.memory;
    exports kjvm.net;
    exports kjvm.security;
    exports kjvm.trace;
    exports kjvm.util;
}
