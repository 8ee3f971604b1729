// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.time.Duration;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.locks.LockSupport;
import kjvm.internal.Attached;
import kjvm.internal.Runner;

/**
 * Runs handlers after a delay, or periodically.
 *
 * <pre>{@code
 * Timers.every(Duration.ofSeconds(1), () -> System.out.println(packets.sumThenReset()));
 * }</pre>
 *
 * <p>One thread runs all of a VM's timers, one at a time, so a slow handler delays the others. A
 * handler that runs for more than five seconds ({@code -Dkjvm.handlerMillis}) is stopped, so start
 * a thread for longer work. If a handler is stopped or throws, the failure is counted and logged,
 * and a periodic timer goes on. Timers need no grant.
 */
public final class Timers {
    /** Longer delays are cut to this, so that subtracting two deadlines cannot overflow. */
    private static final Duration LONGEST = Duration.ofDays(100 * 365);

    /** Its monitor guards the queue, the timers' deadlines and {@link #thread}. */
    private static final PriorityQueue<Timer> QUEUE = new PriorityQueue<>();
    private static TimerThread thread;

    private Timers() {
    }

    /**
     * Runs a handler once.
     *
     * @param delay from now; if it is not positive, as soon as possible
     * @param handler what to run
     * @return the timer, which closes itself after the handler has run
     */
    public static Attachment after(Duration delay, Runnable handler) {
        return start("after ", nanosOf(delay), false, handler);
    }

    /**
     * Runs a handler at a fixed rate. If the timer falls behind, it skips the runs that it has
     * missed. They count as {@linkplain Attachment#lost lost}.
     *
     * @param period until the first run, and between runs
     * @param handler what to run
     * @return the timer
     * @throws IllegalArgumentException if the period is not positive
     */
    public static Attachment every(Duration period, Runnable handler) {
        if (nanosOf(period) == 0) {
            throw new IllegalArgumentException("a timer's period must be positive, not " + period);
        }
        return start("every ", nanosOf(period), true, handler);
    }

    private static long nanosOf(Duration time) {
        return time.isNegative() ? 0 : (time.compareTo(LONGEST) > 0 ? LONGEST : time).toNanos();
    }

    private static String describe(long nanos) {
        if (nanos % 1_000_000_000 == 0) {
            return nanos / 1_000_000_000 + " s";
        }
        return nanos % 1_000_000 == 0 ? nanos / 1_000_000 + " ms" : nanos + " ns";
    }

    private static Attachment start(String when, long nanos, boolean periodic, Runnable handler) {
        String name = when + describe(nanos);

        Objects.requireNonNull(handler, "handler");
        synchronized (QUEUE) {
            if (thread == null) {
                TimerThread first = new TimerThread();

                first.begin();
                thread = first;
            }
            // Wake the thread before adding the timer, because unpark() can run out of memory. The
            // thread cannot look at the queue until this lock is released.
            LockSupport.unpark(thread);

            Timer timer = new Timer(name, periodic ? nanos : 0, handler);

            timer.deadline = System.nanoTime() + nanos;
            try {
                QUEUE.add(timer);
            } catch (OutOfMemoryError e) {
                timer.close();
                throw e;
            }
            return timer;
        }
    }

    private static final class Timer extends Attached implements Comparable<Timer> {
        final long period;
        final Runnable handler;
        long deadline;

        Timer(String name, long period, Runnable handler) {
            super(attach(name), "timer", name);
            this.period = period;
            this.handler = handler;
        }

        @Override
        public int compareTo(Timer other) {
            return deadline == other.deadline ? id() - other.id()
                    : Long.signum(deadline - other.deadline);
        }

        @Override
        protected void closed() {
            synchronized (QUEUE) {
                QUEUE.remove(this);
            }
        }
    }

    private static final class TimerThread extends Runner {
        TimerThread() {
            super("Timers");
        }

        @Override
        protected void serve() {
            for (;;) {
                Timer timer = awaitNext();

                if (timer.isAttached()) {
                    fire(timer);
                }
            }
        }

        private Timer awaitNext() {
            for (;;) {
                long wait = Long.MAX_VALUE;

                synchronized (QUEUE) {
                    Timer timer = QUEUE.peek();

                    if (timer != null) {
                        wait = timer.deadline - System.nanoTime();
                    }
                    if (wait <= 0) {
                        QUEUE.remove();
                        requeue(timer, -wait);
                        return timer;
                    }
                }
                Thread.interrupted();
                LockSupport.parkNanos(wait);
            }
        }

        /** The timer has just been removed from the queue, so adding it again needs no memory. */
        private void requeue(Timer timer, long lateness) {
            if (timer.period != 0) {
                long missed = lateness / timer.period;

                timer.missed(missed);
                timer.deadline += (missed + 1) * timer.period;
                QUEUE.add(timer);
            }
        }

        private void fire(Timer timer) {
            long start = System.nanoTime();

            call(timer, timer.handler);
            timer.called(1, System.nanoTime() - start);
            if (timer.period == 0) {
                timer.close();
            }
            rest();
        }
    }

    private static native int attach(String name);
}
