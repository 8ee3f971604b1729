// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import kjvm.internal.Atomics;
import kjvm.internal.Series;
import kjvm.internal.Series.Kind;
import kjvm.util.Counter;
import kjvm.util.Gauge;
import kjvm.util.Histogram;

/**
 * A metric whose labels get their values while the script runs. {@link Metrics} makes one.
 *
 * <pre>{@code
 * Metric<Counter> drops = Metrics.counters("drops_total", "Packets dropped", "port");
 *
 * drops.with(packet.destinationPort()).increment();
 * }</pre>
 *
 * <p>Each combination of values is a <i>series</i>. A metric has at most 1,000 of them, and a VM at
 * most 10,000, where a histogram counts once for each of its buckets. Together they may take an
 * eighth of the heap. Beyond that, new combinations share one series whose labels all have the
 * value {@code (other)}. So totals stay right, and strangers' packets cannot fill the heap.
 *
 * @param <T> a {@link Counter}, a {@link Gauge} or a {@link Histogram}
 */
public final class Metric<T> {
    private static final int MOST_SERIES = 1_000;
    private static final int MOST_LINES = 10_000;
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;
    private static final String OTHER = "(other)";

    /** Joins the values of a series into its key. No cleaned value contains it. */
    private static final String SEPARATOR = "\0";

    /** Guards the two totals, each {@link #count}, and the adding of series to any metric. */
    private static final Object LOCK = new Object();
    private static int lines;
    private static long bytes;

    private final String name;
    private final Kind kind;
    private final List<String> labels;
    private final long[] bounds;
    private final Series.Header header;
    private final Map<String, Series> series = new ConcurrentHashMap<>();
    private int count;

    /** Set once, when a limit is reached. No series is added after that. */
    private volatile Series overflow;

    Metric(String name, Kind kind, String help, List<String> labels, long[] bounds) {
        this.name = name;
        this.kind = kind;
        this.labels = labels;
        this.bounds = bounds;
        header = Exposition.header(name, kind, help);
        Exposition.checkLabels(labels);
        // This checks the bounds, and loads the value's class before a handler needs it.
        newValue();
    }

    /**
     * Finds the series of a metric with one label, or starts it at 0. This costs a look-up in a
     * map, so keep the result if the value is always the same.
     *
     * @param value the label's value, of which the first 256 characters of its text count
     * @return the series
     * @throws IllegalArgumentException if the metric has another number of labels
     */
    @SuppressWarnings("unchecked")
    public T with(Object value) {
        String text = String.valueOf(value);
        Series found = labels.size() == 1 ? series.get(text) : null;

        return (T) (found != null ? found : find(new Object[] {text})).value();
    }

    /**
     * Finds the series of a metric with any number of labels, or starts it at 0.
     *
     * @param values one for each label, in their order
     * @return the series
     * @throws IllegalArgumentException if the metric has another number of labels
     */
    @SuppressWarnings("unchecked")
    public T with(Object... values) {
        return (T) find(values == null ? new Object[1] : values).value();
    }

    /** {@return the metric's name, its kind, its labels and any bounds} */
    @Override
    public String toString() {
        return describe(name, kind, labels, bounds);
    }

    static String describe(String name, Kind kind, List<String> labels, long[] bounds) {
        StringBuilder text = new StringBuilder(name).append(", a ").append(switch (kind) {
            case COUNTER -> "counter";
            case GAUGE -> "gauge";
            case SAMPLED -> "gauge of a supplier";
            case HISTOGRAM -> "histogram";
        }).append(" with the labels ").append(labels);

        return (bounds == null ? text : text.append(" and the bounds ")
                .append(Arrays.toString(bounds))).toString();
    }

    boolean matches(String otherName, Kind otherKind, List<String> otherLabels, long[] otherBounds) {
        return name.equals(otherName) && kind == otherKind && labels.equals(otherLabels)
                && Arrays.equals(bounds, otherBounds);
    }

    Series find(Object[] given) {
        if (given.length != labels.size()) {
            throw new IllegalArgumentException(name + " has the labels " + labels + ", but got "
                    + given.length + " values");
        }
        String[] values = new String[given.length];

        for (int i = 0; i < values.length; i++) {
            values[i] = Exposition.cleanValue(String.valueOf(given[i]));
        }
        String key = values.length == 1 ? values[0] : String.join(SEPARATOR, values);
        Series found = series.get(key);

        if (found == null) {
            found = overflow;
        }
        return found != null ? found : addWithinLimits(key, values);
    }

    private Series addWithinLimits(String key, String[] values) {
        synchronized (LOCK) {
            Series found = series.getOrDefault(key, overflow);

            if (found != null) {
                return found;
            }
            String[] others = new String[values.length];

            Arrays.fill(others, OTHER);
            // One series is outside the limits: the shared one, or the only one without labels.
            if (Arrays.equals(values, others)) {
                return add(key, values);
            }
            int weight = bounds == null ? 1 : bounds.length + 1;
            long size = sizeOf(key, weight);

            if (count < MOST_SERIES && lines + weight <= MOST_LINES && bytes + size <= MOST_BYTES) {
                found = add(key, values);
                count++;
                lines += weight;
                bytes += size;
                return found;
            }
            overflow = add(String.join(SEPARATOR, others), others);
        }
        System.err.println("kjvm: the metric " + name + " has no room for more series, so further"
                + " values of its labels count as " + OTHER);
        return overflow;
    }

    /** Estimates a series' objects, its text as a key and as UTF-8, and its numbers. */
    private long sizeOf(String key, int weight) {
        int numbers = kind == Kind.COUNTER ? Atomics.cellsForCpus() : weight;

        return 200 + 40 * labels.size() + 5L * key.length() + (long) Long.BYTES * numbers;
    }

    private Series add(String key, String[] values) {
        Series added = series.get(key);

        if (added != null) {
            return added;
        }
        added = new Series(header, Exposition.labelText(labels, values), newValue());
        try {
            series.put(key, added);
            added.publish();
        } catch (Error e) {
            // Memory, the stack or the handler's time has run out. The next call starts again.
            if (!added.isPublished()) {
                series.remove(key);
            }
            throw e;
        }
        return added;
    }

    private Object newValue() {
        if (kind == Kind.COUNTER) {
            return new Counter();
        }
        if (kind == Kind.HISTOGRAM) {
            return Histogram.upTo(bounds);
        }
        Gauge gauge = new Gauge();

        if (kind == Kind.SAMPLED) {
            gauge.set(Double.doubleToRawLongBits(Double.NaN));
        }
        return gauge;
    }

    /** Takes over the series of the previous program's metric, and offers ours to the next. */
    void keep() {
        // The key describes the whole metric, so one that has changed its shape starts afresh.
        String key = "the metric ".concat(toString());
        State state = new State();

        Handover.follow(key, state);
        Handover.offer(key, state);
    }

    /** The metric's state is a map from the key of each series to its value. */
    private final class State implements Supplier<Object>, BiConsumer<Object, Object> {
        @Override
        public Object get() {
            Map<String, Object> values = new HashMap<>();

            for (Map.Entry<String, Series> entry : series.entrySet()) {
                values.put(entry.getKey(), entry.getValue().value());
            }
            return values;
        }

        @Override
        public void accept(Object before, Object after) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) after).entrySet()) {
                String key = (String) entry.getKey();

                Merge.into(find(labels.isEmpty() ? new Object[0] : key.split(SEPARATOR, -1)).value(),
                        before == null ? null : ((Map<?, ?>) before).get(key), entry.getValue());
            }
        }
    }
}
