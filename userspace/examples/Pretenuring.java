// SPDX-License-Identifier: GPL-2.0

/**
 * An object over {@code PretenureSizeThreshold} starts in the old generation.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails \
 *     -XX:PretenureSizeThreshold=3m Pretenuring.java</pre>
 */
public class Pretenuring {
    static byte[] large;

    public static void main(String[] arguments) {
        large = new byte[4 << 20];
    }
}
