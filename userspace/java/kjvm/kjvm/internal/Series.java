// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import kjvm.OneAtATime;
import kjvm.util.Gauge;

/**
 * One series of a metric, as {@code kjvm metrics} sees it. The kernel reads these objects straight
 * from the heap, and finds their fields by name: see {@code module/inspect/metrics.c}. So no Java
 * code has to run, and a VM that is paused, deadlocked or out of memory still shows its figures.
 */
public final class Series {
    /** As in enum kjvm_metric_kind. */
    public enum Kind {
        /** The value is a Counter. */
        COUNTER,
        /** The value is a Gauge. */
        GAUGE,
        /** The value is a Gauge that holds the bits of a supplier's last result. */
        SAMPLED,
        /** The value is a Histogram with bounds. */
        HISTOGRAM
    }

    /**
     * What all series of a metric share. The texts are in UTF-8.
     *
     * @param name as Prometheus is to see it
     * @param help escaped
     * @param format the ordinal of the kind, and by how many decimal places values are shifted
     */
    public record Header(byte[] name, byte[] help, long[] format) {
    }

    /**
     * All series, oldest first, followed by nulls. Under the class's lock, an element is set once,
     * or the array is replaced by a longer copy.
     */
    private static volatile Series[] all = new Series[16];
    private static int count;

    private static final AtomicBoolean IS_SAMPLING = new AtomicBoolean();

    private final Header header;
    private final byte[] labels;
    private final Object value;
    private volatile DoubleSupplier supplier;
    private boolean hasFailed;
    private boolean isPublished;

    /**
     * Makes a series, which nobody sees yet.
     *
     * @param header of its metric
     * @param labels as they are to be printed, each with a comma in front
     * @param value as its kind demands
     */
    public Series(Header header, String labels, Object value) {
        this.header = header;
        this.labels = labels.getBytes(StandardCharsets.UTF_8);
        this.value = value;
    }

    /** {@return the counter, gauge or histogram} */
    public Object value() {
        return value;
    }

    /**
     * Chooses where the values of a {@link Kind#SAMPLED} series come from.
     *
     * @param source replaces any earlier one
     */
    public void sampleFrom(DoubleSupplier source) {
        supplier = source;
    }

    /** Shows this series from now on. Call it once. */
    public void publish() {
        synchronized (Series.class) {
            if (count == all.length) {
                all = Arrays.copyOf(all, 2 * count);
            }
            all[count++] = this;
            isPublished = true;
        }
    }

    /** {@return whether this thread's call of {@link #publish} has had its effect} */
    public boolean isPublished() {
        return isPublished;
    }

    /**
     * Asks every supplier for its value. Returns at once if an earlier round is still running, so a
     * supplier that hangs ties up only one thread.
     */
    static byte[] sampleAll() {
        if (IS_SAMPLING.compareAndSet(false, true)) {
            try {
                OneAtATime.run(new Round());
            } finally {
                IS_SAMPLING.set(false);
            }
        }
        return new byte[0];
    }

    private static final class Round implements Runnable {
        @Override
        public void run() {
            for (Series series : all) {
                if (series != null && series.supplier != null) {
                    series.sample();
                }
            }
        }
    }

    /** A supplier that throws has no value. Only the first failure in a row is logged. */
    private void sample() {
        Gauge last = (Gauge) value;

        try {
            last.set(Double.doubleToRawLongBits(supplier.getAsDouble()));
            hasFailed = false;
        } catch (Throwable failure) {
            last.set(Double.doubleToRawLongBits(Double.NaN));
            if (!hasFailed) {
                hasFailed = true;
                System.err.println("kjvm: the gauge "
                        + new String(header.name, StandardCharsets.UTF_8) + " has no value: "
                        + failure);
            }
        }
    }
}
