// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import kjvm.internal.Carried;

/** An attached handler. The kernel and the carriers know it by its slot. */
final class Filter extends Carried {
    private static final int SLOTS = 1024;

    /** As in enum kjvm_notice. */
    private static final int ORPHANED = 4;

    /**
     * A slot is filled before the filter is attached, and stays filled while packets can still come
     * for it.
     */
    static final PacketHandler[] HANDLERS = new PacketHandler[SLOTS];

    /** Its monitor guards changes to both arrays. */
    private static final Carried[] FILTERS = new Carried[SLOTS];

    static {
        setSlots(new Table());
    }

    private final Verdict onFailure;
    private final int queueLimit;
    private final int timeLimitMillis;
    private final boolean isAtLink;

    private Filter(int id, String name, int slot, Settings settings) {
        super(id, settings.kind(), name, slot);
        onFailure = settings.onFailure;
        queueLimit = settings.queueLimit;
        timeLimitMillis = settings.timeLimitMillis;
        isAtLink = settings.hook >= Settings.XDP;
    }

    static Carried attach(Settings settings, PacketHandler handler) {
        String name = settings.name();

        synchronized (FILTERS) {
            prepare();
            Carrier.startFirst();
            int slot = freeSlot();

            HANDLERS[slot] = handler;
            int id = attach(name, slot, settings.hook, settings.version,
                    settings.priority, settings.onFailure.ordinal(), settings.queueLimit,
                    settings.timeLimitMillis, settings.tracksConnections, settings.interfaceName,
                    settings.seesAllFrames, settings.outlastsPauses);
            FILTERS[slot] = new Filter(id, name, slot, settings);
            return FILTERS[slot];
        }
    }

    private static int freeSlot() {
        for (int slot = 0; slot < SLOTS; slot++) {
            if (!isTaken(slot)) {
                return slot;
            }
        }
        throw new IllegalStateException("too many filters: a VM may have " + SLOTS + " at once");
    }

    private static Carried in(int slot) {
        synchronized (FILTERS) {
            return FILTERS[slot];
        }
    }

    private static final class Table implements Slots {
        @Override
        public Carried attach(Other handler) {
            synchronized (FILTERS) {
                handler.prepare();
                Carrier.startFirst();
                int slot = freeSlot();

                HANDLERS[slot] = call -> handler.allows(call) ? Verdict.ACCEPT : Verdict.DROP;
                FILTERS[slot] = handler.attach(slot);
                return FILTERS[slot];
            }
        }

        @Override
        public void vacate(int slot) {
            synchronized (FILTERS) {
                if (!isTaken(slot)) {
                    HANDLERS[slot] = null;
                    FILTERS[slot] = null;
                }
            }
        }
    }

    /** Turns on an optional part of netfilter, in the namespace of the filter in a slot. */
    static void start(int slot, int service) {
        Carried filter = in(slot);

        startService(filter == null ? 0 : filter.id(), service);
    }

    /** Logs a failure that the kernel has counted. */
    static void log(int slot, Throwable failure) {
        Carried filter = in(slot);

        if (filter != null) {
            filter.log(failure);
        }
    }

    /**
     * Logs what the kernel did to packets without calling Java, such as dropping them from a full
     * queue.
     */
    static void logAllNotices() {
        for (int slot = 0; slot < SLOTS; slot++) {
            Carried filter = in(slot);

            if (filter != null) {
                filter.logNotices();
            }
        }
    }

    @Override
    public void logNotices() {
        int notices = takeNotices(id());

        if ((notices & OVERFLOW) != 0) {
            logFailures("had no room for packets (queueLimit is " + queueLimit + ")");
        }
        if ((notices & TIMEOUT) != 0) {
            logFailures("was too slow for packets (timeLimit is " + timeLimitMillis + " ms)");
        }
        if ((notices & ORPHANED) != 0) {
            try {
                System.err.println(this + " is detached: its "
                        + (isAtLink ? "interface" : "network namespace") + " has gone");
            } finally {
                close();
            }
        }
    }

    private void logFailures(String what) {
        System.err.println(this + " " + what + ", which got the verdict " + onFailure + "; so far "
                + lost() + " lost and " + failures() + " failed");
    }

    /** Checks the grant, and gives the VM its pool of carriers. */
    private static native void prepare();

    private static native int attach(String name, int slot, int hook, int version, int priority,
            int onFailure, int queueLimit, int timeLimitMillis, boolean tracksConnections,
            String interfaceName, boolean seesAllFrames, boolean outlastsPauses);

    private static native void startService(int id, int service);

    private static native boolean isTaken(int slot);

    private static native int takeNotices(int id);
}
