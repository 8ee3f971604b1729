// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import kjvm.OneAtATime;

/** A daemon thread that calls a script's handlers, each within the watchdog's time limit. */
public abstract class Runner extends Thread {
    private static final long RETRY_NANOS = 50_000_000;
    private static final int LIMIT_MILLIS =
            (int) Math.min(Math.max(Long.getLong("kjvm.handlerMillis", 5000), 1), Integer.MAX_VALUE);

    private static final Consumer<Runnable> RUN = new Consumer<>() {
        @Override
        public void accept(Runnable handler) {
            handler.run();
        }
    };

    /**
     * The attachment whose handler is running. Another thread reads this only while the call is
     * overdue.
     */
    private Attached running;

    /**
     * Guards the next two fields, so that a late call is reported only once: when it stalls, or
     * else when it ends.
     */
    private final Object report = new Object();
    private boolean reported;
    private volatile int timeouts;

    private boolean serving;
    private boolean lingering;

    /**
     * Makes one.
     *
     * @param name the thread's
     */
    protected Runner(String name) {
        super(name);
        setDaemon(true);
    }

    /** Starts the thread. */
    public final void begin() {
        prepare(LIMIT_MILLIS);
        StallReporter.startOnce();
        start();
    }

    @Override
    public final void run() {
        // A handler could call this method through Thread.currentThread().
        if (currentThread() != this || serving) {
            throw new IllegalStateException("this thread is running already");
        }
        serving = true;
        // Load and link these methods now, while there is still memory.
        LockSupport.parkNanos(0);
        FullHeap.prepare();
        endCall();
        for (;;) {
            try {
                serve();
                break;
            } catch (OutOfMemoryError e) {
                // call() catches a handler's errors, so this one is from the API's own code. Try
                // again later.
                FullHeap.serviceFailed();
                rest();
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
        rest();
    }

    /** The thread's life. It is called again if it runs out of memory. */
    protected abstract void serve();

    /**
     * Calls a handler. A failure is counted and logged.
     *
     * @param owner its attachment
     * @param handler what to call
     */
    protected final void call(Attached owner, Runnable handler) {
        call(owner, RUN, handler);
    }

    /**
     * Calls a handler with an argument, likewise.
     *
     * @param <T> the argument's type
     * @param owner its attachment
     * @param handler what to call
     * @param argument for it
     */
    protected final <T> void call(Attached owner, Consumer<? super T> handler, T argument) {
        Throwable failure = null;
        boolean late;

        running = owner;
        try {
            if (OneAtATime.isEnabled()) {
                // Time spent waiting for the lock does not count against this handler's limit.
                synchronized (OneAtATime.lock()) {
                    beginCall(LIMIT_MILLIS);
                    handler.accept(argument);
                }
            } else {
                beginCall(LIMIT_MILLIS);
                handler.accept(argument);
            }
            late = endCall();
        } catch (Throwable e) {
            // An overdue thread can get its Error at any jump. So end the call first, before any
            // branch.
            late = endCall();
            failure = e;
        }
        if (late) {
            endLateCall(failure);
        } else if (failure != null) {
            owner.failed(failure);
        }
        running = null;
    }

    private void endLateCall(Throwable failure) {
        // The handler may have caught the watchdog's InterruptedException and set the interrupt
        // flag again. Clear it.
        interrupted();
        synchronized (report) {
            if (reported) {
                reported = false;
                return;
            }
            timeouts++;
        }
        running.failed(describeTimeout(failure));
    }

    /** Runs on the thread of {@link StallReporter}. */
    final void reportStall() {
        Attached owner;

        // The handler may return and close the last hook meanwhile. Keep the VM alive until the
        // report is written.
        addKeepers(1);
        try {
            Throwable timeout = describeTimeout(null);

            synchronized (report) {
                if (reported || !isStuck()) {
                    return;
                }
                reported = true;
                timeouts++;
                owner = running;
                stalled();
            }
            owner.failed(timeout);
        } finally {
            addKeepers(-1);
        }
    }

    /**
     * Returns an exception whose stack trace shows where the call was stopped or, if {@code stop}
     * is null, where this thread is now.
     */
    private Throwable describeTimeout(Throwable stop) {
        try {
            Throwable timeout = new TimeoutException("it has not returned for " + LIMIT_MILLIS
                    + " ms on the thread \"" + getName() + "\"");

            timeout.setStackTrace(stop != null ? stop.getStackTrace() : getStackTrace());
            return timeout;
        } catch (Throwable undescribable) {
            // The heap may be full, or the methods of the handler's own exception throw.
            return undescribable;
        }
    }

    /** Says that the work of a round of calls is done. */
    protected final void rest() {
        if (lingering) {
            lingering = false;
            addKeepers(-1);
        }
    }

    /** {@return whether a handler has been running for too long} */
    public final boolean isStuck() {
        return isOverdue(this);
    }

    /** {@return how many calls have run for too long} */
    protected final int timeouts() {
        return timeouts;
    }

    /** Runs on another thread if a call goes on although it was stopped. */
    protected void stalled() {
    }

    /**
     * Keeps the VM alive until this thread next calls {@link #rest}, so that a handler which closes
     * the last hook can finish.
     */
    static void linger() {
        if (currentThread() instanceof Runner runner && !runner.lingering) {
            runner.lingering = true;
            addKeepers(1);
        }
    }

    static native void addKeepers(int change);

    /** Gives the VM its watchdog. */
    private static native void prepare(int limitMillis);

    private static native void beginCall(int limitMillis);

    /** Returns whether the call had passed its limit. */
    private static native boolean endCall();

    private static native boolean isOverdue(Thread runner);
}
