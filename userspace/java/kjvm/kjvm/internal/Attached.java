// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import kjvm.Attachment;

/** The Java side of a {@code struct kjvm_hook}, which it knows by ID. */
public class Attached implements Attachment {
    // As in enum kjvm_hook_counter.
    static final int CALLS = 0;
    static final int PARKS = 1;
    static final int DROPS = 2;
    static final int FAILURES = 3;
    static final int TIME = 4;
    static final int LOST = 5;
    private static final int COUNTERS = 6;

    /** The ID on an ordinary JVM, where there is no kernel to keep a hook. */
    static final int NO_HOOK = 0;

    /** At most this many failures of one handler are logged in each period. */
    private static final int LOG_BURST = 5;
    private static final long LOG_PERIOD_NANOS = 10_000_000_000L;

    private static final byte[] OUT_OF_MEMORY =
            "Exception in a handler: java.lang.OutOfMemoryError, with no room to say more\n".getBytes();
    private static final byte[] UNPRINTABLE =
            "Exception in a handler, which cannot be printed\n".getBytes();

    private final int id;
    private final String kind;
    private final String name;
    private volatile boolean attached = true;

    // The monitor of counters guards these four fields. The attachment's own monitor is not used,
    // because a script could lock it.
    private final long[] counters = new long[COUNTERS];
    private long logPeriodStart;
    private int logged;
    private final FullHeap fullHeap = new FullHeap();

    /**
     * Takes over a hook.
     *
     * @param id from {@code kjvm_hook_attach()}
     * @param kind as the hook has it
     * @param name likewise
     */
    public Attached(int id, String kind, String name) {
        this.id = id;
        this.kind = kind;
        this.name = name;
        if (id != NO_HOOK) {
            FullHeap.prepare();
        }
    }

    /** {@return the hook's ID} */
    public final int id() {
        return id;
    }

    @Override
    public final String kind() {
        return kind;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final boolean isAttached() {
        return attached;
    }

    @Override
    public final Attachment setDaemon(boolean daemon) {
        if (id != NO_HOOK) {
            setDaemon(id, daemon);
        }
        return this;
    }

    @Override
    public final long calls() {
        return read(CALLS);
    }

    @Override
    public final long parks() {
        return read(PARKS);
    }

    @Override
    public final long drops() {
        return read(DROPS);
    }

    @Override
    public final long failures() {
        return read(FAILURES);
    }

    @Override
    public final long lost() {
        return read(LOST);
    }

    @Override
    public final Duration time() {
        return Duration.ofNanos(read(TIME));
    }

    @Override
    public void close() {
        synchronized (counters) {
            if (!attached) {
                return;
            }
            attached = false;
            if (id != NO_HOOK) {
                Runner.linger();
                detach(id, counters);
            }
        }
        closed();
    }

    /** Runs once, after the hook has been detached. */
    protected void closed() {
    }

    /**
     * Counts calls that a thread of the VM made.
     *
     * @param calls how many
     * @param nanos their time
     */
    public final void called(long calls, long nanos) {
        add(CALLS, calls);
        add(TIME, nanos);
    }

    /**
     * Counts events that the handler will not see.
     *
     * @param events how many
     */
    public final void missed(long events) {
        add(LOST, events);
    }

    /**
     * Counts a failure of the handler, and logs it.
     *
     * @param cause what it threw
     */
    public final void failed(Throwable cause) {
        countFailure();
        log(cause);
    }

    final void countFailure() {
        add(FAILURES, 1);
    }

    /**
     * Writes a failure to stderr, unless there were many lately. Never throws.
     *
     * @param cause what the handler threw
     */
    public final void log(Throwable cause) {
        try {
            if (cause instanceof OutOfMemoryError error) {
                ranOutOfMemory(error);
            }
            int number = numberInPeriod();

            if (number <= LOG_BURST) {
                print(cause, number == LOG_BURST);
            }
        } catch (Throwable unprintable) {
            // The script has replaced System.err with a stream that throws. The failure has still
            // been counted.
        }
    }

    /** The text is made first, so that a full heap does not leave half a line in the log. */
    private void print(Throwable cause, boolean isLastOfPeriod) {
        try {
            var text = new StringWriter().append("Exception in the handler of ").append(toString());

            cause.printStackTrace(new PrintWriter(text.append(": ")));
            if (isLastOfPeriod) {
                text.append("Its failures of the next seconds are only counted.\n");
            }
            System.err.print(text);
        } catch (Throwable e) {
            // The heap is full, or the exception's own methods throw.
            byte[] line = cause instanceof OutOfMemoryError ? OUT_OF_MEMORY : UNPRINTABLE;

            System.err.write(line, 0, line.length);
        }
    }

    @Override
    public final String toString() {
        return kind.concat(" ").concat(name);
    }

    /** {@return whether the handler decides on events, so that its failures block them} */
    protected boolean decides() {
        return false;
    }

    private void ranOutOfMemory(OutOfMemoryError error) {
        FullHeap.handlerFailed();
        if (decides()) {
            synchronized (counters) {
                fullHeap.filterFailed(error, calls() - failures());
            }
        }
    }

    private int numberInPeriod() {
        long now = System.nanoTime();

        synchronized (counters) {
            if (logged == 0 || now - logPeriodStart > LOG_PERIOD_NANOS) {
                logPeriodStart = now;
                logged = 0;
            }
            return logged > LOG_BURST ? logged : ++logged;
        }
    }

    private void add(int counter, long amount) {
        synchronized (counters) {
            if (attached) {
                addToCounter(id, counter, amount);
            } else {
                counters[counter] += amount;
            }
        }
    }

    private long read(int counter) {
        synchronized (counters) {
            if (id != NO_HOOK) {
                readCounters(id, counters);
            }
            return counters[counter];
        }
    }

    // All of these do nothing once the hook is detached.

    private static native void addToCounter(int id, int counter, long amount);

    private static native void readCounters(int id, long[] counters);

    private static native void detach(int id, long[] counters);

    private static native void setDaemon(int id, boolean daemon);
}
