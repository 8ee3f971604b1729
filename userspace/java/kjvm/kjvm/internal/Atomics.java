// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

/**
 * What {@code kjvm.util} is built on. kjvm replaces each method with a few instructions that take
 * no lock, and that need no linking on first use as a VarHandle would. The bodies are for other
 * JVMs.
 */
public final class Atomics {
    /** Longs to a cache line. */
    public static final int STRIDE = 8;

    private Atomics() {
    }

    /** {@return the length of an array for {@link #addOnCpu}} */
    public static int cellsForCpus() {
        return Math.min(Integer.highestOneBit(2 * cpuLimit() - 1), 64) * STRIDE;
    }

    /** {@return a number above that of any CPU} */
    public static int cpuLimit() {
        return 1;
    }

    /** {@return {@link System#nanoTime} as of the last clock tick, which is cheaper to read} */
    public static synchronized long coarseNanos() {
        return System.nanoTime();
    }

    /**
     * Adds to the current CPU's cell, whose index is a multiple of {@link #STRIDE}.
     *
     * @param cells their number is a power of two
     * @param amount what to add
     */
    public static void addOnCpu(long[] cells, long amount) {
        addAndGet(cells, 0, amount);
    }

    /**
     * Adds to a cell.
     *
     * @param cells the array
     * @param index the cell
     * @param amount what to add
     * @return the sum
     */
    public static long addAndGet(long[] cells, int index, long amount) {
        synchronized (cells) {
            return cells[index] += amount;
        }
    }

    /**
     * Adds to a histogram's bucket and to its sum, in one call because the call is what costs most.
     *
     * @param buckets the counts
     * @param index the bucket
     * @param times what to add to it
     * @param sum its first element is the sum
     * @param amount what to add to that
     */
    public static void addToBoth(long[] buckets, int index, long times, long[] sum, long amount) {
        addAndGet(buckets, index, times);
        addAndGet(sum, 0, amount);
    }

    /**
     * Reads a cell.
     *
     * @param cells the array
     * @param index the cell
     * @return its value
     */
    public static long get(long[] cells, int index) {
        return addAndGet(cells, index, 0);
    }

    /**
     * Sets a cell to 0.
     *
     * @param cells the array
     * @param index the cell
     * @return what it held
     */
    public static long take(long[] cells, int index) {
        synchronized (cells) {
            long value = cells[index];

            cells[index] = 0;
            return value;
        }
    }

    /**
     * Replaces an element.
     *
     * @param array the array
     * @param index the element
     * @param expected what it must be
     * @param value what it is to be
     * @return whether it was as expected
     */
    public static synchronized boolean compareAndSet(Object[] array, int index, Object expected,
            Object value) {
        if (array[index] != expected) {
            return false;
        }
        array[index] = value;
        return true;
    }
}
