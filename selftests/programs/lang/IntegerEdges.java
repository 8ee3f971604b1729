// SPDX-License-Identifier: GPL-2.0
// Checks int and long division, remainder, shifts and narrowing at the edges of their ranges.
public class IntegerEdges {
    static String divide(long a, long b, boolean wide) {
        try {
            return wide ? a / b + " rem " + a % b : (int) a / (int) b + " rem " + (int) a % (int) b;
        } catch (ArithmeticException e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) {
        int[][] ints = {{Integer.MIN_VALUE, -1}, {Integer.MIN_VALUE, 2}, {-7, 2}, {7, -2}, {-7, -2}, {0, -5}, {1, 0}};
        for (int[] p : ints) {
            System.out.println("int " + p[0] + " / " + p[1] + " = " + divide(p[0], p[1], false));
        }
        long[][] longs = {{Long.MIN_VALUE, -1}, {Long.MAX_VALUE, -3}, {-1L << 40, 1000}, {5, 1L << 32}, {5, 0}};
        for (long[] p : longs) {
            System.out.println("long " + p[0] + " / " + p[1] + " = " + divide(p[0], p[1], true));
        }
        int i = 0x80000401;
        long l = 0x8000000100000401L;
        for (int n : new int[] {0, 1, 31, 32, 33, 63, 64, 65, -1, -33}) {
            System.out.println("int shift " + n + ": " + (i << n) + " " + (i >> n) + " " + (i >>> n));
            System.out.println("long shift " + n + ": " + (l << n) + " " + (l >> n) + " " + (l >>> n));
        }
        for (long v : new long[] {127, 128, 255, -129, 32768, 65535, 0x180008080L, Long.MIN_VALUE}) {
            System.out.println("narrow " + v + ": byte " + (byte) v + " short " + (short) v
                    + " char " + (int) (char) v + " int " + (int) v);
        }
        int minInt = Integer.MIN_VALUE;
        long minLong = Long.MIN_VALUE;
        System.out.println("negate: " + -minInt + " " + -minLong);
        System.out.println("abs: " + Math.abs(minInt) + " " + Math.abs(minLong));
        System.out.println("wrap: " + (minInt - 1) + " " + (minLong - 1) + " " + i * i + " " + l * l);
        System.out.println("far compare: " + (minLong < 1) + " " + (minLong - 1 > -1) + " " + (minInt < 1));
        System.out.println("floor: " + Math.floorDiv(i, 1000) + " " + Math.floorMod(i, 1000));
        System.out.println("high product: " + Math.multiplyHigh(l, l));
        byte b = -1;
        b >>>= 4;
        short s = -32768;
        s--;
        char c = 0;
        c -= 1;
        System.out.println("small compound: " + b + " " + s + " " + (int) c);
    }
}
