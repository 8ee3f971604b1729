// SPDX-License-Identifier: GPL-2.0
package kjvm.util;

import java.io.Serializable;
import kjvm.internal.Atomics;

/**
 * A counter that many CPUs can add to quickly, because each adds in its own cache line.
 *
 * <p>It takes 64 bytes for each CPU, for up to 64 CPUs. For one counter per key of a large map, an
 * {@link java.util.concurrent.atomic.AtomicLong} is smaller.
 */
public final class Counter implements Serializable {
    private static final long serialVersionUID = 1;

    /** The serialized form, which does not depend on the number of CPUs. */
    private record Sum(long sum) implements Serializable {
        private Object readResolve() {
            Counter counter = new Counter();

            counter.add(sum);
            return counter;
        }
    }

    /** The kernel reads this field for {@code kjvm metrics}. */
    private final transient long[] cells = new long[Atomics.cellsForCpus()];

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

    /** {@return the sum, which may miss additions that happen during this call} */
    public long sum() {
        long sum = 0;

        for (int i = 0; i < cells.length; i += Atomics.STRIDE) {
            sum += Atomics.get(cells, i);
        }
        return sum;
    }

    /**
     * Returns the sum and resets it to 0. An addition that happens during this call is never lost:
     * it is part of this sum or of the next.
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
