// SPDX-License-Identifier: GPL-2.0
package kjvm.internal.shell;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Turns what a snippet has returned or thrown into a reply. This may run the user's code. */
final class Outcomes {
    /** JShell compiles a method that uses something undeclared into one that throws this. */
    private static final String UNRESOLVED = "jdk.jshell.spi.SPIResolutionException";

    private Outcomes() {
    }

    static Message returned(Object value) {
        return Message.of(Message.Kind.VALUE, show(value));
    }

    static Message thrown(Throwable first) throws ReflectiveOperationException {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<String> words = new ArrayList<>();

        for (Throwable next = first; next != null && seen.add(next); next = next.getCause()) {
            Class<?> type = next.getClass();
            StackTraceElement[] frames = next.getStackTrace();
            Object unresolved = type.getName().equals(UNRESOLVED)
                    ? type.getMethod("id").invoke(next) : null;

            Collections.addAll(words, type.getName(), next.getMessage(),
                    unresolved == null ? null : unresolved.toString(),
                    Integer.toString(frames.length));
            for (StackTraceElement frame : frames) {
                Collections.addAll(words, frame.getClassName(), frame.getMethodName(),
                        frame.getFileName(), Integer.toString(frame.getLineNumber()));
            }
        }
        return new Message(Message.Kind.THROWN, words);
    }

    /** Writes a value as JShell does on its own VMs. */
    private static String show(Object value) {
        if (value instanceof String text) {
            return quoted(text, '"');
        }
        if (value instanceof Character character) {
            return quoted(character.toString(), '\'');
        }
        if (value == null || !value.getClass().isArray()) {
            return String.valueOf(String.valueOf(value));
        }
        String type = value.getClass().getTypeName();
        int length = Array.getLength(value);
        int brackets = type.indexOf('[');
        StringJoiner elements = new StringJoiner(", ",
                type.substring(type.lastIndexOf('.') + 1, brackets + 1) + length
                        + type.substring(brackets + 1) + " { ", " }");

        for (int i = 0; i < length; i++) {
            elements.add(show(Array.get(value, i)));
        }
        return elements.toString();
    }

    private static String quoted(String text, char quote) {
        StringBuilder literal = new StringBuilder().append(quote);

        for (char character : text.toCharArray()) {
            int named = "\b\t\n\f\r".indexOf(character);

            if (character == quote || character == '\\') {
                literal.append('\\').append(character);
            } else if (named >= 0) {
                literal.append('\\').append("btnfr".charAt(named));
            } else if (Character.isISOControl(character)) {
                literal.append(String.format("\\%03o", (int) character));
            } else {
                literal.append(character);
            }
        }
        return literal.append(quote).toString();
    }
}
