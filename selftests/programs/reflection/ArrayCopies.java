// SPDX-License-Identifier: GPL-2.0
// Checks System.arraycopy and clone: every refusal, overlaps, and copies of many chunks.
import java.util.*;

public class ArrayCopies extends Outcome {
    static class Fields implements Cloneable {
        byte b = 1; Object first = "first"; long l = -1L << 40; char c = 'c'; int[] second = {2};
        Fields copy() throws Exception { return (Fields) clone(); }
    }

    static class MoreFields extends Fields { double d = 0.5; String third = "third"; short s = -3; }
    static class Unique { Object copy() throws Exception { return clone(); } }

    static class Mortal implements Cloneable {
        static final java.util.concurrent.Semaphore finalized = new java.util.concurrent.Semaphore(0);
        void spawn() throws Exception { clone(); }
        @SuppressWarnings("deprecation") @Override protected void finalize() { finalized.release(); }
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        show("copy " + fromIndex + " " + toIndex + " " + count, () -> {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            return to;
        });
    }

    static void refusals() {
        Object[] operands = {null, "text", new int[3], new byte[3], new boolean[3], new String[3],
                             new Integer[] {1, 2, 3}, new int[][] {{1}, {2}}, new Object[3]};
        for (Object from : operands)
            for (Object to : operands)
                copy(from, 0, to, 0, 1);

        int[] edges = {Integer.MIN_VALUE, -1, 0, 3, 4, Integer.MAX_VALUE};
        for (int from : edges)
            for (int to : edges)
                for (int count : edges)
                    copy(new long[] {1, 2, 3}, from, new long[4], to, count);
        copy(new String[2], 1, new Object[2], 0, 2);
        copy(new String[2], 0, new Object[2], -1, 2);
        copy(new String[2], -1, new int[2], 0, 2);

        String[] partly = new String[4];
        copy(new Object[] {"a", null, 3, "d"}, 0, partly, 0, 4);
        show("copied before the refusal", () -> partly);
        copy(new Integer[2], 0, new String[2], 0, 2);
        copy(new Comparable<?>[] {1}, 0, new CharSequence[1], 0, 1);
    }

    static void overlaps() {
        for (int count : new int[] {1, 7, 2047, 2049, 8193, 20000}) {
            for (int shift : new int[] {-2050, -1, 1, 2050}) {
                byte[] bytes = new byte[25000];
                long[] longs = new long[bytes.length];
                Integer[] boxes = new Integer[bytes.length];
                for (int i = 0; i < bytes.length; i += 7) {
                    longs[i] = bytes[i] = (byte) i;
                    boxes[i] = i & 127;
                }
                for (Object array : new Object[] {bytes, longs, boxes})
                    System.arraycopy(array, 2100, array, 2100 + shift, count);
                System.out.println(count + " by " + shift + ": " + Arrays.hashCode(bytes.clone())
                        + " " + Arrays.hashCode(longs.clone()) + " " + Arrays.hashCode(boxes.clone()));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        refusals();
        overlaps();
        MoreFields original = new MoreFields(), copy = (MoreFields) original.copy();
        System.gc();
        show("clone", () -> new Object[] {copy != original, copy.b, copy.first, copy.l, copy.c,
                                          copy.second == original.second, copy.d, copy.third, copy.s});
        show("not Cloneable", () -> new Unique().copy());
        new Mortal().spawn();
        System.gc();
        show("the clone is finalized too",
             () -> Mortal.finalized.tryAcquire(2, 20, java.util.concurrent.TimeUnit.SECONDS));
        show("empty", () -> new String[0][].clone().getClass());
    }
}
