// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A type of the kernel's C. It comes from {@link Btf}, or from a declaration such as "struct sock
 * *". What a pointer points to is looked up only when it is needed, so that simple probes need not
 * load the BTF. Two threads may both look it up, which is harmless.
 */
final class Type {
    enum Kind { VOID, INTEGER, ENUM, POINTER, ARRAY, STRUCT, OTHER }

    /** {@code bits} is 0 unless it is a bit field. */
    record Member(Type type, int bitOffset, int bits) {
    }

    static final Type VOID = new Type(Kind.VOID, "void", 0, false);
    static final Type LONG = new Type(Kind.INTEGER, "long", Long.BYTES, true);
    static final Type REGISTER = declared("void *", Long.BYTES, false);

    final Kind kind;
    final String name;
    final int size;
    final boolean signed;

    /** Where it is described, and its ID there once typedefs are skipped; null if declared. */
    private Btf btf;
    private int id;
    private boolean bigEndian;
    private volatile Type target;
    private volatile Map<String, Long> constants;

    private Type(Kind kind, String name, int size, boolean signed) {
        this.kind = kind;
        this.name = name;
        this.size = size;
        this.signed = signed;
        bigEndian = kind == Kind.INTEGER && name.contains("__be");
    }

    /** Makes the type of a tracepoint's field or a system call's parameter. */
    static Type declared(String declaration, int size, boolean signed) {
        Kind kind = Kind.INTEGER;

        if (declaration.indexOf('[') >= 0) {
            kind = Kind.ARRAY;
        } else if (declaration.indexOf('*') >= 0) {
            kind = Kind.POINTER;
        } else if (size > Long.BYTES || Integer.bitCount(size) != 1) {
            kind = Kind.OTHER;
        } else if (declaration.startsWith("enum ")) {
            kind = Kind.ENUM;
        }
        return new Type(kind, declaration, size, signed);
    }

    /** Reads a declaration. {@code btf} is where to look first, or null for the image. */
    static Type parse(String declaration, Btf btf) {
        String text = unqualified(declaration);

        if (text.endsWith("*")) {
            Type pointer = new Type(Kind.POINTER, declaration, Long.BYTES, false);

            pointer.target = btf == null ? null : parse(text.substring(0, text.length() - 1), btf);
            return pointer;
        }
        Type basic = basic(text);

        return basic != null ? basic : lookUp(text, btf == null ? Btf.required() : btf);
    }

    private static String unqualified(String declaration) {
        List<String> words = new ArrayList<>();

        for (String word : declaration.replace("*", " * ").split(" ")) {
            if (!List.of("", "const", "volatile", "__user", "__rcu").contains(word)) {
                words.add(word);
            }
        }
        return String.join(" ", words);
    }

    private static Type basic(String text) {
        boolean unsigned = text.startsWith("u") || text.startsWith("__u") || text.equals("size_t");
        int size = switch (text) {
            case "char", "unsigned char", "signed char", "u8", "s8", "__u8" -> Byte.BYTES;
            case "short", "unsigned short", "u16", "s16", "__u16" -> Short.BYTES;
            case "int", "unsigned int", "unsigned", "u32", "s32", "__u32" -> Integer.BYTES;
            case "long", "unsigned long", "long long", "unsigned long long", "u64", "s64", "__u64",
                    "size_t" -> Long.BYTES;
            default -> 0;
        };

        if (text.equals("void")) {
            return VOID;
        }
        return size == 0 ? null : new Type(Kind.INTEGER, text, size, !unsigned);
    }

    private static Type lookUp(String text, Btf btf) {
        int space = text.indexOf(' ');
        int kinds = switch (text.substring(0, space + 1)) {
            case "struct " -> 1 << Btf.STRUCT;
            case "union " -> 1 << Btf.UNION;
            case "enum " -> 1 << Btf.ENUM | 1 << Btf.ENUM64;
            default -> 1 << Btf.TYPEDEF | 1 << Btf.INT;
        };
        int id = btf.find(kinds, text.substring(space + 1));

        if (id == 0) {
            throw new IllegalArgumentException("the kernel has no type '" + text + "'");
        }
        return of(btf, id);
    }

