// SPDX-License-Identifier: GPL-2.0
// Checks big arrays in a fragmented heap, and carrying on after OutOfMemoryError.
// flags: -Xmx48m
import java.util.*;

public class HeapLimits {
    static final int MIB = 1 << 20;
    static Object sink;

    static String fill() {
        List<byte[]> hoard = new ArrayList<>(1000);
        try {
            while (true) hoard.add(new byte[200_000]);
        } catch (OutOfMemoryError e) {
            hoard.clear();
            return e.getClass().getName();
        }
    }

    static void attempt(String label, Runnable action) {
        try {
            action.run();
            System.out.println(label + ": fitted");
        } catch (OutOfMemoryError e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        int[][] pieces = new int[240][];
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < pieces.length; i++) {
                if (pieces[i] == null) pieces[i] = new int[20_001 + i];
                pieces[i][20_000] += i + round;
            }
            for (int i = 0; i < pieces.length; i++) if (i % 4 != 0) pieces[i] = null;
            long[] big = new long[(6 + round) * MIB / 8];
            big[big.length - 1] = round;
            long sum = big[big.length - 1] + big[big.length / 2];
            for (int[] piece : pieces) if (piece != null) sum += piece[20_000] + piece.length;
            System.out.println("round " + round + ": big " + big.length + ", sum " + sum);
            big = null;
        }
        for (int i = 0; i < 2; i++) System.out.println("filling the heap: " + fill());
        attempt("larger than the heap", () -> sink = new byte[100 * MIB]);
        attempt("largest long array", () -> sink = new long[Integer.MAX_VALUE]);
        attempt("8 MiB afterwards", () -> sink = new byte[8 * MIB]);
        System.out.println("survivor: " + pieces[236][20_000]);
    }
}
