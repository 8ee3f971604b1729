// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

/** Logs a call that the watchdog could not stop, since the call's own thread cannot. */
final class StallReporter extends Thread {
    private static boolean started;

    private StallReporter() {
        super("Stall Reporter");
        setDaemon(true);
    }

    static synchronized void startOnce() {
        if (!started) {
            new StallReporter().start();
            started = true;
        }
    }

    @Override
    public void run() {
        for (;;) {
            try {
                // A carrier's stalled call is not handled here: the kernel's pool of carriers
                // reports it.
                if (awaitStall() instanceof Runner runner) {
                    runner.reportStall();
                }
            } catch (OutOfMemoryError e) {
                // If the failure was not counted here, it is counted when the call ends.
            }
        }
    }

    /** Returns a thread whose call is still running at twice its time limit. */
    private static native Thread awaitStall();
}