    static Type of(Btf btf, int id) {
        String name = nameOf(btf, id);
        boolean bigEndian = false;

        for (int at = id; at != 0;) {
            int[] record = btf.record(at);
            int kind = Btf.kind(record);

            if (kind != Btf.TYPEDEF && !isQualifier(kind)) {
                Type type = described(btf, record, name);

                type.btf = btf;
                type.id = at;
                type.bigEndian = bigEndian;
                return type;
            }
            bigEndian |= btf.string(record[Btf.NAME]).startsWith("__be");
            at = record[Btf.SIZE_OR_TYPE];
        }
        return VOID;
    }

    private static boolean isQualifier(int kind) {
        return kind >= Btf.VOLATILE && kind <= Btf.RESTRICT || kind == Btf.TYPE_TAG;
    }

    private static Type described(Btf btf, int[] record, String name) {
        int size = record[Btf.SIZE_OR_TYPE];

        return switch (Btf.kind(record)) {
            case Btf.INT -> new Type(size > Long.BYTES ? Kind.OTHER : Kind.INTEGER, name, size,
                    (record[Btf.REST] >>> 24 & 1) != 0);
            case Btf.ENUM, Btf.ENUM64 -> new Type(Kind.ENUM, name, size, Btf.hasFlag(record));
            case Btf.POINTER -> new Type(Kind.POINTER, name, Long.BYTES, false);
            case Btf.ARRAY -> new Type(Kind.ARRAY, name,
                    of(btf, record[Btf.REST]).size * record[Btf.REST + 2], false);
            case Btf.STRUCT, Btf.UNION -> new Type(Kind.STRUCT, name, size, false);
            case Btf.FORWARD -> {
                int whole = btf.find(1 << Btf.STRUCT | 1 << Btf.UNION,
                        btf.string(record[Btf.NAME]));

                yield whole == 0 ? new Type(Kind.OTHER, name, 0, false) : completed(btf, whole);
            }
            default -> new Type(Kind.OTHER, name, 0, false);
        };
    }

    /** Returns a structure that was only declared at the place where it was met. */
    private static Type completed(Btf btf, int id) {
        Type type = described(btf, btf.record(id), nameOf(btf, id));

        type.target = of(btf, id);
        return type;
    }

    /** Spells a type as C would. */
    static String nameOf(Btf btf, int id) {
        if (id == 0) {
            return "void";
        }
        int[] record = btf.record(id);
        String own = btf.string(record[Btf.NAME]);
        int inner = record[Btf.SIZE_OR_TYPE];

        return switch (Btf.kind(record)) {
            case Btf.POINTER -> {
                String to = nameOf(btf, inner);

                yield to.concat(to.endsWith("*") ? "*" : " *");
            }
            case Btf.ARRAY -> nameOf(btf, record[Btf.REST]) + "[" + record[Btf.REST + 2] + "]";
            case Btf.STRUCT, Btf.FORWARD -> "struct ".concat(own).strip();
            case Btf.UNION -> "union ".concat(own).strip();
            case Btf.ENUM, Btf.ENUM64 -> "enum ".concat(own).strip();
            case Btf.CONST -> {
                String of = nameOf(btf, inner);

                yield of.endsWith("*") ? of.concat("const") : "const ".concat(of);
            }
            case Btf.VOLATILE, Btf.RESTRICT, Btf.TYPE_TAG -> nameOf(btf, inner);
            case Btf.PROTOTYPE -> "function";
            default -> own;
        };
    }

    boolean isNumber() {
        return kind == Kind.INTEGER || kind == Kind.ENUM || kind == Kind.POINTER;
    }

    boolean isBigEndian() {
        return bigEndian;
    }

    /** Whether it is an array of plain {@code char}, or a pointer to one. */
    boolean isText() {
        String text = unqualified(name);

        return text.equals("char *") || text.startsWith("char[");
    }

