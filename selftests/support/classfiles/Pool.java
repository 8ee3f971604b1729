// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/**
 * A constant pool. A constant is written KIND:VALUE, as in {@code int:1}, {@code class:T},
 * {@code field:T.own:I}, {@code nat:name:I} or {@code handle:6:method:T.m:()V}. {@code raw:HEX}
 * is a tag and what follows it, and {@code index:N} is whatever has that index.
 */
final class Pool {
    private static final String BOOTSTRAP = "handle:6:method:T.bootstrap:()V";

    private final Map<String, Integer> indexes = new HashMap<>();
    private final Bytes entries = new Bytes();
    private int next = 1;
    private boolean needsBootstrap;

    int utf8(String text) {
        return index("utf8:" + text);
    }

    /** Takes the constant to be of the given kind, unless it names one itself. */
    int index(String usualKind, String constant) {
        int colon = constant.indexOf(':');
        boolean hasKind = colon > 0 && constant.lastIndexOf('.', colon) < 0;
        return index(hasKind ? constant : usualKind + ":" + constant);
    }

    int index(String constant) {
        String[] parts = constant.split(":", 2);
        if (parts[0].equals("index")) {
            return Integer.parseInt(parts[1]);
        }
        if (!indexes.containsKey(constant)) {
            entries.add(encode(parts[0], parts[1]));
            indexes.put(constant, next);
            next += parts[0].equals("long") || parts[0].equals("double") ? 2 : 1;
        }
        return indexes.get(constant);
    }

    private Bytes encode(String kind, String value) {
        Bytes out = new Bytes();
        String[] pair = value.split(":", 2);
        return switch (kind) {
            case "raw" -> out.hex(value);
            case "utf8" -> text(value);
            case "int" -> out.u1(3).u4(Integer.parseInt(value));
            case "float" -> out.u1(4).u4(Integer.parseInt(value));
            case "long" -> out.u1(5).u4(0).u4(Integer.parseInt(value));
            case "double" -> out.u1(6).u4(0).u4(Integer.parseInt(value));
            case "class", "twin" -> out.u1(7).u2(utf8(value));
            case "string" -> out.u1(8).u2(utf8(value));
            case "field" -> member(9, value);
            case "method" -> member(10, value);
            case "imethod" -> member(11, value);
            case "nat" -> out.u1(12).u2(utf8(pair[0])).u2(utf8(pair[1]));
            case "handle" -> out.u1(15).u1(Integer.parseInt(pair[0])).u2(index(pair[1]));
            case "type" -> out.u1(16).u2(utf8(value));
            case "condy", "indy" -> {
                needsBootstrap = true;
                yield out.u1(kind.equals("condy") ? 17 : 18).u2(0).u2(index("nat:" + value));
            }
            default -> throw new IllegalArgumentException(kind);
        };
    }

    private static Bytes text(String value) {
        byte[] text = value.getBytes(StandardCharsets.UTF_8);
        Bytes out = new Bytes().u1(1).u2(text.length);
        out.writeBytes(text);
        return out;
    }

    private Bytes member(int tag, String value) {
        String[] parts = value.split("\\.", 2);
        return new Bytes().u1(tag).u2(index("class:" + parts[0])).u2(index("nat:" + parts[1]));
    }

    /** Reads hex bytes, constants and nested attributes, up to a "}" or the end. */
    Bytes data(Iterator<String> words) {
        Bytes out = new Bytes();
        while (words.hasNext()) {
            String word = words.next();
            if (word.equals("}")) {
                break;
            } else if (word.equals("{")) {
                out.add(attribute(words.next(), data(words)));
            } else if (word.contains(":")) {
                out.u2(index(word));
            } else {
                out.hex(word);
            }
        }
        return out;
    }

    Bytes attribute(String name, Bytes body) {
        return new Bytes().u2(utf8(name)).u4(body.size()).add(body);
    }

    /** Reads attributes, each written "{ NAME DATA... }", to the end. */
    Table attributes(Iterator<String> words, Table table) {
        while (words.hasNext()) {
            words.next();
            table.row().add(attribute(words.next(), data(words)));
        }
        return table;
    }

    void addBootstrapMethods(Table attributes) {
        if (needsBootstrap) {
            Bytes body = new Bytes().u2(1).u2(index(BOOTSTRAP)).u2(0);
            attributes.row().add(attribute("BootstrapMethods", body));
        }
    }

    Bytes bytes() {
        return new Bytes().u2(next).add(entries);
    }
}
