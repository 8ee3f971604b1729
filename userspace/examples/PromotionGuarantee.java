// SPDX-License-Identifier: GPL-2.0

/**
 * A young collection runs if the old generation has room for an average promotion, even if it has
 * none for the largest possible one. Here that works once, and the next time a promotion fails.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails \
 *     [-XX:-HandlePromotionFailure] PromotionGuarantee.java</pre>
 */
public class PromotionGuarantee {
    static final int SIZE = 2 << 20;
    static final byte[][] kept = new byte[5][];
    static byte[] garbage;

    static void keep(int index) {
        kept[index] = new byte[SIZE];
        kept[index][SIZE - 1] = (byte) (index + 1);
    }

    static void drop() {
        garbage = new byte[SIZE];
        garbage = null;
    }

    public static void main(String[] arguments) {
        keep(0);
        keep(1);
        drop();
        drop(); // Eden fills up: 4 MiB are promoted, and 6 MiB of old space stay free
        drop();
        drop();
        keep(2); // over 6 MiB are young, but none of them lives
        keep(3);
        keep(4);
        kept[0] = null;
        drop(); // now all of them live

        int sum = 0;
        for (byte[] array : kept) {
            sum += array == null ? 0 : array[SIZE - 1];
        }
        System.out.println(sum == 2 + 3 + 4 + 5 ? "nothing was lost" : "something was lost");
    }
}
