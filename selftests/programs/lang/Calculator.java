// SPDX-License-Identifier: GPL-2.0
// Checks a small application: a precedence parser that builds, simplifies and evaluates expression trees.
import java.util.HashMap;
import java.util.Map;

public class Calculator {
    sealed interface Node {}
    record Num(long value) implements Node {}
    record Name(String id) implements Node {}
    record Binary(char op, Node left, Node right) implements Node {}

    final String text;
    int at;

    Calculator(String text) { this.text = text.replace(" ", "") + ";"; }

    Node expression(int minimum) {
        Node left = atom();
        for (int level; (level = "+-*/%".indexOf(text.charAt(at))) >= 0 && Math.min(level / 2, 1) >= minimum; ) {
            left = new Binary(text.charAt(at++), left, expression(Math.min(level / 2, 1) + 1));
        }
        return left;
    }

    Node atom() {
        int start = at;
        char c = text.charAt(at++);
        if (c == '-') return new Binary('-', new Num(0), atom());
        if (c == '(') {
            Node inner = expression(0);
            if (text.charAt(at++) != ')') throw new IllegalArgumentException("unclosed bracket at " + start);
            return inner;
        }
        if (!Character.isLetterOrDigit(c)) throw new IllegalArgumentException("unexpected " + c + " at " + start);
        while (Character.isLetterOrDigit(text.charAt(at))) at++;
        String word = text.substring(start, at);
        return Character.isDigit(c) ? new Num(Long.parseLong(word)) : new Name(word);
    }

    static Node simplify(Node node, Map<String, Node> known) {
        if (node instanceof Name n) return known.getOrDefault(n.id(), n);
        if (!(node instanceof Binary b)) return node;
        Node left = simplify(b.left(), known), right = simplify(b.right(), known);
        if (left instanceof Num x && right instanceof Num y) {
            return new Num(switch (b.op()) {
                case '+' -> Math.addExact(x.value(), y.value());
                case '-' -> x.value() - y.value();
                case '*' -> Math.multiplyExact(x.value(), y.value());
                case '/' -> x.value() / y.value();
                default -> x.value() % y.value();
            });
        }
        return b.op() == '-' && left.equals(right) ? new Num(0) : new Binary(b.op(), left, right);
    }

    public static void main(String[] args) {
        Map<String, Node> known = new HashMap<>();
        String[] script = {"a=1+2*3", "b=(a-10)*-4", "c=100/a/2-b%5", "d=x*(a+b)", "e=d-x*19", "f=3037000500*3037000500",
            "g=a/e", "h=(1+2", "i=4**2", "j=99999999999999999999", "k=d+c"};
        for (String line : script) {
            try {
                Node value = simplify(new Calculator(line.substring(2)).expression(0), known);
                known.put(line.substring(0, 1), value);
                System.out.println(line + " -> " + value);
            } catch (ArithmeticException | NumberFormatException e) {
                System.out.println(line + " -> " + e.getClass().getName());
            } catch (IllegalArgumentException e) {
                System.out.println(line + " -> " + e.getMessage());
            }
        }
        System.out.println(String.format(java.util.Locale.ROOT, "defined %d of %d", known.size(), script.length));
    }
}
