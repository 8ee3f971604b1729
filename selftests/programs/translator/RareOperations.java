// SPDX-License-Identifier: GPL-2.0
// Each method here is translated to an operation that the other test programs do not reach.
// selftests/handlers.sh names any operation that still lacks one; -XX:+PrintTranslation helps.
import classfiles.Scenario;
import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;

public class RareOperations {
    static final Object SENTINEL = new Object() {
        @Override public String toString() { return "sentinel"; }
    };
    static final int[] TABLE = { 3, 1, 4, 1, 5, 9, 2, 6 };
    static short sharedShort = -7;
    static volatile long sharedVolatile = 1L << 40;
    static Object sharedObject;

    interface Scaler {
        private int scale(int value) { return value * 3; }

        static int scaleField(Box box) { return box.scaler.scale(box.first); }
    }

    /** Calls of its accessors know their target. */
    static final class Box {
        int first, second;
        byte shift = 1;
        short small = -300;
        long wide;
        double x = 1.5, y = -2.25;
        volatile char letter = '\ufffe';
        int[] ints = TABLE;
        Object object;
        Scaler scaler = new Scaler() { };

        short small() { return small; }
        void setFirst(int value) { first = value; }
        void setWide(long value) { wide = value; }
        void setObject(Object value) { object = value; }
        int plusFirst(int value) { return value + first; }
    }

    /** Calls of its accessors go through an inline cache. */
    static class OpenBox {
        short small = -301;
        long wide = -1L << 35;
        Object object;

        short small() { return small; }
        long wide() { return wide; }
        void setObject(Object value) { object = value; }
    }

    static void show(Object... values) {
        StringBuilder line = new StringBuilder();
        for (Object value : values) {
            line.append(value).append(' ');
        }
        System.out.println(line);
    }

    static void floats(float a, float b) {
        show(a + b, a - b, a - b / a, a * 3f, -a, 2f / a, 1f - a, a - 1f);
    }

    static void doubles(double a, double b, Box box) {
        show(a / b, a - b, a - b / a, a * b + a, b - a * a, a * box.x, box.x * box.y);
    }

    static void smallMethods(int i, int j, long a, long b) {
        show(Float.intBitsToFloat(i << 23), Integer.compare(i, j), Integer.rotateLeft(i, -j),
                Long.compare(a, b), Math.max(a, b), Long.rotateRight(a, j), a % 7);
    }

    static void fields(Box box, OpenBox open, int i, int j) {
        box.setFirst(i);
        box.setWide((long) j << 33);
        box.setObject("exact " + i);
        open.setObject("cached " + j);
        box.second = j;
        sharedObject = box.object;
        show(box.small(), open.small(), open.wide(), box.wide, sharedObject, open.object,
                sharedShort, sharedVolatile, (int) box.letter);
    }

    static void elements(int[] ints, short[] shorts, byte[] bytes, int i, int j) {
        int at = i * j;
        ints[at] = -at;
        Object[] cell = { "stored" };
        show(ints[i + 1] + ints[i], ints[at - i], ints[i >>> 1], shorts[1], shorts[i * j],
                bytes[i * j], cell[0]);
    }

    static int negate(int value) { return -value; }
    static long minus(long a, long b) { return a - b; }

    static int lengthThenByte(Box box) {
        return (box.ints.length >> box.shift) ^ box.ints.length * box.shift;
    }

    static int lengthIntoCall(Box box) { return negate(box.ints.length); }
    static int staticLengthThenCall(Box box) { return box.plusFirst(TABLE.length); }
    static long widenThenCall(long a, int i) { return minus(a, i); }
    static long widenThenField(int i, Box box) { return (long) i + box.first; }
    static long add(long a, long b) { return a + b; }
    static long element(long[] longs, int i) { return longs[i]; }
    static int remainderIntoXor(int a, int b, int c) { return (a % b) ^ c; }
    static int charThenCall(CharSequence text, IntUnaryOperator f) { return f.applyAsInt(text.charAt(1)); }

    static int moveThenCall(int i, IntUnaryOperator f) {
        int copy = i;
        return f.applyAsInt(copy);
    }

