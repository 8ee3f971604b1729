// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import kjvm.Attachment;
import kjvm.OneAtATime;
import kjvm.internal.Attached;
import kjvm.internal.FullHeap;
import kjvm.internal.Pending;
import kjvm.internal.Runner;

/** The thread that takes events from the rings, in batches, and calls their handlers. */
final class Tracer extends Runner {
    private static final int BATCH_SIZE = 512;

    /** How long traced tasks wait for the handlers to finish one batch, by default. */
    private static final int WAIT_MILLIS = 1000;

    /** In the result of {@link #drain}: the batch could not hold all events. */
    private static final int MORE = 1 << 30;

    /** At least as many as the hooks that a VM can have. */
    private static final int SLOTS = 8192;
    private static final int NO_TAG = -1;

    /** With a full heap each try costs a collection, so the pauses between tries double. */
    private static final long FIRST_PAUSE_NANOS = 50_000_000;
    private static final int MAX_DOUBLINGS = 5;

    /** A heap with room for fewer events than this counts as full. */
    private static final int FEWEST_EVENTS = 32;

    /**
     * After this many memory shortages in a row, an event is dropped. After twice as many, a flush
     * gives up.
     */
    private static final int PATIENCE = 3;

    /** Guards {@link #tracer} and changes to its table. */
    private static final Object LOCK = new Object();
    private static volatile Tracer tracer;

    /**
     * These record the setup steps that are done, so that none is repeated if the first attach()
     * runs out of memory midway. Guarded by LOCK.
     */
    private static int rings;
    private static boolean hooked;

    /**
     * Indexed by tag, modulo the length. Tags keep increasing, so an event of a closed probe never
     * matches a new probe in the same slot.
     */
    private final Subscription[] table = new Subscription[SLOTS];
    private int lastTag;

    // The current batch. After an OutOfMemoryError, the thread resumes from these fields.
    private final long[][] batch = new long[BATCH_SIZE][];
    private final Subscription[] called = new Subscription[BATCH_SIZE];
    private int count;
    private int next;
    private int nrCalled;
    private int undelivered;
    private long batchStart;
    private long batchUntil;
    private boolean isBehind;

    /** How often in a row this thread has run out of memory. */
    private volatile int shortages;

    /** Set by a waiting flush, to cut short the sleep after a memory shortage. */
    private volatile boolean tryAgainNow;

    /**
     * Every event before this time has been handled. {@link #progress} is notified when it changes.
     */
    private volatile long handledUntil = System.nanoTime();
    private final Object progress = new Object();

    /** The program is ending. Once {@link #ended} is set too, no handler is called any more. */
    private volatile boolean ending;
    private volatile boolean ended;
    private volatile long endingSince;

    private final class Subscription extends Attached {
        final Settings settings;

        /** Null once it is closed. Events that are left then count as lost. */
        volatile Consumer<? super Event> handler;
        volatile int tag;

        /** The number of calls in the current batch. */
        int calls;

        Subscription(Settings settings, int tag, Consumer<? super Event> handler) {
            super(settings.attach(rings, tag), settings.source.kind, settings.source.name);
            this.settings = settings;
            this.handler = handler;
            this.tag = tag;
        }

        /** A handler that closes a probe wants nothing that came after its own event. */
        @Override
        protected void closed() {
            boolean nothingIsOwed = currentThread() == Tracer.this || catchUp();

            synchronized (LOCK) {
                handler = null;
                if (nothingIsOwed) {
                    table[tag % SLOTS] = null;
                    tag = NO_TAG;
                }
            }
        }
    }

    private Tracer() {
        super("Tracer");
    }

    static Attachment attach(Settings settings, Consumer<? super Event> handler) {
        synchronized (LOCK) {
            if (tracer == null) {
                setUp();
            }
            return tracer.subscribe(settings, handler);
        }
    }

    /** Returns the ID of the kernel's side of the tracer, which is made on first use. */
    static int rings() {
        synchronized (LOCK) {
            if (rings == 0) {
                rings = create(Integer.getInteger("kjvm.trace.ringKiB", 0),
                        Integer.getInteger("kjvm.trace.waitMillis", WAIT_MILLIS));
            }
            return rings;
        }
    }

    private static void setUp() {
        rings();
        if (!hooked) {
            Pending.register(new Runnable() {
                @Override
                public void run() {
                    flush();
                }
            });
            beforeShutdownHooks(new Runnable() {
                @Override
                public void run() {
                    if (tracer != null) {
                        tracer.end();
                    }
                }
            });
            hooked = true;
        }
        // Initialise this class now: one whose initialiser runs out of memory can never be used
        // again.
        new KernelEvent(null, null);

        Tracer first = new Tracer();

        first.begin();
        tracer = first;
    }

    private Attachment subscribe(Settings settings, Consumer<? super Event> handler) {
        if (ending) {
            throw new IllegalStateException("Shutdown in progress");
        }
        do {
            lastTag = lastTag + 1 & Integer.MAX_VALUE;
        } while (table[lastTag % SLOTS] != null && table[lastTag % SLOTS].handler != null);
        table[lastTag % SLOTS] = new Subscription(settings, lastTag, handler);
        return table[lastTag % SLOTS];
    }

    static void flush() {
        Tracer reader = tracer;

        if (reader != null && reader != currentThread()) {
            reader.catchUp();
        }
    }

    /**
     * Delivers the remaining events. This runs before the program's shutdown hooks, so they see
     * every event's effects and race with no handler. If a handler has called System.exit(), the
     * events after its own are dropped.
     */
    private void end() {
        boolean byHandler = currentThread() == this;

        endingSince = System.nanoTime();
        ending = true;
        stopRecording(rings, byHandler);

        boolean done = byHandler || catchUp();

        ended = true;
        if (!done) {
            // From now on the remaining events are only counted as lost, so this wait is short.
            awaitProgress();
        }
    }

