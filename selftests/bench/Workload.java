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
     * Warms up, then runs rounds and prints their mean time in microseconds, collections included.
     * If the first argument is a number, one round warms up and that many are timed. If it is a time
     * such as 3s, each of the two phases lasts that long, which a compiler needs.
     */
    final void measure(String[] arguments, long expected) {
        String length = arguments.length > 0 ? arguments[0] : "10";
        boolean isTime = length.endsWith("s");
        int amount = Integer.parseInt(length.substring(0, length.length() - (isTime ? 1 : 0)));
        long nanos = isTime ? amount * 1_000_000_000L : 0;
        timeRounds(1, nanos, expected);
        System.out.println(timeRounds(isTime ? 1 : amount, nanos, expected) / 1000);
    }

    /** Runs at least so many rounds, for at least so long. Returns the nanoseconds of one. */
    private long timeRounds(int leastRounds, long leastNanos, long expected) {
        long start = System.nanoTime();
        for (int rounds = 1; ; rounds++) {
            checkRound(expected);
            long elapsed = System.nanoTime() - start;
            if (rounds >= leastRounds && elapsed >= leastNanos) {
                return elapsed / rounds;
            }
        }
    }

    private void checkRound(long expected) {
        seed = 1;
        long digest = round();
        if (digest != expected) {
            throw new AssertionError("the digest is " + digest + ", not " + expected);
        }
    }
}
