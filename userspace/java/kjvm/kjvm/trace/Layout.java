// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;

/** The arguments of some events: their names and types, and where in the event each is. */
final class Layout {
    static final int ARGS = 6;

    /** Where an event's data starts, in bytes. */
    static final int DATA = Event.DATA * Long.BYTES;

    static final Layout REGISTERS = registers();

    enum Kind {
        NUMBER,
        /** An address, which shows in hexadecimal. */
        POINTER,
        /** An argument that points to a string. */
        STRING,
        /** Characters in the field itself. */
        CHARS,
        /** The field says where in the record its characters are, from the record's start. */
        LOCATED,
        /** The same, from the field's end. */
        RELATIVE,
        /** An array or a structure. */
        OTHER
    }

    record Field(String name, Kind kind, int offset, int size, boolean signed) {
    }

    final Field[] fields;

    private Layout(List<Field> fields) {
        this.fields = fields.toArray(new Field[0]);
    }

    private static Layout registers() {
        List<Field> fields = new ArrayList<>();

        for (int i = 0; i < ARGS; i++) {
            fields.add(new Field("arg" + i, Kind.POINTER, DATA + i * Long.BYTES, Long.BYTES, true));
        }
        return new Layout(fields);
    }

    /** From a line for each parameter: its type, a tab and its name. */
    static Layout ofSyscall(String description) {
        List<Field> fields = new ArrayList<>();
        List<String[]> lines = lines(description);

        for (int i = 0; i < lines.size(); i++) {
            String type = lines.get(i)[0];
            String name = lines.get(i)[1];
            String next = i + 1 < lines.size() ? lines.get(i + 1)[1] : "";
            int offset = DATA + i * Long.BYTES;

            fields.add(isString(type, name, next)
                    ? new Field(name, Kind.STRING, offset, Long.BYTES, false)
                    : parameter(type, name, offset));
        }
        return new Layout(fields);
    }

    /** The upper half of a register means nothing if its parameter is narrower. */
    private static Field parameter(String type, String name, int offset) {
        if (type.indexOf('*') >= 0) {
            return new Field(name, Kind.POINTER, offset, Long.BYTES, false);
        }
        return switch (type.startsWith("const ") ? type.substring("const ".length()) : type) {
            case "int", "pid_t", "clockid_t", "timer_t", "mqd_t", "key_t", "key_serial_t",
                    "__s32" -> new Field(name, Kind.NUMBER, offset, Integer.BYTES, true);
            case "unsigned int", "unsigned", "u32", "__u32", "uid_t", "gid_t", "qid_t" ->
                new Field(name, Kind.NUMBER, offset, Integer.BYTES, false);
            case "umode_t" -> new Field(name, Kind.NUMBER, offset, Short.BYTES, false);
            default -> new Field(name, Kind.NUMBER, offset, Long.BYTES, true);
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
            int size = Integer.parseInt(line[3]);

            fields.add(new Field(line[1], kindOf(line[0], size), DATA + Integer.parseInt(line[2]),
                    size, !line[4].equals("0")));
        }
        return new Layout(fields);
    }

    private static Kind kindOf(String type, int size) {
        if (type.equals("__data_loc char[]")) {
            return Kind.LOCATED;
        }
        if (type.equals("__rel_loc char[]")) {
            return Kind.RELATIVE;
        }
        if (type.startsWith("char[") || type.startsWith("const char[")) {
            return Kind.CHARS;
        }
        if (type.indexOf('[') >= 0 || type.startsWith("__data_loc") || type.startsWith("__rel_loc")
                || size > Long.BYTES || Integer.bitCount(size) != 1) {
            return Kind.OTHER;
        }
        return type.indexOf('*') >= 0 ? Kind.POINTER : Kind.NUMBER;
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
}
