// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A piece of a generated program: text with a {@code @} in the place of each child. */
final class Node {
    /** What a node is, with the simplest text of that kind. */
    enum Kind {
        INT("int", "1"), LONG("long", "1L"), FLOAT("float", "1f"), DOUBLE("double", "1d"),
        BOOLEAN("boolean", "true"), BOX("Box", "kept"), SHAPE("Shape", "SHAPES[0]"),
        OBJECT("Object", "((Object) kept)"), STRING("String", "\"\""), STATEMENTS(null, "");

        final String type;
        final String simplest;

        Kind(String type, String simplest) {
            this.type = type;
            this.simplest = simplest;
        }
    }

    final Kind kind;
    String text;
    List<Node> children;

    Node(Kind kind, String text, List<Node> children) {
        this.kind = kind;
        this.text = text;
        this.children = new ArrayList<>(children);
    }

    Node(Kind kind, String text, Node... children) {
        this(kind, text, Arrays.asList(children));
    }

    static Node sequence(List<Node> statements) {
        return new Node(Kind.STATEMENTS, "@".repeat(statements.size()), statements);
    }

    private void write(StringBuilder out) {
        int next = 0;
        for (char c : text.toCharArray()) {
            if (c == '@') {
                children.get(next++).write(out);
            } else {
                out.append(c);
            }
        }
    }

    /** The source text, indented by its braces. */
    String source() {
        StringBuilder flat = new StringBuilder();
        StringBuilder indented = new StringBuilder();
        int depth = 0;
        write(flat);
        for (String line : flat.toString().lines().map(String::strip).toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            indented.append(line.isEmpty() ? "" : "    ".repeat(depth)).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return indented.toString();
    }
}
