// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;

/** Starts, takes 40 MiB, and drops them. After each step it says so, and waits for a line. */
public class GrowAndShrink {
    static byte[][] hoard;

    static void rest(String step) throws IOException {
        System.out.println(step);
        System.in.read();
    }

    public static void main(String[] arguments) throws IOException {
        rest("started");
        hoard = new byte[40][1 << 20];
        rest("full");
        hoard = null;
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        rest("empty");
    }
}
