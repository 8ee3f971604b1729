// SPDX-License-Identifier: GPL-2.0
// javac: -XDstringConcat=inline

package demo;

import java.io.IOException;

/** Does what its first argument says. Those acts that never end print "ready" first. */
public final class Act {
    private static Object kept;

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "exit" -> System.exit(Integer.parseInt(arguments[1]));
            case "throw" -> fail();
            case "streams" -> alternate();
            case "copy" -> System.in.transferTo(System.out);
            case "echo" -> echo();
            case "available" -> System.out.println(System.in.available());
            case "flood" -> flood();
            case "collect" -> collect();
            case "spin" -> spin();
            case "watched" -> watched();
            default -> System.out.println(arguments[0]);
        }
    }

    private static void fail() {
        throw new IllegalStateException("on purpose");
    }

    private static void alternate() {
        for (int i = 0; i < 3; i++) {
            System.out.println("out " + i);
            System.err.println("err " + i);
        }
    }

    private static void echo() throws IOException {
        System.out.println("ready");
        for (int c = System.in.read(); c >= 0; c = System.in.read()) {
            System.out.write(Character.toUpperCase(c));
        }
    }

    private static void flood() {
        while (true) {
            System.out.println("more and more and more and more and more and more and more");
        }
    }

    /** Allocates 16 MiB, and then asks for exactly two full collections. */
    private static void collect() {
        for (int i = 0; i < 1024; i++) {
            kept = new byte[16 << 10];
        }
        System.gc();
        System.gc();
    }

    private static void spin() {
        System.out.println("ready");
        while (true) {
            try {
                while (true) {
                    continue;
                }
            } catch (Throwable e) {
                kept = e;
            }
        }
    }

    private static void watched() throws InterruptedException {
        collect();
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
    }
}