    /** Returns whether the handlers have seen all events up to now. */
    private boolean catchUp() {
        return !ended && awaitProgress();
    }

    /**
     * A stop kills the VM after a grace period. The last quarter of that period is left for the
     * program's shutdown hooks.
     */
    private boolean isOutOfTime() {
        long killTime = ending && !ended ? killTime() : 0;

        return killTime != 0 && System.nanoTime() - killTime > (endingSince - killTime) / 4;
    }

    private boolean awaitProgress() {
        // If the caller holds the OneAtATime lock, no handler can run. Waiting on that lock's
        // monitor releases it meanwhile.
        boolean holdsUp = OneAtATime.isEnabled() && holdsLock(OneAtATime.lock());
        Object monitor = holdsUp ? OneAtATime.lock() : progress;
        long time = System.nanoTime();
        int lastShortage = shortages + 2 * PATIENCE;
        int timeouts = timeouts();
        boolean interrupted = false;

        synchronized (monitor) {
            while (handledUntil - time < 0 && !isStuck() && timeouts() == timeouts
                    && shortages < lastShortage && !isOutOfTime()) {
                hurry(rings);
                if (shortages > 0) {
                    tryAgainNow = true;
                    LockSupport.unpark(this);
                }
                try {
                    monitor.wait(holdsUp ? 5 : 100);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            currentThread().interrupt();
        }
        return handledUntil - time >= 0;
    }

    @Override
    protected void serve() {
        for (;;) {
            try {
                int size = handleBatch();

                if (isBehind && size < FEWEST_EVENTS) {
                    awaitMemory();
                    continue;
                }
                shortages = 0;
                if (!isBehind) {
                    awaitEvents(rings);
                }
            } catch (OutOfMemoryError e) {
                awaitMemory();
            }
        }
    }

    private void awaitMemory() {
        long until = System.nanoTime()
                + (FIRST_PAUSE_NANOS << Math.min(shortages++, MAX_DOUBLINGS));

        FullHeap.serviceFailed();
        rest();
        // Loop, because LockSupport.parkNanos() returns at once if a handler has interrupted or
        // unparked this thread.
        for (long left; !tryAgainNow && (left = until - System.nanoTime()) > 0;) {
            interrupted();
            LockSupport.parkNanos(left);
        }
        tryAgainNow = false;
    }

    /** Returns the number of events in the batch. */
    private int handleBatch() {
        if (count == 0) {
            takeBatch();
        }
        int size = count;

        if (size > 0) {
            dispatch();
            account();
            handled(rings, undelivered);
            count = 0;
            undelivered = 0;
            rest();
        }
        synchronized (progress) {
            handledUntil = batchUntil;
            progress.notifyAll();
        }
        return size;
    }

    private void takeBatch() {
        long now = System.nanoTime();
        int result = drain(rings, batch);

        next = 0;
        count = result & ~MORE;
        isBehind = count != result;
        batchUntil = isBehind ? batch[count - 1][KernelEvent.TIME] : now;
        batchStart = System.nanoTime();
    }

    private void dispatch() {
        Subscription to = null;

        while (next < count) {
            int at = next;
            long[] words = batch[at];
            int tag = (int) words[0];

            if (to == null || to.tag != tag) {
                to = find(tag);
            }
            Consumer<? super Event> handler = to == null || ended ? null : to.handler;
            Event event = handler == null ? null : newEvent(to.settings, words);

            if (event == null && to != null) {
                to.missed(1);
                // The kernel reports the losses of a probe only while that is attached.
                undelivered += to.isAttached() ? 0 : 1;
            }
            batch[at] = null;
            next = at + 1;
            if (event != null) {
                if (to.calls++ == 0) {
                    called[nrCalled++] = to;
                }
                call(to, handler, event);
            }
        }
    }

    /**
     * The batch itself may have filled the heap. After repeated shortages this returns null, so
     * that dropping the event frees memory.
     */
    private Event newEvent(Settings settings, long[] words) {
        try {
            return new KernelEvent(settings, words);
        } catch (OutOfMemoryError e) {
            if (shortages < PATIENCE) {
                throw e;
            }
            return null;
        }
    }

    private Subscription find(int tag) {
        Subscription found = table[tag % SLOTS];

        // A probe's first events can arrive before attach() has filled its slot. Taking the lock
        // waits for that.
        if (found == null || found.tag != tag) {
            synchronized (LOCK) {
                found = table[tag % SLOTS];
            }
        }
        return found != null && found.tag == tag ? found : null;
    }

    /**
     * Divides the batch's time equally among its events. Reading the clock for each event would
     * cost more than most handlers do.
     */
    private void account() {
        long nanos = System.nanoTime() - batchStart;

        for (; nrCalled > 0; called[--nrCalled] = null) {
            Subscription last = called[nrCalled - 1];

            last.called(last.calls, nanos * last.calls / count);
            last.calls = 0;
        }
    }

    private static native int create(int ringKiB, int waitMillis);

    private static native int drain(int rings, long[][] batch);

    private static native void awaitEvents(int rings);

    private static native void hurry(int rings);

    private static native void handled(int rings, int undelivered);

    private static native void stopRecording(int rings, boolean byHandler);

    /** When the VM will be killed, on the clock of System.nanoTime(); 0 unless it is stopping. */
    private static native long killTime();

    private static native void beforeShutdownHooks(Runnable action);
}
