// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.function.Consumer;
import kjvm.Attachment;
import kjvm.OneAtATime;
import kjvm.internal.Attached;
import kjvm.internal.Pending;
import kjvm.internal.Runner;

/** The thread that takes events from the rings, in batches, and calls their handlers. */
final class Tracer extends Runner {
    private static final int BATCH_SIZE = 512;

    /** In the result of {@link #drain}: the batch could not hold all events. */
    private static final int MORE = 1 << 30;

    /** No fewer than a VM can have hooks. */
    private static final int SLOTS = 8192;
    private static final int NO_TAG = -1;

    /** Guards {@link #tracer} and changes to its table. */
    private static final Object LOCK = new Object();
    private static volatile Tracer tracer;

    private final int rings;

    /** By tag, modulo its length. Tags go on counting, so an old event finds no new probe. */
    private final Subscription[] table = new Subscription[SLOTS];
    private int lastTag;

    private final long[][] batch = new long[BATCH_SIZE][];
    private final Subscription[] called = new Subscription[BATCH_SIZE];

    /** Guards {@link #handledUntil}, a time before which every event has been handled. */
    private final Object progress = new Object();
    private long handledUntil = System.nanoTime();

    private final class Subscription extends Attached {
        final Source source;
        final Consumer<? super Event> handler;
        volatile int tag;

        /** In the current batch. */
        int calls;

        Subscription(Source source, long[] settings, Consumer<? super Event> handler) {
            super(source.attach(settings), source.kind, source.name);
            this.source = source;
            this.handler = handler;
            tag = (int) settings[Probe.TAG];
        }

        @Override
        protected void closed() {
            flush();
            synchronized (LOCK) {
                table[tag % SLOTS] = null;
                tag = NO_TAG;
            }
        }
    }

    private Tracer(int rings) {
        super("Tracer");
        this.rings = rings;
    }

    static Attachment attach(Source source, long[] settings, Consumer<? super Event> handler) {
        synchronized (LOCK) {
            if (tracer == null) {
                Tracer first = new Tracer(create(Integer.getInteger("kjvm.trace.ringKiB", 0)));

                Pending.register(new Runnable() {
                    @Override
                    public void run() {
                        flush();
                    }
                });
                first.begin();
                tracer = first;
            }
            return tracer.subscribe(source, settings, handler);
        }
    }

    private Attachment subscribe(Source source, long[] settings, Consumer<? super Event> handler) {
        do {
            lastTag = lastTag + 1 & Integer.MAX_VALUE;
        } while (table[lastTag % SLOTS] != null);
        settings[Probe.TRACER] = rings;
        settings[Probe.TAG] = lastTag;
        table[lastTag % SLOTS] = new Subscription(source, settings, handler);
        return table[lastTag % SLOTS];
    }

    static void flush() {
        Tracer reader = tracer;

        // With that lock held, no handler could run.
        if (reader != null && reader != currentThread()
                && !(OneAtATime.isEnabled() && holdsLock(OneAtATime.lock()))) {
            reader.awaitProgress(System.nanoTime());
        }
    }

    private void awaitProgress(long time) {
        boolean interrupted = false;
        int timeouts = timeouts();

        synchronized (progress) {
            while (handledUntil - time < 0 && !isStuck() && timeouts() == timeouts) {
                hurry(rings);
                try {
                    progress.wait(100);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            currentThread().interrupt();
        }
    }

    @Override
    protected void serve() {
        for (;;) {
            long now = System.nanoTime();
            int result = drain(rings, batch);
            int count = result & ~MORE;
            long until = count == result ? now : batch[count - 1][Event.TIME];

            if (count > 0) {
                dispatch(count);
            }
            synchronized (progress) {
                handledUntil = until;
                progress.notifyAll();
            }
            if (count == result) {
                awaitEvents(rings);
            }
        }
    }

    private void dispatch(int count) {
        long start = System.nanoTime();
        Subscription to = null;
        int nrCalled = 0;

        for (int i = 0; i < count; i++) {
            long[] words = batch[i];
            int tag = (int) words[0];

            batch[i] = null;
            if (to == null || to.tag != tag) {
                to = find(tag);
                if (to == null) {
                    continue;
                }
            }
            if (to.calls++ == 0) {
                called[nrCalled++] = to;
            }
            try {
                call(to, to.handler, new Event(to.source, words));
            } catch (OutOfMemoryError e) {
                to.failed(e);
            }
        }
        account(nrCalled, System.nanoTime() - start, count);
        rest();
    }

    private Subscription find(int tag) {
        Subscription found = table[tag % SLOTS];

        // The first events come before attach() has filled the slot.
        if (found == null || found.tag != tag) {
            synchronized (LOCK) {
                found = table[tag % SLOTS];
            }
        }
        return found != null && found.tag == tag ? found : null;
    }

    /** Reading the clock for each event would cost more than most handlers: they share alike. */
    private void account(int nrCalled, long nanos, int count) {
        for (int i = 0; i < nrCalled; i++) {
            called[i].called(called[i].calls, nanos * called[i].calls / count);
            called[i].calls = 0;
            called[i] = null;
        }
    }

    private static native int create(int ringKiB);

    private static native int drain(int rings, long[][] batch);

    private static native void awaitEvents(int rings);

    private static native void hurry(int rings);
}
