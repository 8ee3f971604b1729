// SPDX-License-Identifier: GPL-2.0
// Compiled arithmetic gives Java's results for edge values, with variable and constant operands.
// kjvm-flags: -Xbatch -XX:CompileThreshold=20
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

public class Arithmetic {
    static final long[] EDGES = {
        0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 63, 64, 127, 128, 255, 256, 1000, 65535, 65536,
        1_000_000_007, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 32,
        0x1234_5678_9abc_def0L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1,
    };
    static final double[] REALS = {
        0.0, -0.0, 1, -1, 0.1, 2.5, -3.5, 1e10, 1e19, -1e19, 1e300, Double.MIN_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    static void longs(String name, LongBinaryOperator operator) {
        long digest = 0;
        for (long x : EDGES) {
            for (long y : EDGES) {
                try {
                    digest = digest * 31 + operator.applyAsLong(x, y);
                } catch (ArithmeticException e) {
                    digest++;
                }
            }
        }
        System.out.println(name + " " + digest);
    }

    static void ints(String name, IntBinaryOperator operator) {
        longs(name, (x, y) -> operator.applyAsInt((int) x, (int) y));
    }

    static void doubles(String name, DoubleBinaryOperator operator) {
        long digest = 0;
        for (double x : REALS) {
            for (double y : REALS) {
                digest = digest * 31 + Double.doubleToLongBits(operator.applyAsDouble(x, y));
            }
        }
        System.out.println(name + " " + digest);
    }

    static int choose(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case -7: return 2;
            case 0: case 1: case 2: return 3;
            case 65536: return 4;
            case Integer.MAX_VALUE: return 5;
            default: return 6;
        }
    }

    static int dense(int key) {
        switch (key) {
            case -2: return 11;
            case -1: return 12;
            case 1: return 13;
            case 2: return 14;
            case 3: return 15;
            default: return 16;
        }
    }

    public static void main(String[] arguments) {
        ints("divide", (x, y) -> x / y);
        ints("remainder", (x, y) -> x % y);
        ints("by constants", (x, y) -> (x + y) / 3 + (x - y) / 7 * 5 + x / 1_000_000_007 + x / -5);
        ints("by powers of two", (x, y) -> (x + y) / 2 + (x - y) % 16 * 3 + x / (1 << 30) + x / 1);
        ints("by extremes", (x, y) -> x / Integer.MAX_VALUE + y % Integer.MIN_VALUE + x / -1);
        ints("remainders", (x, y) -> (x ^ y) % 10 + 31 * (x % 641) + y % -3);
        ints("shifts", (x, y) -> (x << y) + 3 * (x >> y) + 5 * (x >>> y) + (x << 33) + (1 << y));
        ints("narrowing", (x, y) -> (byte) x + 3 * (short) y + 5 * (char) (x + y) + (byte) (x & 127));
        ints("calls", (x, y) -> Math.min(x, y) + 3 * Math.max(x, y) + 5 * Math.abs(x)
                + Integer.compare(x, y) + Integer.rotateLeft(x, y) - Integer.rotateRight(x, y)
                + Integer.bitCount(x) + 7 * Integer.numberOfLeadingZeros(x)
                + 11 * Integer.numberOfTrailingZeros(y));
        ints("switches", (x, y) -> choose(x) * 100 + dense(y));
        longs("divide", (x, y) -> x / y);
        longs("remainder", (x, y) -> x % y);
        longs("by constants", (x, y) -> (x + y) / 10 + (x - y) % 1_000_000_007 + x / 8 + y % 4096);
        longs("by extremes", (x, y) -> x / (1L << 62) + y / Long.MIN_VALUE + x / -1);
        longs("shifts", (x, y) -> (x << y) + 3 * (x >> y) + 5 * (x >>> y) + (x >>> 65));
        longs("widening", (x, y) -> (long) (int) x * (int) y + ((int) x & 0xffff_ffffL) - (int) y);
        longs("calls", (x, y) -> Math.min(x, y) + 3 * Math.max(x, y) + 5 * Math.abs(x)
                + Long.compare(x, y) + Long.rotateLeft(x, (int) y) - Long.rotateRight(x, (int) y)
                + Math.multiplyHigh(x, y) + Long.bitCount(x) + Long.numberOfTrailingZeros(y));
        doubles("fused", (x, y) -> (x * y + x) / (y - x * x) - (x / y - 1) * (2 - y));
        doubles("floats", (x, y) -> ((float) x * (float) y - (float) x) / (0.5f + (float) y));
        doubles("orders", (x, y) -> (x < y ? 1 : 0) + (x >= y ? 2 : 0) + (x == y ? 4 : 0)
                + (!((float) x > (float) y) ? 8 : 0));
        doubles("conversions", (x, y) -> (int) x + 3.0 * (long) y + (float) (long) x + (int) (float) y);
        doubles("others", (x, y) -> x % y + Math.sqrt(Math.abs(x)) - -y);
    }
}
