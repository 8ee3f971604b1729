// SPDX-License-Identifier: GPL-2.0
// Checks java.lang.reflect.Array: every pair of types, rounding when widening, and bad arguments.
import java.lang.reflect.Array;
import java.util.Random;

public class ArrayAccess extends Outcome {
    static Object[] arrays() {
        return new Object[] {new boolean[] {true}, new byte[] {-2}, new char[] {'\uffee'},
                             new short[] {-300}, new int[] {-16777217}, new long[] {Long.MIN_VALUE},
                             new float[] {0.1f}, new double[] {-0.0}, new Number[] {1}, "text", null};
    }

    static Object printable(Object value) {
        return value instanceof Character c ? "char " + (int) c : value + " " + value.getClass();
    }

    static void reads(Object array, int index) {
        show("get", () -> printable(Array.get(array, index)));
        show("boolean", () -> Array.getBoolean(array, index));
        show("byte", () -> Array.getByte(array, index));
        show("char", () -> (int) Array.getChar(array, index));
        show("short", () -> Array.getShort(array, index));
        show("int", () -> Array.getInt(array, index));
        show("long", () -> Array.getLong(array, index));
        show("float", () -> Array.getFloat(array, index));
        show("double", () -> Array.getDouble(array, index));
    }

    static void writes(Object array, int index) {
        Action[] stores = {
            () -> Array.setBoolean(array, index, false), () -> Array.setByte(array, index, (byte) -7),
            () -> Array.setChar(array, index, '\u8001'), () -> Array.setShort(array, index, (short) -9),
            () -> Array.setInt(array, index, Integer.MAX_VALUE),
            () -> Array.setLong(array, index, Long.MAX_VALUE),
            () -> Array.setFloat(array, index, Float.MIN_VALUE), () -> Array.setDouble(array, index, 1e300),
        };
        for (Action store : stores)
            show("typed", () -> { store.run(); return printable(Array.get(array, index)); });
        for (Object box : new Object[] {null, "text", true, (byte) -1, 'x', (short) 2, 3, 4L, 5f, 6d})
            show("set " + box, () -> {
                Array.set(array, index, box);
                return box == null ? null : printable(Array.get(array, index));
            });
    }

    static void rounding() {
        Random random = new Random(1);
        int wrong = 0;
        for (int i = 0; i < 20000; i++) {
            long bits = random.nextLong() >> random.nextInt(64) << random.nextInt(48);
            float single = Float.intBitsToFloat((int) random.nextLong() >>> random.nextInt(24));
            long[] longs = {bits};
            if (Float.compare(Array.getFloat(longs, 0), bits) != 0
                    || Double.compare(Array.getDouble(longs, 0), bits) != 0
                    || Double.compare(Array.getDouble(new float[] {single}, 0), single) != 0)
                wrong++;
        }
        System.out.println("widened unlike a cast: " + wrong);
        for (float special : new float[] {0f, -0f, Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE})
            show("special", () -> Array.getDouble(new float[] {special}, 0));
    }

    static void creation() {
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        for (Class<?> type : new Class<?>[] {null, void.class, long.class, String[].class, deepest}) {
            for (int length : new int[] {-1, 0, 2})
                show("new", () -> Array.newInstance(type, length));
            for (int[] lengths : new int[][] {null, {}, {2, 1}, {0, -2}, new int[255], new int[256]})
                show("multi", () -> Array.newInstance(type, lengths).getClass().getName().length());
        }
        show("shape", () -> Array.newInstance(short[].class, 2, 3));
    }

    public static void main(String[] args) {
        for (int index : new int[] {0, 1, -1}) {
            for (Object array : arrays()) {
                show("length", () -> Array.getLength(array));
                reads(array, index);
                writes(array, index);
            }
        }
        rounding();
        creation();
    }
}
