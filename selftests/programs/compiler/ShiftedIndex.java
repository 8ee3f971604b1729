// SPDX-License-Identifier: GPL-2.0
// An unsigned shift by 32 leaves an int as it is, so the result can still be a negative index.
// kjvm-flags: -Xbatch -XX:CompileThreshold=100

public class ShiftedIndex {
    static int distance;

    static int element(int[] array, int x) {
        distance = 32;
        int length = array.length;
        int index = x >>> distance;
        return index < length ? array[index] : 0;
    }

    public static void main(String[] arguments) {
        int[] array = { 1, 2, 3 };
        int sum = 0;
        for (int i = 0; i < 2000; i++) {
            sum += element(array, i % 4);
        }
        try {
            System.out.println(sum + element(array, -1));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(sum + " " + e.getMessage());
        }
    }
}
