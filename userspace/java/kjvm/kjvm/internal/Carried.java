// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

/**
 * An attached handler that decides on events, and that carriers run. The carriers and the table of
 * slots are private to {@code kjvm.net}. Other packages reach them through {@link #attachOther}.
 */
public abstract class Carried extends Attached {
    /** As in enum kjvm_notice: an event found the queue full. */
    protected static final int OVERFLOW = 1;

    /** Likewise: a call took too long. */
    protected static final int TIMEOUT = 2;

    /** A handler whose events are not packets. */
    public interface Other {
        /** Checks the grant, and gives the VM its pool of carriers. */
        void prepare();

        /**
         * Attaches the hook.
         *
         * @param slot by which the carriers know the handler
         * @return the attachment
         */
        Carried attach(int slot);

        /**
         * Runs the handler.
         *
         * @param call the object by which native methods find the event
         * @return whether the event may go ahead
         * @throws Exception if the handler fails
         */
        boolean allows(Object call) throws Exception;
    }

    /** The table of slots. */
    public interface Slots {
        /**
         * Gives a handler a slot, and attaches it.
         *
         * @param handler which
         * @return its attachment
         */
        Carried attach(Other handler);

        /**
         * Forgets a closed handler, unless events can still come for it.
         *
         * @param slot the handler's
         */
        void vacate(int slot);
    }

    /** Set when the class kjvm.net.Filter is initialised. */
    private static volatile Slots slots;

    private final int slot;

    /**
     * Takes over a hook.
     *
     * @param id from {@code kjvm_hook_attach()}
     * @param kind as the hook has it
     * @param name likewise
     * @param slot by which the carriers know it
     */
    protected Carried(int id, String kind, String name, int slot) {
        super(id, kind, name);
        this.slot = slot;
    }

    /**
     * Makes the table of slots known.
     *
     * @param table the one table
     */
    protected static void setSlots(Slots table) {
        slots = table;
    }

    /**
     * Attaches a handler whose events are not packets.
     *
     * @param handler which
     * @return its attachment
     */
    protected static Carried attachOther(Other handler) {
        try {
            Class.forName("kjvm.net.Filter");
        } catch (ClassNotFoundException e) {
            throw new InternalError(e);
        }
        return slots.attach(handler);
    }

    /** Logs what the kernel did to events without calling Java. */
    public abstract void logNotices();

    @Override
    protected final boolean decides() {
        return true;
    }

    @Override
    protected final void closed() {
        slots.vacate(slot);
    }
}
