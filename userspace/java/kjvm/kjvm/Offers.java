// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The state that a program offers to its successor. Only the thread of {@link Handover} reads it.
 */
final class Offers {
    /** As KJVM_HANDOVER_MAX. */
    private static final long MOST_BYTES = 64 << 20;
    private static final int TRIES = 3;

    /**
     * After a check that took longer than this, the result is reused for ten times the check's
     * duration.
     */
    private static final long SLOW_CHECK_NANOS = 1_000_000_000;

    private static final class Meter extends OutputStream {
        long size;

        @Override
        public void write(int value) {
            size++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            size += length;
        }
    }

    private final Map<String, Supplier<?>> suppliers = new ConcurrentHashMap<>();
    private long nextCheckNanos = System.nanoTime();
    private String problem;

    void put(String key, Supplier<?> state) {
        suppliers.put(key, state);
    }

    Map<String, Snapshot.Entry> serialize() {
        Map<String, Snapshot.Entry> entries = new HashMap<>();

        OneAtATime.run(() -> suppliers.forEach((key, state) -> entries.put(key, serialize(state))));
        return entries;
    }

    /**
     * Tries again after a ConcurrentModificationException, since a handler may have changed a
     * collection only at that moment.
     */
    private static Snapshot.Entry serialize(Supplier<?> state) {
        for (int tries = 1;; tries++) {
            try {
                return new Snapshot.Entry(true, Snapshot.serialize(state.get()));
            } catch (Throwable failure) {
                if (tries == TRIES || !(failure instanceof ConcurrentModificationException)) {
                    return Snapshot.Entry.of(failure);
                }
            }
        }
    }

    /** Returns why the state could not be handed over now, or null. */
    String check() {
        long start = System.nanoTime();

        if (start - nextCheckNanos >= 0) {
            problem = findProblem();
            long took = System.nanoTime() - start;

            nextCheckNanos = took > SLOW_CHECK_NANOS ? start + 10 * took : start;
        }
        return problem;
    }

    private String findProblem() {
        Meter meter = new Meter();

        for (Map.Entry<String, Supplier<?>> offer : suppliers.entrySet()) {
            try {
                measure(offer.getValue(), meter);
            } catch (Throwable failure) {
                return "'" + offer.getKey() + "': " + failure;
            }
        }
        return meter.size > MOST_BYTES ? "it is larger than " + (MOST_BYTES >> 20) + " MiB" : null;
    }

    /**
     * A check must not delay packets, so it takes the {@link OneAtATime} lock only to get the
     * object, and not to serialize it.
     */
    private static void measure(Supplier<?> state, Meter meter) throws IOException {
        Object[] value = new Object[1];

        OneAtATime.run(() -> value[0] = state.get());
        try {
            Snapshot.serialize(value[0], meter);
        } catch (ConcurrentModificationException e) {
            // This is not a problem: during a real handover, the handlers do not run.
        }
    }
}
