// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import kjvm.OneAtATime;
import kjvm.internal.Turns;

/**
 * A thread that runs packet handlers. Between packets it waits in {@link #next}, where a netfilter
 * hook can borrow it. The hook runs {@link #call} in softirq context, while the thread's own task
 * keeps sleeping.
 */
final class Carrier extends Thread {
    private static final int NO_VERDICT = -1;
    private static final int FIRST_CARRIERS = 3;

    // These change under Filter's lock until the steward has started. After that, only the steward
    // changes them.
    private static int started;
    private static boolean hasSteward;

    /** Where the current packet can keep the start of its payload. */
    final byte[] payload = new byte[512];

    private boolean serving;
    private volatile boolean enlisted;

    private Carrier() {
        super(null, null, "Carrier-" + started, 0, false);
        setDaemon(true);
    }

    /**
     * Starts the threads that the first filter needs. If this fails midway, the next call starts
     * the rest.
     */
    static void startFirst() {
        if (hasSteward) {
            return;
        }
        while (started < FIRST_CARRIERS) {
            startOne();
        }
        new Steward().start();
        hasSteward = true;
    }

    private static Carrier startOne() {
        Carrier carrier = new Carrier();

        carrier.start();
        started++;
        return carrier;
    }

    @Override
    public void run() {
        // A handler can reach this method through Thread.currentThread().
        if (currentThread() != this || serving) {
            throw new IllegalStateException("a carrier cannot be run by hand");
        }
        serving = true;
        // The kernel keeps pointers to this thread, so it must never end.
        for (;;) {
            try {
                enlist(KernelPacket.class);
                enlisted = true;
                serve();
            } catch (Throwable shortage) {
                // There was no memory even to handle a failure. The next enlist() gives up the
                // packet, and waits a while.
            }
        }
    }

    private static void serve() {
        for (;;) {
            try {
                for (int verdict = NO_VERDICT;;) {
                    verdict = next(verdict);
                }
            } catch (Throwable failure) {
                Filter.log(giveUp(failure), failure);
            }
        }
    }

    /** The kernel calls this for each packet, in the place of {@link #next}. */
    private static int call(long serial, int slot) throws Exception {
        PacketHandler handler = Filter.HANDLERS[slot];
        Packet packet = new KernelPacket(serial, slot);

        return (Turns.enabled ? takeTurn(handler, packet) : handler.handle(packet)).ordinal();
    }

    private static Verdict takeTurn(PacketHandler handler, Packet packet) throws Exception {
        synchronized (OneAtATime.lock()) {
            return handler.handle(packet);
        }
    }

    /** Does for the kernel what only Java can: starts carriers, and writes to System.err. */
    private static final class Steward extends Thread {
        Steward() {
            super(null, null, "Carrier Steward", 0, false);
            setDaemon(true);
        }

        @Override
        public void run() {
            for (Carrier newest = null;;) {
                try {
                    if (!awaitNeed()) {
                        Filter.logAllNotices();
                    } else if (newest == null || newest.enlisted || !newest.isAlive()) {
                        newest = startOne();
                    }
                } catch (Throwable shortage) {
                    // The kernel asks again after a while, if it still needs a carrier.
                }
            }
        }
    }

    /** Makes the caller a carrier. If it is one already, this gives up its packet and waits. */
    private static native void enlist(Class<KernelPacket> packets);

    /** Gives the verdict on the last packet, waits for another, and returns call()'s result. */
    private static native int next(int verdict) throws Exception;

    /** Gives the last packet its filter's failure verdict, and returns that filter's slot. */
    private static native int giveUp(Throwable failure);

    /** Waits until another carrier is needed (true), or a filter has notices (false). */
    private static native boolean awaitNeed();
}
