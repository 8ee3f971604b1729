// SPDX-License-Identifier: GPL-2.0

/**
 * Objects start in Eden, and those that a survivor space cannot hold go to the old generation.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails EdenFirst.java</pre>
 */
public class EdenFirst {
    static final int MIB = 1 << 20;
    static byte[] first, second, third, fourth;

    public static void main(String[] arguments) {
        first = new byte[2 * MIB];
        second = new byte[2 * MIB];
        third = new byte[2 * MIB];
        fourth = new byte[4 * MIB]; // Eden has 8 MiB, so this collects
    }
}
