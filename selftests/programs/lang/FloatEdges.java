// SPDX-License-Identifier: GPL-2.0
// Checks floating-point casts, comparisons, remainders and rounding around NaN, infinities and signed zero.
public class FloatEdges {
    static String relations(double a, double b) {
        return (a < b) + " " + (a <= b) + " " + (a == b) + " " + (a != b) + " " + (a >= b) + " " + (a > b);
    }

    static String relations(float a, float b) {
        return !(a < b) + " " + !(a <= b) + " " + !(a == b) + " " + !(a >= b) + " " + !(a > b);
    }

    public static void main(String[] args) {
        double nan = Double.NaN, inf = Double.POSITIVE_INFINITY;
        for (double d : new double[] {nan, inf, -inf, -0.0, -0.99, 2147483647.5, -2147483649.0, 0x1p63, 1e300, 1e-320}) {
            float f = (float) d;
            System.out.println("double " + Double.toHexString(d) + ": int " + (int) d + " long " + (long) d
                    + " short " + (short) d + " char " + (int) (char) d + " round " + Math.round(d));
            System.out.println("float " + Float.toHexString(f) + ": int " + (int) f + " long " + (long) f);
        }
        for (double[] p : new double[][] {{nan, 1}, {1, nan}, {nan, nan}, {0.0, -0.0}, {-inf, inf}}) {
            System.out.println("compare " + p[0] + " " + p[1] + ": " + relations(p[0], p[1]));
            System.out.println("  negated as float: " + relations((float) p[0], (float) p[1]));
            System.out.println("  min/max/order: " + Math.min(p[0], p[1]) + " " + Math.max(p[0], p[1])
                    + " " + Double.compare(p[0], p[1]));
        }
        double[][] remainders = {{5.5, 2}, {-5.5, 2}, {5.5, -2}, {-4, 2}, {1, 0}, {inf, 3}, {3, inf},
            {1e308, 3}, {1e30, 0.1}, {1e-310, 3e-320}};
        for (double[] p : remainders) {
            System.out.println("rem " + Double.toHexString(p[0]) + " " + Double.toHexString(p[1]) + ": "
                    + Double.toHexString(p[0] % p[1]) + " " + Float.toHexString((float) p[0] % (float) p[1]));
        }
        for (long v : new long[] {16777217, 16777219, (1L << 53) + 1, (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE}) {
            System.out.println("widen " + v + ": " + Float.toHexString(v) + " " + Double.toHexString(v));
        }
        double zero = 0.0, tiny = Double.MIN_VALUE, tenth = 0.1;
        System.out.println("zeros: " + -zero + " " + (0 - zero) + " " + (-zero + -zero) + " " + 1 / -zero);
        System.out.println("underflow: " + tiny / 2 + " " + Double.doubleToLongBits(tiny * 3 / 2));
        System.out.println("unfused and fused: " + (tenth * 10 - 1) + " " + Double.toHexString(Math.fma(tenth, 10, -1)));
        System.out.println("rounding: " + Math.rint(2.5) + " " + Math.rint(-0.4) + " " + Math.ceil(-tenth) + " " + Math.floor(-tenth));
        System.out.println("sqrt: " + Double.toHexString(Math.sqrt(tenth)) + " " + Math.sqrt(-zero) + " " + Math.sqrt(-tenth));
    }
}
