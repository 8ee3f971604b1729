// SPDX-License-Identifier: GPL-2.0

/** Arrays of each width: a sieve, a heap sort, an edit distance and a matrix product. */
public final class ArrayLoops extends Workload {
    private static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (!composite[n]) {
                count++;
                for (int multiple = 2 * n; multiple < limit; multiple += n) {
                    composite[multiple] = true;
                }
            }
        }
        return count;
    }

    private static void siftDown(int[] heap, int parent, int end) {
        int value = heap[parent];
        for (int child = 2 * parent + 1; child < end; child = 2 * parent + 1) {
            if (child + 1 < end && heap[child + 1] > heap[child]) {
                child++;
            }
            if (heap[child] <= value) {
                break;
            }
            heap[parent] = heap[child];
            parent = child;
        }
        heap[parent] = value;
    }

    private int median(int count) {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) {
            values[i] = random(1_000_000);
        }
        for (int i = count / 2; i >= 0; i--) {
            siftDown(values, i, count);
        }
        for (int end = count - 1; end > 0; end--) {
            int largest = values[0];
            values[0] = values[end];
            values[end] = largest;
            siftDown(values, 0, end);
            require(values[0] <= largest, "the heap gives its largest first");
        }
        return values[count / 2];
    }

    private char[] strand(int length) {
        char[] bases = new char[length];
        for (int i = 0; i < length; i++) {
            bases[i] = (char) ('a' + random(4));
        }
        return bases;
    }

    private static int editDistance(char[] a, char[] b) {
        int[] row = new int[b.length + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (char base : a) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
                int change = base == b[j - 1] ? diagonal : diagonal + 1;
                diagonal = row[j];
                row[j] = gap < change ? gap : change;
            }
        }
        return row[b.length];
    }

    private long digestOfSquare(int size) {
        long[][] matrix = new long[size][size];
        for (long[] row : matrix) {
            for (int j = 0; j < size; j++) {
                row[j] = random(100);
            }
        }
        long digest = 0;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                long sum = 0;
                for (int k = 0; k < size; k++) {
                    sum += matrix[i][k] * matrix[k][j];
                }
                digest = mix(digest, sum);
            }
        }
        return digest;
    }

    @Override
    long round() {
        require(countPrimes(300_000) == 25_997, "the sieve finds every prime");
        return mix(mix(median(20_000), editDistance(strand(550), strand(550))), digestOfSquare(80));
    }

    public static void main(String[] arguments) {
        new ArrayLoops().measure(arguments, 367483140);
    }
}