    static int putThenGet(Box box, long value) {
        box.wide = value;
        return box.first * 2;
    }

    static double putThenGetWide(Box box, long value) {
        box.wide = value;
        return box.x * 2;
    }

    static int stepBetweenTests(int count, int i, int j) {
        if (i != j) {
            count++;
            if (i < j) {
                count *= 5;
            }
        }
        return count;
    }

    static Object unlessSentinel(Object value) {
        if (value != SENTINEL) {
            return value;
        }
        return "none";
    }

    static int branches(Box box, byte[] bytes, int i, int j) {
        int taken = 0;
        int mask = 2 - i;
        if (box.first <= box.second) {
            taken |= 1;
        }
        if (i + 1 <= 2) {
            taken |= 2;
        }
        int next = j + 1;
        if (i + j <= next) {
            taken |= 4;
        }
        if (((i % j) ^ mask) < 0) {
            taken |= 8;
        }
        if (bytes.length - i < j) {
            taken |= 16;
        }
        if (bytes[i] >= 0) {
            taken |= 32;
        }
        if (bytes[j] >= 0) {
            taken = taken * 31;
        }
        if (i < j) {
            taken += j;
            j++;
        } else {
            taken--;
        }
        return taken ^ j << 16;
    }

    /** javac always branches on the result of a comparison, so these need the assembler. */
    static void comparisons() throws ReflectiveOperationException {
        String[][] forms = {
            { "lcmp", "J", "lload_0", "lload_2", "lconst_1" },
            { "fcmpl", "F", "fload_0", "fload_1", "fconst_1" },
            { "fcmpg", "F", "fload_0", "fload_1", "fconst_1" },
            { "dcmpl", "D", "dload_0", "dload_2", "dconst_1" },
            { "dcmpg", "D", "dload_0", "dload_2", "dconst_1" },
        };
        for (String[] form : forms) {
            String head = " (" + form[1] + form[1] + ")I, " + form[2] + ", ";
            String tail = ", " + form[0] + ", ireturn";
            Class<?> made = new Scenario.Loader("comparisons", null).add("Main",
                    "method 9 slots" + head + form[3] + tail + ", method 9 one" + head + form[4] + tail)
                    .loadClass("Main");
            Class<?> type = form[1].equals("J") ? long.class : form[1].equals("F") ? float.class : double.class;
            Object[] values = type == long.class ? new Object[] { -1L << 32, 1L, 1L << 32 }
                    : new Object[] { 0f, 1f, 2f, Float.NaN };
            for (String name : new String[] { "slots", "one" }) {
                Method method = made.getMethod(name, type, type);
                for (Object value : values) {
                    System.out.print(method.invoke(null, value, values[1]) + " ");
                }
            }
            System.out.println(form[0]);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Box box = new Box();
        byte[] bytes = { 1, -2, 3, -4, 5, -6, 7 };
        IntUnaryOperator[] functions = { value -> value + 1, value -> -value };

        // The first round resolves the sites, and the later ones run them fused.
        for (int i = 1; i <= 3; i++) {
            for (int j = 1; j <= 2; j++) {
                floats(i / 3f, -j / 7f);
                doubles(i / 3.0, -j / 7.0, box);
                smallMethods(i, j, -5L << 31 * i, 9L << 30 * j);
                fields(box, new OpenBox(), i, j);
                elements(TABLE.clone(), new short[] { 1, -2, 3, -4, 5, -6, 7 }, bytes, i, j);
                show(lengthIntoCall(box), lengthThenByte(box), staticLengthThenCall(box),
                        widenThenCall(1L << 32, -i),
                        widenThenField(-j, box), add(1L << 32, -i), element(new long[] { 1, 2, -1L << 40 }, j),
                        remainderIntoXor(17 * i, 5, j), charThenCall("abc", functions[j - 1]),
                        moveThenCall(i, functions[j - 1]), putThenGet(box, -i), Scaler.scaleField(box),
                        unlessSentinel(j == 1 ? SENTINEL : "other"), branches(box, bytes, i, j),
                        branches(box, bytes, i + 3, j + 1), putThenGetWide(box, i), stepBetweenTests(7, i, j));
            }
        }
        comparisons();
    }
}
