// SPDX-License-Identifier: GPL-2.0
package kjvm.util;

import java.io.Serializable;
import kjvm.internal.Atomics;

/**
 * A number that goes up and down, such as the length of a queue. Any thread or handler may use it.
 *
 * <p>When a script is replaced, a kept gauge follows the old program's last changes, unless the new
 * program has {@linkplain #set set} it.
 */
public final class Gauge implements Serializable {
    private static final long serialVersionUID = 1;

    /** The one value. The kernel reads this field for {@code kjvm metrics}. */
    private final long[] cells = new long[1];
    private transient boolean wasSet;

    /** Makes a gauge that is 0. */
    public Gauge() {
    }

    /**
     * Sets the value.
     *
     * @param value any number
     */
    public void set(long value) {
        wasSet = true;
        cells[0] = value;
    }

    /**
     * Adds to the value.
     *
     * @param amount may be negative
     */
    public void add(long amount) {
        Atomics.addOnCpu(cells, amount);
    }

    /** Adds 1. */
    public void increment() {
        Atomics.addOnCpu(cells, 1);
    }

    /** Subtracts 1. */
    public void decrement() {
        Atomics.addOnCpu(cells, -1);
    }

    /** {@return the value} */
    public long get() {
        return Atomics.get(cells, 0);
    }

    /** {@return the value, in decimal} */
    @Override
    public String toString() {
        return Long.toString(get());
    }

    /** For kjvm.Merge: repeats the change between two copies. */
    private boolean mergeCounts(Gauge before, Gauge after) {
        if (!wasSet) {
            add(after.get() - (before == null ? 0 : before.get()));
        }
        return true;
    }
}
