// SPDX-License-Identifier: GPL-2.0
package kjvm.util;

import java.io.Serializable;
import kjvm.internal.Atomics;

/**
 * A sum to which each CPU adds in a cache line of its own, so that counting never contends.
 *
 * <p>It takes 64 bytes for each CPU, up to 64 of them. For one counter per key of a large map, an
 * {@link java.util.concurrent.atomic.AtomicLong} is smaller.
 */
public final class Counter implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int LINES =
            Math.min(Integer.highestOneBit(2 * Atomics.cpuLimit() - 1), 64);

    /** The serialized form, which does not depend on the number of CPUs. */
    private record Sum(long sum) implements Serializable {
        private Object readResolve() {
            Counter counter = new Counter();

            counter.add(sum);
            return counter;
        }
    }

    private final transient long[] cells = new long[LINES * Atomics.STRIDE];

    /** Makes a counter that is 0. */
    public Counter() {
    }

    /** Adds 1. */
    public void increment() {
        Atomics.addOnCpu(cells, 1);
    }

    /**
     * Adds any amount.
     *
     * @param amount may be negative
     */
    public void add(long amount) {
        Atomics.addOnCpu(cells, amount);
    }

    /** {@return the sum, which may lack what is being added meanwhile} */
    public long sum() {
        long sum = 0;

        for (int i = 0; i < cells.length; i += Atomics.STRIDE) {
            sum += Atomics.get(cells, i);
        }
        return sum;
    }

    /**
     * Starts again from 0. What is being added meanwhile is in this sum or the next, never lost.
     *
     * @return the sum so far
     */
    public long sumThenReset() {
        long sum = 0;

        for (int i = 0; i < cells.length; i += Atomics.STRIDE) {
            sum += Atomics.take(cells, i);
        }
        return sum;
    }

    /** {@return the sum, in decimal} */
    @Override
    public String toString() {
        return Long.toString(sum());
    }

    /** {@return the serialized form, which holds the sum} */
    private Object writeReplace() {
        return new Sum(sum());
    }
}
