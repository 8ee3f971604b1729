// SPDX-License-Identifier: GPL-2.0
package kjvm.internal.shell;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What the two halves of {@code kjvm shell} tell each other: JShell on the host, and {@link Shell}
 * in the VM. The host's messages are the VM's standard input. The VM's are mixed into its standard
 * output, as {@link Frames}, so that they keep their place among what a snippet prints.
 *
 * @param kind what it says
 * @param words its contents, any of which may be null
 */
public record Message(Kind kind, List<String> words) {
    /** The kinds up to {@code STOP} are the host's, and the others the VM's. */
    public enum Kind {
        /** A class's name, and its bytes as Latin-1. This has no reply. */
        LOAD,
        /** The names of a class and of a static method to call. */
        CALL,
        /** The names of a class and of a static field to read. */
        GET,
        /** The answer to {@code READ}: bytes as Latin-1, or none at the end of the input. */
        INPUT,
        /** Asks to end the current {@code CALL} or {@code GET}. */
        STOP,

        /** The running snippet waits for the user's input. */
        READ,
        /** A reply: the result as JShell shows it. The VM also sends one when it has started. */
        VALUE,
        /**
         * A reply. For the exception and then for each cause, it has the class, the message, the
         * number of the unresolved snippet or null, and the number of frames. Each frame follows
         * as its class, method, file and line.
         */
        THROWN,
        /** A reply: the snippet was stopped. */
        STOPPED,
    }

    /**
     * {@return a message without null words}
     *
     * @param kind what it says
     * @param words its contents
     */
    public static Message of(Kind kind, String... words) {
        return new Message(kind, List.of(words));
    }

    /**
     * {@return the next message}
     *
     * @param in has what {@link #toBytes} gave
     * @throws IOException if it ends first, or has something else
     */
    public static Message read(DataInput in) throws IOException {
        int kind = in.readUnsignedByte();
        List<String> words = new ArrayList<>();

        if (kind >= Kind.values().length) {
            throw new IOException("no message is of the kind " + kind);
        }
        for (int count = in.readInt(); count > 0; count--) {
            int length = in.readInt();
            StringBuilder word = new StringBuilder();

            while (word.length() < length) {
                word.append(in.readChar());
            }
            words.add(length < 0 ? null : word.toString());
        }
        return new Message(Kind.values()[kind], words);
    }

    /**
     * {@return this message, as it is sent}
     *
     * @throws IOException never
     */
    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);

        out.writeByte(kind.ordinal());
        out.writeInt(words.size());
        for (String word : words) {
            out.writeInt(word == null ? -1 : word.length());
            out.writeChars(word == null ? "" : word);
        }
        return bytes.toByteArray();
    }
}
