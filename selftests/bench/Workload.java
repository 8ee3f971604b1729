// SPDX-License-Identifier: GPL-2.0

/** A benchmark: a fixed round of work, whose result is checked each time that it is run. */
abstract class Workload {
    private long seed;

    /** Does the work, and returns a digest of what it computed. */
    abstract long round();

    /** The same numbers in every round and on every VM, from 0 to {@code bound - 1}. */
    final int random(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) (seed >>> 33) % bound;
    }

    static long mix(long digest, long value) {
        return (digest * 1_000_003 + value) % 1_000_000_007;
    }

    static void require(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError(claim);
        }
    }

    /**
     * Runs one round to load and link what it needs, then as many as the first argument says.
     * Prints their mean time in microseconds, collections included.
     */
    final void measure(String[] arguments, long expected) {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 10;
        checkRound(expected);
        long start = System.nanoTime();
        for (int i = 0; i < rounds; i++) {
            checkRound(expected);
        }
        System.out.println((System.nanoTime() - start) / rounds / 1000);
    }

    private void checkRound(long expected) {
        seed = 1;
        long digest = round();
        if (digest != expected) {
            throw new AssertionError("the digest is " + digest + ", not " + expected);
        }
    }
}
