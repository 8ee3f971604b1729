// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import kjvm.internal.Attached;
import kjvm.trace.Settings.Mode;
import kjvm.util.Histogram;

/**
 * Counts, sums or histograms by key, which a probe keeps itself. No event is made and no handler
 * runs, so this is the cheapest way to trace, and the traced code never waits.
 *
 * <pre>{@code
 * Tally<Long> calls = Probe.syscall().count("comm", "name");
 *
 * Timers.every(Duration.ofSeconds(5), () -> System.out.println(calls));
 * }</pre>
 *
 * <p>A key is a list with an element for each expression: a {@code Long} for a number, a
 * {@code String} for a text or an enum, an {@link kjvm.net.Address}, a list of strings for a stack
 * or for {@code argv}, or null if the value could not be read. A tally can still be read after it
 * has been closed. Any thread may use it.
 *
 * @param <V> what is kept for each key
 */
public final class Tally<V> extends Group {
    /** The words of an entry in the kernel's table, before its key. */
    private static final int COUNT = 1;
    private static final int SUM = 2;
    private static final int KEY = 3;

    /** What is known of one key. {@code total} is the sum in a tally of sums, or else the count. */
    private static final class Row {
        long total;

        /** For a histogram, the count and the sum of each bucket. */
        long[] buckets;
    }

    private final List<Settings> parts;
    private final Mode mode;

    /** Guards the fields below. */
    private final Object lock = new Object();
    private final Map<List<Object>, Row> rows = new HashMap<>();

    /** For each part, how many of its hook's calls {@link #rows} has. */
    private final long[] counted;

    /**
     * The entries that were last taken from a probe, and the next one to add to {@link #rows}. A
     * full heap or a handler's time limit can cut a read short, and the next one goes on here.
     */
    private Settings takenFrom;
    private long[] taken = {};
    private int next;

    Tally(String name, List<Settings> parts) {
        super(parts.get(0).source.kind, name);
        this.parts = parts;
        mode = parts.get(0).mode;
        counted = new long[parts.size()];
        try {
            for (Settings part : parts) {
                members.add(new Attached(part.attach(Tracer.rings(), 0), part.source.kind,
                        part.source.name));
            }
        } catch (RuntimeException | Error e) {
            super.close();
            throw e;
        }
    }

    /**
     * Reads all that has been counted. This takes some milliseconds, and keeps the keys in the
     * heap, which makes room for new ones in the probe.
     *
     * @return a copy, with the largest count or sum first
     */
    public Map<List<Object>, V> read() {
        synchronized (lock) {
            collect(false);

            List<Map.Entry<List<Object>, Row>> sorted = new ArrayList<>(rows.entrySet());
            Map<List<Object>, V> result = new LinkedHashMap<>();

            sorted.sort((a, b) -> Long.compare(b.getValue().total, a.getValue().total));
            for (Map.Entry<List<Object>, Row> entry : sorted) {
                result.put(entry.getKey(), valueOf(entry.getValue()));
            }
            return result;
        }
    }

    /**
     * Reads all that has been counted, and starts again from nothing. No hit is missed in between.
     *
     * @return as for {@link #read}
     */
    public Map<List<Object>, V> take() {
        synchronized (lock) {
            Map<List<Object>, V> result = read();

            rows.clear();
            return result;
        }
    }

    /**
     * Reads what has been counted for one key.
     *
     * @param key its elements; a number may be of any integer type
     * @return the value, which is 0 or empty if the key has not occurred
     */
    public V get(Object... key) {
        List<Object> wanted = new ArrayList<>();

        for (Object element : key) {
            wanted.add(element instanceof Number number ? (Object) number.longValue() : element);
        }
        synchronized (lock) {
            collect(false);
            return valueOf(rows.getOrDefault(wanted, new Row()));
        }
    }

    @Override
    public Tally<V> setDaemon(boolean daemon) {
        super.setDaemon(daemon);
        return this;
    }

    @Override
    public void close() {
        synchronized (lock) {
            try {
                collect(true);
            } finally {
                super.close();
            }
        }
    }

