// SPDX-License-Identifier: GPL-2.0

/** Spins for ever in a loop that is inlined two calls deep. */
public class Spinner {
    static int inner(int seed) {
        for (int i = 0; i < 1 << 16; i++) {
            seed = seed * 31 + i;
        }
        return seed;
    }

    static int middle(int seed) {
        return inner(seed) + 1;
    }

    public static void main(String[] arguments) {
        for (int seed = 0;; ) {
            seed = middle(seed);
        }
    }
}
