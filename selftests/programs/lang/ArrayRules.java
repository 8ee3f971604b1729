// SPDX-License-Identifier: GPL-2.0
// Checks array creation, store checks, casts, cloning and System.arraycopy.
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Supplier;

public class ArrayRules {
    static void show(String label, Supplier<Object> action) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {action.get()}));
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static Object copy(Object from, int start, Object to, int at, int length) {
        System.arraycopy(from, start, to, at, length);
        return to;
    }

    public static void main(String[] args) {
        show("2x0x3", () -> new int[2][0][3]);
        show("2x1 of rows", () -> new long[2][1][]);
        show("0x-1", () -> new byte[0][-1]);
        show("negative", () -> new String[-1]);
        show("defaults", () -> new Object[] {new boolean[1], new float[1], new short[1], new String[1]});
        Object[] numbers = new Number[2];
        show("store Integer", () -> numbers[0] = 4);
        show("store String", () -> numbers[1] = "x");
        show("store null", () -> numbers[1] = null);
        show("bad index and type", () -> numbers[2] = "x");
        show("negative index", () -> numbers[Integer.MIN_VALUE]);
        Object[] rows = new CharSequence[1][];
        show("store String[]", () -> rows[0] = new String[] {"s"});
        show("store Object[]", () -> rows[0] = new Object[0]);
        for (Object o : new Object[] {new int[0], new int[0][], new String[0], new Runnable[0][], null}) {
            System.out.println((o == null ? "null" : o.getClass().getName()) + " is: " + (o instanceof Object[]) + " "
                    + (o instanceof Cloneable) + " " + (o instanceof Serializable[]) + " " + (o instanceof Comparable[])
                    + " " + (o instanceof Object[][]) + " " + (o instanceof long[]));
            show("  as Cloneable[]", () -> (Cloneable[]) o);
        }
        long[] seq = {1, 2, 3, 4, 5, 6};
        show("overlap up", () -> copy(seq, 0, seq, 2, 4));
        show("overlap down", () -> copy(seq, 3, seq, 1, 3));
        show("empty at end", () -> copy(seq, 6, seq, 6, 0));
        show("empty past end", () -> copy(seq, 7, seq, 0, 0));
        show("length overflow", () -> copy(seq, 1, seq, 1, Integer.MAX_VALUE));
        show("long to double", () -> copy(seq, 0, new double[6], 0, 0));
        show("not an array", () -> copy("text", 0, seq, 0, 0));
        show("null target", () -> copy(seq, 0, null, 0, 0));
        String[] target = {"-", "-", "-", "-"};
        show("partial", () -> copy(new Object[] {"a", null, 3, "d"}, 0, target, 0, 4));
        show("after partial", () -> target);
        int[][] original = {{1}, {2}};
        int[][] twin = original.clone();
        twin[0][0] = 9;
        twin[1] = null;
        show("shallow clone", () -> new Object[] {original, twin, numbers.clone().getClass().getName()});
    }
}
