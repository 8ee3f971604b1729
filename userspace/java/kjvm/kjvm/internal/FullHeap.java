// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

/**
 * Notices that a resident VM does not recover from running out of memory, and has the kernel end
 * it. Nothing here needs room in the heap. An instance follows one filter, whose lock guards it.
 */
public final class FullHeap {
    private static final int HANDLER_PATIENCE_SECONDS = 5;
    private static final int SERVICE_PATIENCE_SECONDS = 30;
    private static final long SECOND = 1_000_000_000L;
    private static final int FEWEST_FAILURES = 3;

    // These describe the current run of failures.
    private int failures;
    private long firstNanos;
    private long lastNanos;
    private long successesBefore;

    FullHeap() {
    }

    /** Says that a thread of the API has run out of memory, and will try again. */
    public static void serviceFailed() {
        expectRoom(SERVICE_PATIENCE_SECONDS);
    }

    /** Loads this class and links its native method while there is memory for that. */
    public static void prepare() {
        expectRoom(0);
    }

    /** Says that a handler has run out of memory. */
    public static void handlerFailed() {
        expectRoom(HANDLER_PATIENCE_SECONDS);
    }

    /**
     * Kills a resident VM whose filter keeps running out of memory. That can happen although the
     * heap has room: a list may be unable to double its size, or direct buffers or threads may be
     * leaking. Two failures belong to the same run if they are close in time, or if no call
     * succeeded between them.
     */
    void filterFailed(OutOfMemoryError error, long successes) {
        long now = System.nanoTime();

        if (failures == 0 || (now - lastNanos > 2 * SECOND && successes > successesBefore)) {
            failures = 0;
            firstNanos = now;
        }
        lastNanos = now;
        successesBefore = successes;
        if (++failures >= FEWEST_FAILURES && now - firstNanos > HANDLER_PATIENCE_SECONDS * SECOND) {
            giveUp(error);
        }
    }

    /** Kills a resident VM if its heap is still full after this many seconds; 0 does nothing. */
    private static native void expectRoom(int seconds);

    /** Kills a resident VM. */
    private static native void giveUp(OutOfMemoryError error);
}
