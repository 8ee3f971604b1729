// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kjvm.internal.Commands;

/**
 * Lets a script say that it is ready, take commands, read lines of input, and pass its state on to
 * its next version.
 *
 * <pre>{@code
 * Set<String> blocked = Script.keep("blocked", ConcurrentHashMap::newKeySet);
 * Script.onCommand("block", words -> blocked.addAll(words) ? "blocked" : "nothing new");
 * }</pre>
 *
 * <p>{@code kjvm call ID block example.org} adds to that set, and after
 * {@code kjvm start --replace} the new program still has the set.
 *
 * <p>State is copied by Java serialization, and may take up to 64 MiB. The new program gets a copy
 * when it first asks for any state. Whatever the old program changes after that is merged into the
 * copy twice: just before the new filters see their first packet, and again when the old program
 * has ended. If both programs change a counter, the changes add up. If both change any other value,
 * the new program's value stays. The JDK's collections, the classes of {@code kjvm.util}, addresses
 * and your own records can still be read after you have changed the program. Any other class of
 * yours needs a {@code serialVersionUID}.
 *
 * <p>On an ordinary JVM, a script has no name and inherits no state. Everything else works.
 */
public final class Script {
    static final boolean IN_KERNEL = Script.class.getClassLoader() == null;

    /** What {@code kjvm call} runs. */
    @FunctionalInterface
    public interface Command {
        /**
         * Does what the caller asks.
         *
         * @param words the arguments after the command's name; the list cannot be changed
         * @return the reply, or null for none
         * @throws Exception to fail; the caller gets the stack trace
         */
        String run(List<String> words) throws Exception;
    }

    /** A command that also gets what is piped into {@code kjvm call}. */
    @FunctionalInterface
    public interface CommandWithInput {
        /**
         * Does what the caller asks.
         *
         * @param words the arguments after the command's name; the list cannot be changed
         * @param input all of the caller's input, decoded as UTF-8
         * @return the reply, or null for none
         * @throws Exception to fail; the caller gets the stack trace
         */
        String run(List<String> words, String input) throws Exception;
    }

    private Script() {
    }

    /**
     * Says that this program is ready. {@code kjvm start} then returns, and with {@code --replace}
     * this program takes the old one's place. Returning from {@code main} says the same, so call
     * this only if {@code main} goes on running, once all handlers are attached. A replacement, or
     * a program with {@code --allow net}, fails to start if it does neither.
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
     * Adds a command, which root and the VM's owner can run with {@code kjvm call ID NAME}.
     *
     * <p>Each call has a thread of its own and no time limit, so a command may block, and several
     * may run at once. With {@link OneAtATime}, a command holds the monitor as any callback does. A
     * command runs to its end even if its caller goes away. A reply may have up to 64 MiB.
     *
     * @param name up to 63 ASCII characters, with no space, and no {@code -} in front
     * @param handler turns the arguments into the reply
     * @return the command, which keeps the VM alive until it is closed
     * @throws IllegalArgumentException if the name is not allowed, or is in use
     */
    public static Attachment onCommand(String name, Command handler) {
        return Commands.add(name, Objects.requireNonNull(handler), null);
    }

    /**
     * Adds a command that takes input, as in {@code kjvm call ID load < list.txt}. The handler runs
     * only when all of the input has arrived, which may be up to 64 MiB. In all else it is like
     * {@link #onCommand(String, Command)}.
     *
     * @param name as for a command without input
     * @param handler turns the arguments and the input into the reply
     * @return the command, which keeps the VM alive until it is closed
     * @throws IllegalArgumentException if the name is not allowed, or is in use
     */
    public static Attachment onCommand(String name, CommandWithInput handler) {
        return Commands.add(name, null, Objects.requireNonNull(handler));
    }

    /**
     * Passes each line of {@code System.in} to a handler. The lines come from {@code kjvm send},
     * {@code kjvm attach} or the input of {@code kjvm run}. One thread reads them, as UTF-8, and
     * keeps the VM alive until the input ends. A resident VM's input never ends. If a handler
     * throws, the exception is printed and the next line is handled as usual.
     *
     * @param handler gets each line, without its line break, after any handlers that were added
     *     earlier
     */
    public static void onInput(Consumer<String> handler) {
        Input.addHandler(Objects.requireNonNull(handler));
    }

    /**
     * Returns an object that survives replacements of the script. It is a copy of the previous
     * program's object if there is one, and otherwise a new object. When this program is replaced,
     * the object's contents at that time pass to the next program.
     *
     * @param <T> the object's type. It must be serializable. Unless the script uses
     *     {@link OneAtATime}, it must also be safe to read while handlers change it.
     * @param key the name under which both programs know the state
     * @param initial creates the object, if the previous program has none with that key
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
     * @param key the name under which both programs know the state. This call replaces any earlier
     *     offer with that key.
     * @param state gives a serializable object, such as a record or a {@code byte[]}, or null for
     *     none. It is called several times during each replacement, and by {@code kjvm status}, so
     *     it must change nothing.
     */
    public static void handOver(String key, Supplier<?> state) {
        Handover.offer(Objects.requireNonNull(key), Objects.requireNonNull(state));
    }

    /**
     * Receives state from the program that this one replaces. An immutable object, such as a
     * {@code Long}, stays as it was at this call. Use {@link #keep} for state that goes on
     * changing.
     *
     * @param <T> its type
     * @param key the name under which both programs know the state
     * @param type its class
     * @return a copy of the state; empty if there is no previous program, or if it offers nothing
     *     with that key
     * @throws IllegalStateException if the previous program is paused, fails to give the state or
     *     takes more than 30 seconds, or if this program's classes cannot read the state. Unless
     *     you catch this, the start fails and the previous program goes on.
     * @throws ClassCastException if it is of another type
     */
    public static <T> Optional<T> inherited(String key, Class<T> type) {
        return Optional.ofNullable(type.cast(Handover.receive(key)));
    }

    private static native void ready0();

    private static native String name0();
}
