// SPDX-License-Identifier: GPL-2.0
// A call that was bound to its first receiver, or needs no frame, still does what its method does.
import java.util.Objects;
import java.util.function.IntSupplier;

public class CallSites {
    static class Base implements IntSupplier {
        int value = 1;
        byte small = -2;

        public int getAsInt() { return value; }
        byte small() { return small; }
        final void nothing() { }
    }

    static class Computed extends Base {
        @Override public int getAsInt() { return value + 10; }
        @Override byte small() { return 5; }
    }

    static class Other implements IntSupplier {
        long padding;
        int value = 100;

        public int getAsInt() { return value; }
    }

    static int depth;

    static void recurse(long a, long b, long c, long d) {
        depth++;
        recurse(a, b, c, d);
    }

    static void top(String label, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            StackTraceElement frame = e.getStackTrace()[0];
            System.out.println(label + ": " + e + " in " + frame.getClassName());
        }
    }

    public static void main(String[] args) {
        for (Base base : new Base[] {new Base(), new Base(), new Computed(), new Base()}) {
            System.out.println(base.getAsInt() + " " + base.small());
        }
        for (IntSupplier supplier : new IntSupplier[] {new Other(), new Base(), () -> 7}) {
            System.out.println(supplier.getAsInt());
        }
        for (Base base : new Base[] {new Base(), null}) {
            top("getter", () -> base.getAsInt());
            top("empty", () -> base.nothing());
            top("non-null", () -> Objects.requireNonNull(base));
        }
        for (int index : new int[] {0, 2, -1}) {
            top("Latin-1", () -> "ab".charAt(index));
            top("UTF-16", () -> "\u20acb".charAt(index));
            top("index", () -> Objects.checkIndex(index, 2));
        }
        for (long x : new long[] {0, 1, -1, Long.MIN_VALUE, 0x123456789abcdefL, 1L << 31}) {
            int i = (int) x;
            System.out.println(Math.abs(x) + " " + Math.abs(i) + " " + Math.min(x, 5) + " "
                    + Math.max(i, 5) + " " + Math.multiplyHigh(x, x - 3) + " "
                    + Long.rotateLeft(x, -4) + " " + Integer.rotateRight(i, 32) + " "
                    + Long.numberOfLeadingZeros(x) + " " + Integer.numberOfLeadingZeros(i) + " "
                    + Long.numberOfTrailingZeros(x) + " " + Integer.numberOfTrailingZeros(i) + " "
                    + Long.bitCount(x) + " " + Integer.bitCount(i) + " " + Math.abs((float) x) + " "
                    + Double.longBitsToDouble(x) % 3e-320 + " " + (float) x % 0.7f);
        }
        for (int round = 0; round < 2; round++) {
            depth = 0;
            try {
                recurse(1, 2, 3, 4);
            } catch (StackOverflowError e) {
                System.out.println("overflow, deep enough: " + (depth > 4000));
            }
        }
    }
}
