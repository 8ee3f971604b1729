// SPDX-License-Identifier: GPL-2.0

/**
 * An object is promoted when its age reaches {@code MaxTenuringThreshold}.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails \
 *     -XX:+PrintTenuringDistribution -XX:MaxTenuringThreshold=2 Tenuring.java</pre>
 */
public class Tenuring {
    static final int KIB = 1 << 10;
    static byte[] survivor, garbage;

    public static void main(String[] arguments) {
        System.gc(); // promotes the library's objects, so that only ours are young
        survivor = new byte[256 * KIB];
        for (int i = 0; i < 4; i++) {
            garbage = null;
            garbage = new byte[5000 * KIB]; // two of these do not fit in Eden
        }
    }
}