    /** {@return a table for people, with the largest first; its format may change} */
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n").setEmptyValue("(nothing counted)");

        for (Map.Entry<List<Object>, V> entry : read().entrySet()) {
            StringJoiner names = new StringJoiner(" ");
            String value = entry.getValue().toString();

            for (Object element : entry.getKey()) {
                names.add(Event.printable(String.valueOf(element)));
            }
            if (mode == Mode.HISTOGRAM) {
                lines.add(entry.getKey().isEmpty() ? value : names + ":\n" + value);
            } else {
                lines.add((" ".repeat(Math.max(12 - value.length(), 0)) + value + " " + names)
                        .stripTrailing());
            }
        }
        return lines.toString();
    }

    /** Moves what the probes have counted into {@link #rows}. */
    private void collect(boolean isLast) {
        for (int i = 0; i < parts.size(); i++) {
            Attached hook = (Attached) members.get(i);

            addTaken();
            takenFrom = parts.get(i);
            taken = takeEntries(hook.id(), isLast);
            addTaken();
            // A plain count without conditions has no table, only the hook's counter.
            if (parts.get(i).onlyCounts()) {
                long calls = hook.calls();

                if (calls != counted[i]) {
                    row(List.of()).total += calls - counted[i];
                    counted[i] = calls;
                }
            }
        }
    }

    private void addTaken() {
        while (next < taken.length) {
            addNext(takenFrom, taken, next);
        }
        taken = new long[0];
        next = 0;
    }

    /** All that can fail comes before the first change to a total. */
    private void addNext(Settings part, long[] entries, int at) {
        int first = mode == Mode.COUNTS ? 0 : 1;
        int start = at + KEY + (mode == Mode.HISTOGRAM ? 1 : 0);
        int end = at + KEY + (int) (entries[at] >>> 32);
        Object[] key = new Object[part.values.size() - first];

        for (int i = first; i < part.values.size(); i++) {
            int extra = Words.findExtra(entries, start, end, Settings.FIRST_ID + i);

            if (extra >= 0) {
                key[i - first] = part.values.get(i).decode(part.source, entries, extra);
            }
        }
        Row row = row(Collections.unmodifiableList(Arrays.asList(key)));

        if (mode == Mode.HISTOGRAM && row.buckets == null) {
            row.buckets = new long[2 * (Long.SIZE + 1)];
        }
        row.total += entries[at + (mode == Mode.SUMS ? SUM : COUNT)];
        next = end;
        if (mode == Mode.HISTOGRAM) {
            int bucket = (int) entries[at + KEY];

            row.buckets[2 * bucket] += entries[at + COUNT];
            row.buckets[2 * bucket + 1] += entries[at + SUM];
        }
    }

    private Row row(List<Object> key) {
        Row row = rows.get(key);

        if (row == null) {
            row = new Row();
            rows.put(key, row);
        }
        return row;
    }

    @SuppressWarnings("unchecked")
    private V valueOf(Row row) {
        return (V) (mode == Mode.HISTOGRAM ? histogramOf(row.buckets) : (Object) row.total);
    }

    /**
     * Records each bucket's values as their mean, rounded down and up in the proportion that keeps
     * their sum. If the sum has overflowed, the mean is still kept within the bucket.
     */
    private static Histogram histogramOf(long[] buckets) {
        Histogram histogram = new Histogram();

        for (int i = 0; buckets != null && i <= Long.SIZE; i++) {
            long count = buckets[2 * i];

            if (count != 0) {
                long mean = Math.floorDiv(buckets[2 * i + 1], count);
                long above = Math.floorMod(buckets[2 * i + 1], count);

                if (bucketOf(mean) != i || above != 0 && bucketOf(mean + 1) != i) {
                    mean = 1L << i - 1;
                }
                histogram.record(mean, count - above);
                histogram.record(mean + 1, above);
            }
        }
        return histogram;
    }

    private static int bucketOf(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /** Returns the entries of the probe's table, and empties it. */
    private static native long[] takeEntries(int probe, boolean isLast);
}
