// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import kjvm.net.Address;

/** One test of a value against a constant: a {@code struct kjvm_condition}. */
final class Condition {
    private static final int TEXT_LONGS = Value.STRING_SIZE / Long.BYTES;
    static final int LONGS = Value.LONGS + 5 + TEXT_LONGS;

    // The results of a comparison. A text that differs counts as greater.
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;

    private final Value value;
    private int accepted;
    private long mask = -1;
    private long number;
    private boolean isPattern;
    private byte[] text = {};

    private Condition(Value value) {
        this.value = value;
    }

    /** Returns the alternatives that "||" separates. All conditions of one of them must hold. */
    static List<List<Condition>> compile(Source source, String text) {
        List<List<Condition>> alternatives = new ArrayList<>();
        Scanner in = new Scanner(text);

        do {
            List<Condition> all = new ArrayList<>();

            do {
                Condition condition = new Condition(Expression.compile(source, in));

                condition.parseTest(in);
                all.add(condition);
            } while (in.take("&&"));
            alternatives.add(all);
        } while (in.take("||"));
        in.expectEnd();
        return alternatives;
    }

    private void parseTest(Scanner in) {
        if (value.isNumber() && value.form != Value.Form.PLACE) {
            parseNumberTest(in);
        } else if (value.isText()) {
            isPattern = in.isAt("~") || in.isAt("!~");
            accepted = in.take("==") || in.take("~") ? EQUAL
                    : in.take("!=") || in.take("!~") ? GREATER : 0;
            if (accepted == 0) {
                throw in.expected("==, !=, ~ or !~");
            }
            setText(in.quoted().getBytes(StandardCharsets.UTF_8));
        } else if (value.form == Value.Form.BYTES && (value.size == 4 || value.size == 16)) {
            accepted = in.take("==") ? EQUAL : in.take("!=") ? GREATER : 0;
            if (accepted == 0) {
                throw in.expected("== or !=");
            }
            setText(Address.of(in.quoted()).bytes());
        } else {
            throw new IllegalArgumentException("a probe cannot test '" + value.text
                    + "'; it tests numbers, texts and plain IP addresses");
        }
    }

    /** As in C, a number alone holds if it is not 0. */
    private void parseNumberTest(Scanner in) {
        if (!in.isAt("&&") && in.take("&")) {
            mask = in.number();
        }
        accepted = in.take("==") ? EQUAL : in.take("!=") ? LESS | GREATER
                : in.take("<=") ? LESS | EQUAL : in.take(">=") ? GREATER | EQUAL
                : in.take("<") ? LESS : in.take(">") ? GREATER : 0;
        if (accepted == 0) {
            accepted = LESS | GREATER;
        } else if (value.type.kind == Type.Kind.ENUM && in.isAtWord()) {
            String name = in.word();
            Long constant = value.type.constants().get(name);

            if (constant == null) {
                throw new IllegalArgumentException(value.type.name + " has no constant '" + name
                        + "', only " + value.type.constants().keySet());
            }
            number = constant;
        } else {
            number = in.number();
        }
    }

    private void setText(byte[] bytes) {
        if (bytes.length >= Value.STRING_SIZE) {
            throw new IllegalArgumentException("a text to compare with has at most "
                    + (Value.STRING_SIZE - 1) + " bytes, not " + bytes.length);
        }
        text = bytes;
        number = bytes.length;
    }

    void encode(long[] words, int at, boolean isLast) {
        long[] rest = {isLast ? 1 : 0, accepted, mask, number, isPattern ? 1 : 0};

        value.encode(words, at, 0, true);
        System.arraycopy(rest, 0, words, at + Value.LONGS, rest.length);
        Words.put(words, at + Value.LONGS + rest.length, text, text.length);
    }
}
