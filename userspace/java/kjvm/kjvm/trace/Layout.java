// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The arguments of some events: their names and types, and where in the data each is. */
final class Layout {
    static final int ARGS = 6;

    // The offsets of the words that follow a call's arguments.
    static final int RESULT = ARGS * Long.BYTES;
    static final int DURATION = RESULT + Long.BYTES;
    private static final int MORE_ARGS = DURATION + Long.BYTES;

    static final Layout REGISTERS = registers();
    static final Layout ONLY_RESULT = new Layout(List.of(), Type.LONG, null, 0);

    enum Kind {
        NUMBER,
        /** An argument of a system call that points to a string, which the probe records. */
        STRING,
        /** An array or a structure in the field itself. */
        INLINE,
        /** The field says where in the record its array is, from the record's start. */
        LOCATED,
        /** The same, from the field's end. */
        RELATIVE
    }

    /** {@code offset} counts from the start of the data. */
    record Field(String name, Kind kind, Type type, int offset) {
        boolean isNumber() {
            return kind == Kind.NUMBER || kind == Kind.STRING;
        }
    }

    final Field[] fields;
    final Type result;

    /** Where the types come from; null if they were declared. */
    final Btf btf;

    /** How many words all of a function's arguments take, including those that are no fields. */
    final int words;

    private Layout(List<Field> fields, Type result, Btf btf, int words) {
        this.words = words;
        this.fields = fields.toArray(new Field[0]);
        this.result = result;
        this.btf = btf;
    }

    private static Layout registers() {
        List<Field> fields = new ArrayList<>();

        for (int i = 0; i < ARGS; i++) {
            fields.add(new Field("arg".concat(Integer.toString(i)), Kind.NUMBER, Type.REGISTER,
                    i * Long.BYTES));
        }
        return new Layout(fields, Type.LONG, null, ARGS);
    }

    /** Returns null unless that very file describes the function. */
    static Layout ofFunction(Btf btf, String function) {
        int id = btf == null ? 0 : btf.findOwn(1 << Btf.FUNCTION, function);

        if (id == 0) {
            return null;
        }
        int[] prototype = btf.record(btf.record(id)[Btf.SIZE_OR_TYPE]);
        List<Field> fields = new ArrayList<>();
        boolean isFound = true;
        int offset = 0;

        // A parameter without a type stands for "...". The processors differ in where they put a
        // structure that is not passed in the first six registers, and all that follows it.
        for (int at = Btf.REST; at < prototype.length && prototype[at + 1] != 0; at += 2) {
            Type type = Type.of(btf, prototype[at + 1]);
            String name = btf.string(prototype[at]);

            isFound &= type.isNumber() ? offset < 2 * RESULT
                    : type.size <= 2 * Long.BYTES && offset + type.size <= RESULT;
            if (isFound) {
                fields.add(new Field(name.isEmpty() ? "arg" + fields.size() : name,
                        type.isNumber() ? Kind.NUMBER : Kind.INLINE, type,
                        offset < RESULT ? offset : offset - RESULT + MORE_ARGS));
            }
            offset += (type.size + 7) / Long.BYTES * Long.BYTES;
        }
        return new Layout(fields, Type.of(btf, prototype[Btf.SIZE_OR_TYPE]), btf,
                offset / Long.BYTES);
    }

    /** Returns a function's layout without the arguments that follow the first six words. */
    Layout withoutMoreArgs() {
        List<Field> first = new ArrayList<>();

        for (Field field : fields) {
            if (field.offset < RESULT) {
                first.add(field);
            }
        }
        return new Layout(first, result, btf, ARGS);
    }

