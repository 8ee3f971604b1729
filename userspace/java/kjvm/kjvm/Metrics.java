// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import kjvm.internal.Series;
import kjvm.internal.Series.Kind;
import kjvm.util.Counter;
import kjvm.util.Gauge;
import kjvm.util.Histogram;

/**
 * A script's own figures, which {@code kjvm metrics} prints for Prometheus beside the VM's.
 *
 * <pre>{@code
 * Counter drops = Metrics.counter("drops_total", "Packets dropped", "reason", "blocked");
 * Metrics.gauge("blocked_networks", "Networks on the list", blocked::size);
 * }</pre>
 *
 * <p>A metric is a plain {@link Counter}, {@link Gauge} or {@link Histogram}. Make it in
 * {@code main}, and use it in any handler. Asking for the same name and labels again gives the same
 * object. For labels whose values are not known beforehand, see {@link Metric}.
 *
 * <p>The names of metrics and labels have small letters, digits and {@code _}. A counter's name
 * gets the ending {@code _total} if it lacks that. A name that ends in {@code _nanoseconds},
 * {@code _microseconds} or {@code _milliseconds} is shown with {@code _seconds}, and its values are
 * converted. The values of labels and the help may be any text.
 *
 * <p>Metrics survive {@code kjvm start --replace} as {@linkplain Script#keep kept state} does, if
 * the new program makes them with the same name, kind, labels and bounds. On an ordinary JVM they
 * count too, so a unit test can read them.
 *
 * <p>Each method throws {@link IllegalArgumentException} if a name is not allowed, or if it is in
 * use with another kind, other labels or other bounds. It throws {@link IllegalStateException}
 * beyond 1,000 metrics, and where {@link Script#inherited} would.
 */
public final class Metrics {
    private static final int MOST_METRICS = 1_000;

    /** 1, 2, 5, 10, 20 and so on, up to ten billion, which is 10 s in nanoseconds. */
    private static final long[] USUAL_BOUNDS = new long[31];

    /** By the name that is shown. The class's lock guards it. */
    private static final Map<String, Metric<?>> BY_NAME = new HashMap<>();

    static {
        for (int i = 0; i < USUAL_BOUNDS.length; i++) {
            USUAL_BOUNDS[i] = i < 3 ? i * i + 1 : 10 * USUAL_BOUNDS[i - 3];
        }
    }

    private Metrics() {
    }

    /**
     * Returns a counter, for what only goes up.
     *
     * @param name such as {@code "drops_total"}
     * @param help what it counts
     * @param labels names and values in turn, such as {@code "reason", "blocked"}
     * @return the counter
     */
    public static Counter counter(String name, String help, String... labels) {
        return (Counter) series(name, Kind.COUNTER, help, labels, null).value();
    }

    /**
     * Returns a gauge, for what goes up and down.
     *
     * @param name such as {@code "open_connections"}
     * @param help what it measures
     * @param labels names and values in turn
     * @return the gauge
     */
    public static Gauge gauge(String name, String help, String... labels) {
        return (Gauge) series(name, Kind.GAUGE, help, labels, null).value();
    }

    /**
     * Adds a gauge whose value is computed each time that {@code kjvm metrics} runs. If the VM is
     * paused, or the suppliers take more than two seconds, the last value is shown. If the supplier
     * throws or gives NaN, the series is left out. With {@link OneAtATime}, it holds the monitor.
     *
     * @param name such as {@code "blocked_networks"}
     * @param help what it measures
     * @param value gives the value; it replaces an earlier supplier with this name and these labels
     * @param labels names and values in turn
     */
    public static void gauge(String name, String help, DoubleSupplier value, String... labels) {
        Objects.requireNonNull(value);
        series(name, Kind.SAMPLED, help, labels, null).sampleFrom(value);
    }

    /**
     * Returns a histogram whose buckets end at 1, 2, 5, 10, 20 and so on, up to ten billion.
     *
     * @param name such as {@code "lookup_nanoseconds"}
     * @param help what it records
     * @param labels names and values in turn
     * @return the histogram
     */
    public static Histogram histogram(String name, String help, String... labels) {
        return histogram(name, help, USUAL_BOUNDS, labels);
    }

    /**
     * Returns a histogram with buckets of your choice.
     *
     * @param name such as {@code "packet_bytes"}
     * @param help what it records
     * @param bounds as for {@link Histogram#upTo}
     * @param labels names and values in turn
     * @return the histogram
     */
    public static Histogram histogram(String name, String help, long[] bounds, String... labels) {
        return (Histogram) series(name, Kind.HISTOGRAM, help, labels, bounds.clone()).value();
    }

    /**
     * Returns counters that are told apart by labels.
     *
     * @param name such as {@code "drops_total"}
     * @param help what they count
     * @param labelNames such as {@code "protocol", "port"}
     * @return the metric
     */
    public static Metric<Counter> counters(String name, String help, String... labelNames) {
        return metric(name, Kind.COUNTER, help, List.of(labelNames), null);
    }

    /**
     * Returns gauges that are told apart by labels.
     *
     * @param name such as {@code "open_connections"}
     * @param help what they measure
     * @param labelNames such as {@code "backend"}
     * @return the metric
     */
    public static Metric<Gauge> gauges(String name, String help, String... labelNames) {
        return metric(name, Kind.GAUGE, help, List.of(labelNames), null);
    }

    /**
     * Returns histograms that are told apart by labels.
     *
     * @param name such as {@code "packet_bytes"}
     * @param help what they record
     * @param bounds as for {@link Histogram#upTo}
     * @param labelNames such as {@code "protocol"}
     * @return the metric
     */
    public static Metric<Histogram> histograms(String name, String help, long[] bounds,
            String... labelNames) {
        return metric(name, Kind.HISTOGRAM, help, List.of(labelNames), bounds.clone());
    }

    private static Series series(String name, Kind kind, String help, String[] labels,
            long[] bounds) {
        if (labels.length % 2 != 0) {
            throw new IllegalArgumentException("the label '" + labels[labels.length - 1] + "' of "
                    + name + " has no value; give names and values in turn, or use counters(),"
                    + " gauges() or histograms()");
        }
        List<String> names = new ArrayList<>();
        Object[] values = new Object[labels.length / 2];

        for (int i = 0; i < values.length; i++) {
            names.add(labels[2 * i]);
            values[i] = labels[2 * i + 1];
        }
        return metric(name, kind, help, names, bounds).find(values);
    }

    @SuppressWarnings("unchecked")
    private static synchronized <T> Metric<T> metric(String name, Kind kind, String help,
            List<String> labels, long[] bounds) {
        String shownName = Exposition.shownName(name, kind);
        Metric<?> metric = BY_NAME.get(shownName);

        if (metric == null) {
            if (BY_NAME.size() == MOST_METRICS) {
                throw new IllegalStateException("a script has at most " + MOST_METRICS
                        + " metrics; tell similar ones apart by labels");
            }
            metric = new Metric<>(name, kind, help, labels, bounds);
            if (kind != Kind.SAMPLED) {
                metric.keep();
            }
            BY_NAME.put(shownName, metric);
        } else if (!metric.matches(name, kind, labels, bounds)) {
            throw new IllegalArgumentException("there is already " + metric + "; it cannot also be "
                    + Metric.describe(name, kind, labels, bounds));
        }
        return (Metric<T>) metric;
    }
}