    boolean isSocketAddress() {
        return name.contains("sockaddr") && name.indexOf('*') == name.lastIndexOf('*');
    }

    /** Whether it is the structure of that name, under whatever typedef. */
    boolean isStruct(String wanted) {
        return kind == Kind.STRUCT && btf.string(btf.record(id)[Btf.NAME]).equals(wanted);
    }

    /** Returns what a pointer points to, or an array's element. */
    Type target() {
        if (target == null && btf != null) {
            target = of(btf, btf.record(id)[kind == Kind.ARRAY ? Btf.REST : Btf.SIZE_OR_TYPE]);
        } else if (target == null) {
            int end = kind == Kind.ARRAY ? name.indexOf('[') : name.lastIndexOf('*');

            target = parse(name.substring(0, end), null);
        }
        return target;
    }

    /** Returns a structure's members, with those of its unnamed members in their place. */
    Map<String, int[]> members() {
        Map<String, int[]> members = new LinkedHashMap<>();

        addMembers(members, target != null ? target.id : id, 0);
        return members;
    }

    /** Each member is its type's ID, its offset in bits, and its width if it is a bit field. */
    private void addMembers(Map<String, int[]> members, int structure, int base) {
        int[] record = btf.record(structure);

        for (int at = Btf.REST; at < record.length; at += 3) {
            int place = record[at + 2];
            int offset = base + (Btf.hasFlag(record) ? place & 0xffffff : place);

            if (record[at] != 0) {
                members.put(btf.string(record[at]),
                        new int[] {record[at + 1], offset, Btf.hasFlag(record) ? place >>> 24 : 0});
            } else {
                Type inner = of(btf, record[at + 1]);

                if (inner.kind == Kind.STRUCT) {
                    addMembers(members, inner.id, offset);
                }
            }
        }
    }

    Member member(String wanted) {
        if (kind != Kind.STRUCT) {
            throw new IllegalArgumentException("'" + name + "' has no fields, so no '" + wanted
                    + "'; a cast gives it a type, as in ((struct sock *)skaddr)->sk_mark");
        }
        Map<String, int[]> members = members();
        int[] found = members.get(wanted);

        if (found == null) {
            throw new IllegalArgumentException(name + " has no field '" + wanted + "', only "
                    + members.keySet());
        }
        return new Member(of(btf, found[0]), found[1], found[2]);
    }

    /** Returns an enum's constants. It is empty if the kernel does not describe them. */
    Map<String, Long> constants() {
        if (constants == null) {
            Btf from = btf != null ? btf : Btf.ofImage();
            int described = btf != null || from == null ? id
                    : from.find(1 << Btf.ENUM | 1 << Btf.ENUM64, name.substring("enum ".length()));

            constants = described == 0 ? Map.of() : readConstants(from, from.record(described));
        }
        return constants;
    }

    private static Map<String, Long> readConstants(Btf btf, int[] record) {
        Map<String, Long> constants = new LinkedHashMap<>();
        boolean wide = Btf.kind(record) == Btf.ENUM64;

        for (int at = Btf.REST; at < record.length; at += wide ? 3 : 2) {
            long low = Integer.toUnsignedLong(record[at + 1]);

            constants.put(btf.string(record[at]), wide ? (long) record[at + 2] << 32 | low
                    : Btf.hasFlag(record) ? (int) low : low);
        }
        return constants;
    }

    /** Returns the name of an enum's value, or else the number as text. */
    String constantName(long value) {
        for (Map.Entry<String, Long> constant : constants().entrySet()) {
            long own = constant.getValue();

            if (size == Long.BYTES ? own == value : (int) own == (int) value) {
                return constant.getKey();
            }
        }
        return Long.toString(value);
    }

    /** Spells the declaration of a variable of this type. */
    String declare(String variable) {
        int bracket = name.indexOf('[');

        if (bracket >= 0) {
            return name.substring(0, bracket) + " " + variable + name.substring(bracket);
        }
        return name + (name.endsWith("*") ? "" : " ") + variable;
    }
}
