// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

/** Reads the words and signs of an expression or a condition, and skips the space between them. */
final class Scanner {
    /** This bounds how deep the parser recurses. */
    private static final int MAX_LENGTH = 1000;

    final String text;
    int at;

    Scanner(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("an expression has at most " + MAX_LENGTH
                    + " characters, not " + text.length());
        }
        this.text = text;
    }

    /** Returns the next character without taking it, or 0 at the end. */
    char peek() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    boolean isAt(String sign) {
        return peek() != 0 && text.startsWith(sign, at);
    }

    boolean take(String sign) {
        boolean found = isAt(sign);

        at += found ? sign.length() : 0;
        return found;
    }

    void expect(String sign) {
        if (!take(sign)) {
            throw expected("'" + sign + "'");
        }
    }

    void expectEnd() {
        peek();
        if (at < text.length()) {
            throw expected("the end");
        }
    }

    boolean isAtWord() {
        return isInWord(peek()) && !isAtNumber();
    }

    boolean isAtNumber() {
        return peek() == '-' || peek() >= '0' && peek() <= '9';
    }

    private static boolean isInWord(char c) {
        return c == '_' || c == '$' || c < 0x80 && Character.isLetterOrDigit(c);
    }

    private String run() {
        int start = at;

        while (at < text.length() && isInWord(text.charAt(at))) {
            at++;
        }
        return text.substring(start, at);
    }

    String word() {
        if (!isAtWord()) {
            throw expected("a name");
        }
        return run();
    }

    /** Reads a number as C writes it: decimal, 0x for hexadecimal, or 0 for octal. */
    long number() {
        boolean negative = take("-");
        int start = at;
        String digits = run();

        try {
            long number = digits.startsWith("0x") ? Long.parseUnsignedLong(digits.substring(2), 16)
                    : Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);

            return negative ? -number : number;
        } catch (NumberFormatException e) {
            at = start;
            throw expected("a number");
        }
    }

    /** Reads a text in single or double quotes, which may contain the other kind. */
    String quoted() {
        char quote = peek();
        int end = quote == '"' || quote == '\'' ? text.indexOf(quote, at + 1) : -1;

        if (end < 0) {
            throw expected("a text in quotes");
        }
        String inner = text.substring(at + 1, end);

        at = end + 1;
        return inner;
    }

    IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("expected " + what + " at column " + (at + 1) + " of \""
                + text + "\"");
    }
}
