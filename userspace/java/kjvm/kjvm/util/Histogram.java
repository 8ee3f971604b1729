// SPDX-License-Identifier: GPL-2.0
package kjvm.util;

import java.io.Serializable;
import java.util.Arrays;
import java.util.StringJoiner;
import kjvm.internal.Atomics;

/**
 * Counts values by their size, and prints them as bars.
 *
 * <pre>
 * [256, 512)          27 |########                                |
 * [512, 1K)          125 |########################################|
 * [1K, 2K)            22 |#######                                 |
 * </pre>
 *
 * <p>Any number of threads may record at once. A reader may miss what is being recorded meanwhile.
 */
public final class Histogram implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int BAR_WIDTH = 40;
    private static final int MAX_LINEAR_BUCKETS = 10_000;

    /** One less than KJVM_METRIC_BUCKETS_MAX. */
    private static final int MAX_BOUNDS = 200;

    /** Where the first ordinary bucket starts. */
    private final long min;

    /** Where the last ordinary bucket ends. */
    private final long max;

    /** The width of each bucket, or 0 if each is twice as wide as the one before. */
    private final long step;

    /**
     * The largest value of each bucket but the last, or null if {@link #step} gives the buckets. The
     * kernel reads this field and the next two for {@code kjvm metrics}.
     */
    private final long[] bounds;

    /**
     * The counts. The first is for values below {@link #min}. In a linear histogram, the last is
     * for values from {@link #max} up.
     */
    private final long[] buckets;

    /** The sum of all values. */
    private final long[] sum = new long[1];

    /** Creates a histogram whose buckets double in width: 0, 1, 2 to 3, 4 to 7 and so on. */
    public Histogram() {
        this(0, Long.MAX_VALUE, 0, Long.SIZE + 1, null);
    }

    private Histogram(long min, long max, long step, int count, long[] bounds) {
        this.min = min;
        this.max = max;
        this.step = step;
        this.bounds = bounds;
        buckets = new long[count];
    }

    /**
     * Creates a histogram with buckets of equal width. Two more buckets count the values below and
     * above that range.
     *
     * @param min where the first bucket starts
     * @param max where the last one ends
     * @param step the width of a bucket
     * @return the histogram
     * @throws IllegalArgumentException unless that makes 1 to 10,000 buckets
     */
    public static Histogram linear(long min, long max, long step) {
        long span = max - min;

        if (max <= min || span < 0 || step <= 0 || (span - 1) / step >= MAX_LINEAR_BUCKETS) {
            throw new IllegalArgumentException("from " + min + " to " + max + " in steps of " + step
                    + " is not 1 to " + MAX_LINEAR_BUCKETS + " buckets");
        }
        return new Histogram(min, max, step, (int) ((span - 1) / step) + 3, null);
    }

    /**
     * Creates a histogram with buckets of your choice. One more bucket counts all larger values.
     *
     * @param bounds the largest value of each bucket
     * @return the histogram
     * @throws IllegalArgumentException unless there are 1 to 200 bounds, in ascending order and
     *     below {@link Long#MAX_VALUE}
     */
    public static Histogram upTo(long... bounds) {
        long[] own = bounds.clone();
        boolean isValid = own.length > 0 && own.length <= MAX_BOUNDS;

        for (int i = 0; isValid && i < own.length; i++) {
            isValid = own[i] < (i + 1 < own.length ? own[i + 1] : Long.MAX_VALUE);
        }
        if (!isValid) {
            throw new IllegalArgumentException("a histogram needs 1 to " + MAX_BOUNDS
                    + " bounds in ascending order, not " + Arrays.toString(own));
        }
        return new Histogram(own[0] + 1, own[own.length - 1] + 1, 1, own.length + 1, own);
    }

    /**
     * Counts a value.
     *
     * @param value any number
     */
    public void record(long value) {
        record(value, 1);
    }

    /**
     * Counts a value several times.
     *
     * @param value any number
     * @param times how often; not negative
     */
    public void record(long value, long times) {
        int bucket;

        if (times < 0) {
            throw new IllegalArgumentException("a value cannot occur " + times + " times");
        }
        if (value < min) {
            bucket = 0;
        } else if (bounds != null) {
            bucket = Arrays.binarySearch(bounds, value);
            bucket = bucket < 0 ? -bucket - 1 : bucket;
        } else if (step == 0) {
            bucket = Long.SIZE + 1 - Long.numberOfLeadingZeros(value);
        } else {
            bucket = value >= max ? buckets.length - 1 : (int) ((value - min) / step) + 1;
        }
        Atomics.addToBoth(buckets, bucket, times, sum, value * times);
    }

    /** {@return how many values there were} */
    public long count() {
        return total(snapshot());
    }

    /** {@return the sum of the values} */
    public long sum() {
        return Atomics.get(sum, 0);
    }

    /** {@return the mean of the values, or NaN if there were none} */
    public double mean() {
        return (double) sum() / count();
    }

    /**
     * Finds a percentile, as exactly as the buckets allow.
     *
     * @param percent from 0 to 100; 50 for the median
     * @return the largest value of the bucket that contains the percentile, or 0 if there were no
     *     values
     */
    public long percentile(double percent) {
        if (!(percent >= 0 && percent <= 100)) {
            throw new IllegalArgumentException(percent + " is not a percentage");
        }
        long[] counts = snapshot();
        long rank = Math.max((long) Math.ceil(total(counts) * percent / 100), 1);

        for (int i = 0; i < counts.length; i++) {
            rank -= counts[i];
            if (rank <= 0) {
                return i == counts.length - 1 ? Long.MAX_VALUE : start(i + 1) - 1;
            }
        }
        return 0;
    }

    /** Forgets all values. */
    public void clear() {
        for (int i = 0; i < buckets.length; i++) {
            Atomics.take(buckets, i);
        }
        Atomics.take(sum, 0);
    }

    /** {@return a bar chart, with a line for each bucket from the first in use to the last} */
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n").setEmptyValue("(no values)");
        long[] counts = snapshot();
        int first = counts.length;
        int last = -1;
        long most = 0;

        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                first = Math.min(first, i);
                last = i;
                most = Math.max(most, counts[i]);
            }
        }
        for (int i = first; i <= last; i++) {
            String label = label(i);
            String count = Long.toString(counts[i]);
            int bar = (int) (counts[i] * BAR_WIDTH / most);

            lines.add(label + " ".repeat(Math.max(22 - label.length() - count.length(), 1)) + count
                    + " |" + "#".repeat(bar) + " ".repeat(BAR_WIDTH - bar) + "|");
        }
        return lines.toString();
    }

    /** For kjvm.Merge: adds what was recorded between two copies, if all have the same buckets. */
    private boolean mergeCounts(Histogram before, Histogram after) {
        if (!hasBucketsOf(after) || (before != null && !hasBucketsOf(before))) {
            return false;
        }
        for (int i = 0; i < buckets.length; i++) {
            Atomics.addAndGet(buckets, i,
                    after.buckets[i] - (before == null ? 0 : before.buckets[i]));
        }
        Atomics.addAndGet(sum, 0, after.sum() - (before == null ? 0 : before.sum()));
        return true;
    }

    private boolean hasBucketsOf(Histogram other) {
        return min == other.min && max == other.max && step == other.step
                && Arrays.equals(bounds, other.bounds);
    }

    /** The smallest value of any bucket but the first. */
    private long start(int bucket) {
        if (bounds != null) {
            return bounds[bucket - 1] + 1;
        }
        if (step == 0) {
            return bucket == 1 ? 0 : 1L << (bucket - 2);
        }
        return bucket == buckets.length - 1 ? max : min + (bucket - 1) * step;
    }

    private String label(int bucket) {
        if (bucket == 0) {
            return "(..., " + abbreviate(min) + ")";
        }
        String from = abbreviate(start(bucket));

        if (bucket == buckets.length - 1) {
            return "[" + from + ", ...)";
        }
        long end = start(bucket + 1);

        return end - start(bucket) == 1 ? "[" + from + "]"
                : "[" + from + ", " + abbreviate(end) + ")";
    }

    private String abbreviate(long value) {
        int unit = step == 0 && value != 0 ? Long.numberOfTrailingZeros(value) / 10 : 0;

        return unit == 0 ? Long.toString(value)
                : Long.toString(value >> (10 * unit)) + "KMGTPE".charAt(unit - 1);
    }

    private long[] snapshot() {
        long[] counts = new long[buckets.length];

        for (int i = 0; i < counts.length; i++) {
            counts[i] = Atomics.get(buckets, i);
        }
        return counts;
    }

    private static long total(long[] counts) {
        long total = 0;

        for (long count : counts) {
            total += count;
        }
        return total;
    }
}
