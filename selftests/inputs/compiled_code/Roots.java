// SPDX-License-Identifier: GPL-2.0

/** Calls one method that is all floats, and one that has none. */
public class Roots {
    static double nested(double x) {
        return Math.sqrt(x + Math.sqrt(x + Math.sqrt(x)));
    }

    static int whole(int x) {
        return x * x + 1;
    }

    public static void main(String[] arguments) {
        double sum = 0;
        for (int i = 0; i < 30_000; i++) {
            sum += nested(i) + whole(i) + nested(i + 1) + whole(i + 1);
        }
        System.out.println(sum);
    }
}
