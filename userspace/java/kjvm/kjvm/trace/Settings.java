// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * What one probe in the kernel is to do: a {@code struct kjvm_probe_settings}, with its values and
 * conditions. {@link Probe} changes only a fresh copy.
 */
final class Settings {
    /** In the order of the kernel's enum. */
    enum Mode { RECORDS, COUNTS, SUMS, HISTOGRAM }

    /** The ID of the first value. Lower ones are those of a system call's strings and argv. */
    static final int FIRST_ID = Layout.ARGS + 1;

    private static final int HEAD_LONGS = 11;
    private static final int COMM = 3;
    private static final int MAX_PARTS = 64;

    final Source source;
    int pid;
    byte[] comm = {};
    boolean seesItself;
    Mode mode = Mode.RECORDS;

    /** How many probes share the memory for one tally's tables. */
    int parts = 1;
    final List<Value> values = new ArrayList<>();

    /** A hit passes if all conditions of any one list hold. */
    private List<List<Condition>> alternatives = List.of(List.of());

    Settings(Source source) {
        this.source = source;
    }

    Settings copy() {
        Settings copy = new Settings(source);

        copy.pid = pid;
        copy.comm = comm;
        copy.seesItself = seesItself;
        copy.values.addAll(values);
        copy.alternatives = alternatives;
        return copy;
    }

    /** Returns the index of the value that was written as {@code text}, or -1. */
    int indexOf(String text) {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).text.equals(text)) {
                return i;
            }
        }
        return -1;
    }

    /** Returns the index of the first value of that form, or -1. */
    int indexOf(Value.Form form) {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).form == form) {
                return i;
            }
        }
        return -1;
    }

    void add(Value value) {
        if (values.size() == MAX_PARTS) {
            throw new IllegalArgumentException("a probe reads at most " + MAX_PARTS + " values");
        }
        values.add(value);
    }

    /** Makes the probe pass only hits that pass both its earlier conditions and this one. */
    void require(String condition) {
        List<List<Condition>> both = new ArrayList<>();

        for (List<Condition> added : Condition.compile(source, condition)) {
            for (List<Condition> earlier : alternatives) {
                List<Condition> all = new ArrayList<>(earlier);

                all.addAll(added);
                both.add(all);
            }
        }
        alternatives = both;
        if (countConditions() > MAX_PARTS) {
            throw new IllegalArgumentException("a probe makes at most " + MAX_PARTS + " tests");
        }
    }

    boolean onlyCounts() {
        return mode == Mode.COUNTS && values.isEmpty() && countConditions() == 0;
    }

    private int countConditions() {
        int count = 0;

        for (List<Condition> all : alternatives) {
            count += all.size();
        }
        return count;
    }

    /** Returns the hook's ID. */
    int attach(int tracer, int tag) {
        int count = countConditions();
        long[] head = {
            tracer, tag, pid, 0, 0, seesItself ? 1 : 0, mode.ordinal(),
            Integer.getInteger("kjvm.trace.tableKiB", 0), parts, values.size(), count,
        };
        long[] words = new long[HEAD_LONGS + values.size() * Value.LONGS + count * Condition.LONGS];
        int at = HEAD_LONGS;

        System.arraycopy(head, 0, words, 0, HEAD_LONGS);
        Words.put(words, COMM, comm, comm.length);
        for (int i = 0; i < values.size(); i++, at += Value.LONGS) {
            values.get(i).encode(words, at, FIRST_ID + i, false);
        }
        for (List<Condition> all : alternatives) {
            for (int i = 0; i < all.size(); i++, at += Condition.LONGS) {
                all.get(i).encode(words, at, i == all.size() - 1);
            }
        }
        return source.attach(words);
    }
}
