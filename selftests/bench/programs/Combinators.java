// SPDX-License-Identifier: GPL-2.0

import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Closures: a calculator made of parser combinators, which capture as they parse. */
public final class Combinators extends Workload {
    record Parsed<T>(T value, int end) { }

    interface Parser<T> {
        /** Returns null if the text does not match at that position. */
        Parsed<T> parse(String text, int position);

        default <U> Parser<U> then(Function<T, Parser<U>> next) {
            return (text, position) -> {
                Parsed<T> first = parse(text, position);
                return first == null ? null : next.apply(first.value()).parse(text, first.end());
            };
        }

        default <U> Parser<U> map(Function<T, U> function) {
            return then(value -> yielding(function.apply(value)));
        }

        default Parser<T> or(Parser<T> other) {
            return (text, position) -> {
                Parsed<T> first = parse(text, position);
                return first != null ? first : other.parse(text, position);
            };
        }

        default <U> Parser<U> fold(U sum, BiFunction<U, T, U> add) {
            return then(value -> fold(add.apply(sum, value), add)).or(yielding(sum));
        }
    }

    private static <T> Parser<T> yielding(T value) {
        return (text, position) -> new Parsed<>(value, position);
    }

    private static <T> Parser<T> later(Supplier<Parser<T>> parser) {
        return (text, position) -> parser.get().parse(text, position);
    }

    private static Parser<Character> character(IntPredicate wanted) {
        return (text, position) -> position < text.length() && wanted.test(text.charAt(position))
                ? new Parsed<>(text.charAt(position), position + 1) : null;
    }

    private static Parser<BinaryOperator<Integer>> operator(char sign, BinaryOperator<Integer> f) {
        return character(c -> c == sign).map(c -> f);
    }

    private static Parser<Integer> chain(Parser<Integer> term,
            Parser<BinaryOperator<Integer>> operator) {
        Parser<Function<Integer, Integer>> step =
                operator.then(f -> term.map(right -> left -> f.apply(left, right)));
        return term.then(first -> step.fold(first, (left, rest) -> rest.apply(left)));
    }

    private final Parser<Integer> digit = character(c -> c >= '0' && c <= '9').map(c -> c - '0');
    private final Parser<Integer> number = digit.then(d -> digit.fold(d, (a, b) -> a * 10 + b));
    private final Parser<Integer> bracketed = character(c -> c == '(')
            .then(open -> later(() -> this.sum))
            .then(value -> character(c -> c == ')').map(close -> value));
    private final Parser<Integer> product =
            chain(number.or(bracketed), operator('*', (a, b) -> a * b));
    private final Parser<Integer> sum =
            chain(product, operator('+', Integer::sum).or(operator('-', (a, b) -> a - b)));

    /** Writes an expression, and returns its value. */
    private int write(StringBuilder text, int depth) {
        if (depth == 0) {
            int value = random(5000);
            text.append(value);
            return value;
        }
        char sign = "+-*".charAt(random(3));
        int left = write(text.append('('), depth - 1);
        int right = write(text.append(sign), depth - 1);
        text.append(')');
        return sign == '+' ? left + right : sign == '-' ? left - right : left * right;
    }

    @Override
    long round() {
        long digest = 0;
        for (int i = 0; i < 24; i++) {
            StringBuilder text = new StringBuilder();
            int value = write(text, 5);
            require(sum.parse(text.toString(), 0).value() == value, "the parser agrees");
            digest = mix(digest, value);
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Combinators().measure(arguments, 461053495);
    }
}
