// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import kjvm.internal.Pending;

/**
 * Carries state from a VM to its successor. The successor gets a copy when it first asks, but the
 * old program keeps changing the original. So the successor asks again at the swap, and again when
 * the old program ends. Each time, it merges the changes into the objects that it has already
 * returned to the new program.
 */
final class Handover {
    // As in enum kjvm_handover_task.
    private static final int ANSWER = 0;
    private static final int UPDATE = 1;
    private static final int LAST_UPDATE = 2;
    private static final int CHECK = 3;

    private static final String NO_MEMORY = "there is not enough memory to hand the state over";

    /**
     * State that the program uses. {@code agreed} is the predecessor's version of it at the last
     * copy or merge, serialized; or null if it had none. {@code merger} gets that version and a
     * later one, and repeats the change.
     */
    private static final class Copy {
        final String key;
        final BiConsumer<Object, Object> merger;
        final ClassLoader loader = Thread.currentThread().getContextClassLoader();
        byte[] agreed;

        Copy(String key, BiConsumer<Object, Object> merger, byte[] agreed) {
            this.key = key;
            this.merger = merger;
            this.agreed = agreed;
        }
    }

    /** Merges changes into an object that the program has been given. */
    private record InPlace(String key, Object value) implements BiConsumer<Object, Object> {
        @Override
        public void accept(Object before, Object after) {
            if (!Merge.into(value, before, after)) {
                System.err.println("kjvm: '" + key + "' has changed since it was copied, but a "
                        + value.getClass().getName() + " cannot be updated in place;"
                        + " Script.keep() it in an AtomicReference");
            }
        }
    }

    private static final Offers OFFERS = new Offers();

    // The class's lock guards these. It is never held while the program's own code runs.
    private static final List<Copy> COPIES = new ArrayList<>();
    private static Map<String, Snapshot.Entry> received;
    private static boolean mayChange = Script.IN_KERNEL && hasPredecessor();
    private static boolean hasThread;

    private Handover() {
    }

    static void offer(String key, Supplier<?> state) {
        OFFERS.put(key, state);
        startThread();
    }

    /** Returns null if there is nothing by that key. */
    static Object receive(String key) {
        Snapshot.Entry entry = received().get(Objects.requireNonNull(key));
        Object value = entry == null ? null : entry.read(key, contextLoader());

        if (value != null) {
            follow(new Copy(key, new InPlace(key, value), entry.bytes()));
        }
        return value;
    }

    /**
     * Checks that a new object can be serialized, and tracks it, because the predecessor may still
     * offer state under the same key.
     */
    static void begin(String key, Object value) {
        try {
            byte[] bytes = Snapshot.serialize(value);

            Snapshot.deserialize(bytes, contextLoader());
            follow(new Copy(key, new InPlace(key, value), bytes));
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException("'" + key + "' cannot be kept: " + e, e);
        }
    }

    /**
     * Gives {@code merger} the predecessor's state as a change from null, and later each further
     * change of it.
     */
    static void follow(String key, BiConsumer<Object, Object> merger) {
        Snapshot.Entry entry;
        Object first;

        // Under one lock, so that no update can come between the reading and the following.
        synchronized (Handover.class) {
            entry = received().get(key);
            first = entry == null ? null : entry.read(key, contextLoader());
            follow(new Copy(key, merger, first == null ? null : entry.bytes()));
        }
        if (first != null) {
            merger.accept(null, first);
        }
    }

    private static ClassLoader contextLoader() {
        return Thread.currentThread().getContextClassLoader();
    }

    private static synchronized void follow(Copy copy) {
        if (mayChange) {
            COPIES.add(copy);
            startThread();
        }
    }

    private static synchronized Map<String, Snapshot.Entry> received() {
        if (received == null) {
            byte[] state = Script.IN_KERNEL ? ask(false) : null;

            received = state == null ? Map.of() : Snapshot.unpack(state);
        }
        return received;
    }

    private static synchronized void startThread() {
        if (!hasThread && Script.IN_KERNEL && serve()) {
            Thread thread = new Thread(null, Handover::takeTasks, "Script Handover", 0, false);

            thread.setDaemon(true);
            thread.start();
            hasThread = true;
        }
    }

    private static void takeTasks() {
        // Allocate both now, because they are needed only when memory has run out.
        byte[] noMemoryState = Snapshot.ofNoMemory();
        String noMemory = NO_MEMORY;

        for (;;) {
            int task = awaitTask();

            try {
                perform(task);
            } catch (Throwable shortage) {
                if (task == ANSWER) {
                    answer(noMemoryState);
                } else {
                    finishTask(task, noMemory);
                }
            }
        }
    }

    private static void perform(int task) throws IOException {
        if (task == ANSWER) {
            Pending.deliver();
            answer(Snapshot.pack(OFFERS.serialize()));
        } else if (task == CHECK) {
            finishTask(task, OFFERS.check());
        } else {
            finishTask(task, update(task == LAST_UPDATE));
        }
    }

    /** Returns what went wrong, or null. */
    private static String update(boolean isLast) {
        try {
            for (Copy copy : askAgain(isLast)) {
                update(copy, received().get(copy.key));
            }
            return null;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            if (isLast) {
                System.err.println("kjvm: the previous program's last changes are lost: " + e);
            }
            return e.toString();
        }
    }

    /**
     * Fetches the predecessor's latest state, and returns the objects to update. If the program has
     * never asked for state, this fetches nothing, and the kernel keeps the last state until the
     * program does ask.
     */
    private static synchronized List<Copy> askAgain(boolean isLast) {
        List<Copy> copies = List.copyOf(COPIES);

        if (isLast) {
            mayChange = false;
            COPIES.clear();
        }
        byte[] state = received == null ? null : ask(true);

        if (state != null) {
            received = Snapshot.unpack(state);
        }
        return copies;
    }

    private static void update(Copy copy, Snapshot.Entry latest) {
        if (latest == null || Arrays.equals(latest.bytes(), copy.agreed)) {
            return;
        }
        Object before = copy.agreed == null ? null
                : new Snapshot.Entry(true, copy.agreed).read(copy.key, copy.loader);
        Object after = latest.read(copy.key, copy.loader);

        OneAtATime.run(() -> copy.merger.accept(before, after));
        copy.agreed = latest.bytes();
    }

    private static native boolean hasPredecessor();

    /** Returns false in a VM that is not resident. */
    private static native boolean serve();

    private static native int awaitTask();

    private static native void answer(byte[] state);

    private static native void finishTask(int task, String problem);

    /** Returns null if there is no predecessor, or it offers nothing. */
    private static native byte[] ask(boolean hasCopy);
}