    /** From a line for each parameter: its type, a tab and its name. */
    static Layout ofSyscall(String description, int wordSize) {
        List<Field> fields = new ArrayList<>();
        List<String[]> lines = lines(description);

        for (int i = 0; i < lines.size(); i++) {
            String type = lines.get(i)[0];
            String name = lines.get(i)[1];
            String next = i + 1 < lines.size() ? lines.get(i + 1)[1] : "";

            fields.add(new Field(name, isString(type, name, next) ? Kind.STRING : Kind.NUMBER,
                    parameter(type, wordSize), i * Long.BYTES));
        }
        return new Layout(fields, Type.LONG, null, ARGS);
    }

    /** The upper half of a register means nothing if its parameter is narrower. */
    private static Type parameter(String type, int wordSize) {
        if (type.indexOf('*') >= 0) {
            return Type.declared(type, Long.BYTES, false);
        }
        return switch (type.startsWith("const ") ? type.substring("const ".length()) : type) {
            case "int", "pid_t", "clockid_t", "timer_t", "mqd_t", "key_t", "key_serial_t",
                    "__s32" -> Type.declared(type, Integer.BYTES, true);
            case "unsigned int", "unsigned", "u32", "__u32", "uid_t", "gid_t", "qid_t" ->
                Type.declared(type, Integer.BYTES, false);
            case "umode_t" -> Type.declared(type, Short.BYTES, false);
            case "unsigned long", "size_t" -> Type.declared(type, wordSize, false);
            default -> Type.declared(type, wordSize, true);
        };
    }

    /**
     * Guesses whether a parameter is a string. The type is not enough, because buffers are {@code
     * char *} too, and some paths are not const. So the parameter's name decides. A name that is
     * followed by its length, as in sethostname(), need not end in a NUL, and so does not count.
     */
    private static boolean isString(String type, String name, String next) {
        if (type.indexOf('*') < 0 || type.indexOf('*') != type.lastIndexOf('*')) {
            return false;
        }
        if (type.startsWith("const char")) {
            return !name.contains("buf") && !name.endsWith("msg_ptr");
        }
        return type.startsWith("char") && !next.equals("len")
                && (name.endsWith("name") || name.contains("path") || name.equals("type"));
    }

    /** From a line for each field: its type, name, offset, size and signedness. */
    static Layout ofTracepoint(String description) {
        List<Field> fields = new ArrayList<>();

        for (String[] line : lines(description)) {
            int offset = Integer.parseInt(line[2]);

            if (line[0].startsWith("__data_loc ") || line[0].startsWith("__rel_loc ")) {
                String array = line[0].substring(line[0].indexOf(' ') + 1);

                fields.add(new Field(line[1],
                        line[0].startsWith("__rel") ? Kind.RELATIVE : Kind.LOCATED,
                        Type.declared(array.endsWith("]") ? array : "unsigned long[]", 0, false),
                        offset));
            } else {
                Type type = Type.declared(line[0], Integer.parseInt(line[3]), !line[4].equals("0"));

                fields.add(new Field(line[1], type.isNumber() ? Kind.NUMBER : Kind.INLINE, type,
                        offset));
            }
        }
        return new Layout(fields, Type.VOID, null, 0);
    }

    private static List<String[]> lines(String text) {
        List<String[]> lines = new ArrayList<>();

        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            lines.add(text.substring(start, end).split("\t"));
        }
        return lines;
    }

    /** Returns -1 if there is none. */
    int indexOf(String name) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].name.equals(name)) {
                return i;
            }
        }
        return -1;
    }

    List<String> names() {
        List<String> names = new ArrayList<>();

        for (Field field : fields) {
            names.add(field.name);
        }
        return List.copyOf(names);
    }

    /** A bit for each argument that points to a string. */
    int strings() {
        int bits = 0;

        for (int i = 0; i < fields.length; i++) {
            bits |= fields[i].kind == Kind.STRING ? 1 << i : 0;
        }
        return bits;
    }

    /** Returns the fields as C declares parameters. */
    @Override
    public String toString() {
        StringJoiner list = new StringJoiner(", ", "(", ")");

        for (Field field : fields) {
            list.add(field.type.declare(field.name));
        }
        return list.toString();
    }
}
