// SPDX-License-Identifier: GPL-2.0

/** Runs the method that its argument names. selftests/handlers/damage.c knows them by name. */
public class Victim {
    static int sum(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * 3;
        }
        return sum;
    }

    static String describe(int key, long size, Object detail) {
        try {
            switch (key) {
                case 7: return "seven\n";
                case 900: return join(size, detail, key, 0.5, detail);
                default: return null;
            }
        } catch (IllegalStateException e) {
            return null;
        }
    }

    static String join(long a, Object b, int c, double d, Object e) {
        return a + " " + b + c + d + e;
    }

    static int damagedCode(int[] values, int i) {
        try {
            return i >= 0 ? sum(values) + values[i] : -1;
        } catch (RuntimeException e) {
            return -2;
        }
    }

    static void loseCallerAndCollect() {
        System.gc();
    }

    static void loseCallerAndThrow() {
        Integer.parseInt("no number");
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "listed" -> describe(sum(new int[] { 300 }), 1, "detail");
            case "damagedCode" -> damagedCode(new int[] { 1 }, 0);
            case "loseCallerAndCollect" -> loseCallerAndCollect();
            default -> loseCallerAndThrow();
        }
        System.out.println("survived");
    }
}
