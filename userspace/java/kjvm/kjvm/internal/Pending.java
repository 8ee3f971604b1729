// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.util.Arrays;

/** Events that have been recorded and still wait for their handlers, such as a tracer's. */
public final class Pending {
    /** Replaced as a whole, under the class's lock, so that delivering needs no memory. */
    private static volatile Runnable[] sources = {};

    private Pending() {
    }

    /**
     * Adds a source of such events.
     *
     * @param flush returns when the handlers have seen all that the source has recorded so far
     */
    public static synchronized void register(Runnable flush) {
        Runnable[] more = Arrays.copyOf(sources, sources.length + 1);

        more[sources.length] = flush;
        sources = more;
    }

    /**
     * Waits until the handlers have seen all events up to now. If the caller holds the lock of
     * {@link kjvm.OneAtATime}, that is released meanwhile.
     */
    public static void deliver() {
        for (Runnable flush : sources) {
            flush.run();
        }
    }
}
