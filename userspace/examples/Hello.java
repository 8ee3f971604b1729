// SPDX-License-Identifier: GPL-2.0

/** The smallest program: {@code kjvm run userspace/examples/Hello.java}. */
public class Hello {
    public static void main(String[] arguments) {
        System.out.println("Hello, World!");
    }
}
