// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A program's dealings with whoever started it: saying that it is ready, taking orders, and
 * passing its state on to the next version of itself.
 *
 * <pre>{@code
 * Set<String> blocked = Script.keep("blocked", ConcurrentHashMap::newKeySet);
 * Script.onInput(blocked::add);
 * }</pre>
 *
 * <p>{@code kjvm send ID example.org} adds to that set, and after {@code kjvm start --replace} the
 * new program has it still.
 *
 * <p>State travels by Java serialization, at most 64 MiB of it. The new program gets a copy when it
 * first asks for any. What the old one changes after that is merged into the copy at the swap,
 * before the new filters see a packet, and once more when the old program has ended. Counters add
 * up; of any other value that both programs change, the new one's stays. The library's collections,
 * the classes of {@code kjvm.util}, addresses and your own records survive changes to the program.
 * Another class of yours needs a {@code serialVersionUID}.
 *
 * <p>On a stock JVM there is no name and no predecessor, and the rest works.
 */
public final class Script {
    static final boolean IN_KERNEL = Script.class.getClassLoader() == null;

    private Script() {
    }

    /**
     * Lets {@code kjvm start} return, and with {@code --replace} swap this program in. Call it when
     * all handlers are attached and fit for work, if {@code main} goes on running; its return says
     * the same. A replacement, and a program that may filter packets, must do one or the other.
     */
    public static void ready() {
        if (IN_KERNEL) {
            ready0();
        }
    }

    /** {@return the VM's name, as given by {@code --name}} */
    public static Optional<String> name() {
        return Optional.ofNullable(IN_KERNEL ? name0() : null);
    }

    /**
     * Passes each line of {@code System.in} to a handler: those of {@code kjvm send} and
     * {@code kjvm attach}, or what is typed to {@code kjvm run}. Lines are read as UTF-8, on one
     * thread, which keeps the VM alive until the input ends; a resident VM's never does. What a
     * handler throws is printed, and the next line is handled as usual.
     *
     * @param handler gets each line, without its line break, after any handlers that came before
     */
    public static void onInput(Consumer<String> handler) {
        Input.addHandler(Objects.requireNonNull(handler));
    }

    /**
     * Gives an object that outlasts replacements: the previous program's, or else a new one. It is
     * handed on in turn, as it is at that time.
     *
     * @param <T> its type, which must be serializable; and safe to read beside its other users,
     *     unless the script runs {@link OneAtATime}
     * @param key what both programs call it
     * @param initial makes it, if no predecessor has handed over anything by that key
     * @return the object
     * @throws IllegalArgumentException if the new object, or anything in it, is not serializable
     * @throws IllegalStateException as {@link #inherited} does
     */
    @SuppressWarnings("unchecked")
    public static <T> T keep(String key, Supplier<? extends T> initial) {
        Object inherited = Handover.receive(key);
        T value = inherited != null ? (T) inherited : initial.get();

        if (!(value instanceof Serializable)) {
            throw new IllegalArgumentException("'" + key + "' cannot be kept: "
                    + (value == null ? null : value.getClass().getName()) + " is not Serializable");
        }
        if (inherited == null) {
            Handover.begin(key, value);
        }
        Handover.offer(key, () -> value);
        return value;
    }

    /**
     * Offers state to the program that will replace this one.
     *
     * @param key what both programs call it; this takes the place of any earlier offer by that key
     * @param state gives a serializable object, such as a record or a {@code byte[]}, or null for
     *     none. It is called several times for each successor, and by {@code kjvm status}, so it
     *     must change nothing.
     */
    public static void handOver(String key, Supplier<?> state) {
        Handover.offer(Objects.requireNonNull(key), Objects.requireNonNull(state));
    }

    /**
     * Receives state from the program that this one replaces. An immutable object, such as a
     * {@code Long}, stays as it was at this call: {@link #keep} what goes on changing.
     *
     * @param <T> its type
     * @param key what both programs call it
     * @param type its class
     * @return a copy of it; empty if there is no predecessor, or it offers nothing by that key
     * @throws IllegalStateException if the predecessor is paused, fails to give it or takes more
     *     than 30 seconds, or if this program's classes cannot take it. Unless that is caught, the
     *     start fails and the predecessor stays.
     * @throws ClassCastException if it is of another type
     */
    public static <T> Optional<T> inherited(String key, Class<T> type) {
        return Optional.ofNullable(type.cast(Handover.receive(key)));
    }

    private static native void ready0();

    private static native String name0();
}
