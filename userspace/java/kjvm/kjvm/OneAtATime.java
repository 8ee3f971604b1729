// SPDX-License-Identifier: GPL-2.0
package kjvm;

import kjvm.internal.Turns;

/**
 * A mode in which only one of a script's callbacks runs at a time, so that they can share a plain
 * {@code HashMap}.
 *
 * <p>By default handlers run on all CPUs at the same time. After {@link #enable}, every packet
 * handler, timer and other callback of the VM runs under one monitor. If another callback has the
 * monitor, a packet has to wait in a queue. So this mode costs little while traffic is light or
 * arrives on one CPU, and much otherwise.
 *
 * <pre>{@code
 * OneAtATime.enable();
 * Map<Address, Integer> seen = new HashMap<>();
 * Netfilter.attach(Hook.LOCAL_IN, packet -> {
 *     seen.merge(packet.source(), 1, Integer::sum);
 *     return Verdict.ACCEPT;
 * });
 * Timers.every(Duration.ofSeconds(10), seen::clear);
 * }</pre>
 */
public final class OneAtATime {
    private static final Object LOCK = new OneAtATime();

    private OneAtATime() {
    }

    /**
     * Turns the mode on; it cannot be turned off again. Call it before attaching the handlers that
     * rely on it.
     */
    public static void enable() {
        Turns.enabled = true;
    }

    /** {@return whether the mode is on} */
    public static boolean isEnabled() {
        return Turns.enabled;
    }

    /** {@return the monitor that callbacks hold in this mode} */
    public static Object lock() {
        return LOCK;
    }

    /**
     * Runs code as if it were a callback. If the mode is on, no other callback runs meanwhile. Use
     * this in {@code main} and in the script's own threads to access the state that they share with
     * callbacks.
     *
     * @param action what to run
     */
    public static void run(Runnable action) {
        if (!Turns.enabled) {
            action.run();
            return;
        }
        synchronized (LOCK) {
            action.run();
        }
    }
}
