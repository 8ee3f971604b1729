// SPDX-License-Identifier: GPL-2.0

/**
 * The threshold drops when the survivors fill more than {@code TargetSurvivorRatio} of their space.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails \
 *     -XX:+PrintTenuringDistribution CrowdedSurvivor.java</pre>
 */
public class CrowdedSurvivor {
    static final int KIB = 1 << 10;
    static byte[] elder, younger, garbage;

    static void replaceGarbage() {
        garbage = null;
        garbage = new byte[5000 * KIB]; // two of these do not fit in Eden
    }

    public static void main(String[] arguments) {
        System.gc(); // promotes the library's objects, so that only ours are young
        replaceGarbage();
        elder = new byte[300 * KIB];
        replaceGarbage();
        younger = new byte[300 * KIB];
        replaceGarbage(); // together they fill more than half of the 1 MiB
        replaceGarbage();
    }
}
