// SPDX-License-Identifier: GPL-2.0

/**
 * A young collection is risked when the old generation could take an average promotion, though not
 * the largest possible one. Here the risk pays once, and then a promotion fails midway.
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
        drop(); // Eden holds three: this promotes 4 MiB, and leaves the old generation 6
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
