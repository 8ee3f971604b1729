// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kjvm.Attachment;
import kjvm.OneAtATime;
import kjvm.Script;
import kjvm.internal.Questions.Refusal;

/** The commands of {@link Script#onCommand}. */
public final class Commands {
    private static final boolean IN_KERNEL = Commands.class.getClassLoader() == null;
    private static final int LONGEST_NAME = 63;

    /** Guarded by its own monitor. */
    private static final Map<String, Command> BY_NAME = new TreeMap<>();

    private static final class Command extends Attached {
        /** One of the two is null. */
        final Script.Command plain;
        final Script.CommandWithInput withInput;

        Command(String name, Script.Command plain, Script.CommandWithInput withInput) {
            super(IN_KERNEL ? attach(name) : NO_HOOK, "command", name);
            this.plain = plain;
            this.withInput = withInput;
        }

        @Override
        protected void closed() {
            synchronized (BY_NAME) {
                BY_NAME.remove(name(), this);
            }
        }

        String run(List<String> words, String input) throws Exception {
            if (!OneAtATime.isEnabled()) {
                return plain != null ? plain.run(words) : withInput.run(words, input);
            }
            synchronized (OneAtATime.lock()) {
                return plain != null ? plain.run(words) : withInput.run(words, input);
            }
        }
    }

    private Commands() {
    }

    /**
     * Adds a command.
     *
     * @param name its name
     * @param plain its handler, if it takes no input; otherwise null
     * @param withInput its handler, if it takes input; otherwise null
     * @return the command
     */
    public static Attachment add(String name, Script.Command plain,
            Script.CommandWithInput withInput) {
        checkName(name);
        synchronized (BY_NAME) {
            if (BY_NAME.containsKey(name)) {
                throw new IllegalArgumentException("there is already a command '" + name + "'");
            }
            Command command = new Command(name, plain, withInput);

            try {
                BY_NAME.put(name, command);
            } catch (OutOfMemoryError e) {
                command.close();
                throw e;
            }
            return command;
        }
    }

    private static void checkName(String name) {
        boolean isValid = !name.isEmpty() && name.length() <= LONGEST_NAME && name.charAt(0) != '-';

        for (int i = 0; isValid && i < name.length(); i++) {
            isValid = name.charAt(i) > ' ' && name.charAt(i) <= '~';
        }
        if (!isValid) {
            throw new IllegalArgumentException("'" + name + "' cannot name a command: use 1 to "
                    + LONGEST_NAME + " ASCII characters, with no space and no '-' in front");
        }
    }

    private static List<String> names() {
        synchronized (BY_NAME) {
            return new ArrayList<>(BY_NAME.keySet());
        }
    }

    /** Returns the names, each followed by a NUL. */
    static String list() {
        List<String> names = names();

        names.add("");
        return String.join("\0", names);
    }

    private static Command find(String name) throws Refusal {
        synchronized (BY_NAME) {
            Command command = BY_NAME.get(name);

            if (command != null) {
                return command;
            }
        }
        String known = String.join(", ", names());

        throw new Refusal(Questions.UNKNOWN, "the script has no command '" + name + "'; "
                + (known.isEmpty() ? "it has none, and Script.onCommand() adds one"
                        : "it has: " + known));
    }

    /** Runs the command that the first word names. */
    static byte[] call(List<String> words, boolean hasInput) throws Exception {
        Command command = find(words.isEmpty() ? "" : words.get(0));

        if (command.withInput != null && !hasInput) {
            throw new Refusal(Questions.NEEDS_INPUT,
                    "the command '" + command.name() + "' needs input");
        }
        long start = System.nanoTime();

        try {
            String reply = command.run(words.subList(1, words.size()), command.withInput == null
                    ? null : new String(Questions.input(), StandardCharsets.UTF_8));

            if (reply == null) {
                return new byte[0];
            }
            // Check before encoding, since the heap may have no room for a second copy.
            Questions.checkSize(reply.length());
            return Questions.encode(reply);
        } catch (Throwable failure) {
            // If the caller has gone, the log is the only place where the failure can be seen.
            if (Questions.isAbandoned()) {
                command.log(failure);
            }
            command.countFailure();
            throw failure;
        } finally {
            command.called(1, System.nanoTime() - start);
        }
    }

    private static native int attach(String name);
}
