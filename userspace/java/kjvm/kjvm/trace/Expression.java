// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;
import kjvm.trace.Layout.Field;
import kjvm.trace.Value.Form;

/**
 * Compiles an expression such as "sk->__sk_common.skc_dport" into a {@link Value}. It works on one
 * value from left to right. That value has a place, which its offsets lead to, and the type of what
 * is there.
 */
final class Expression {
    /** What any probe knows, apart from its arguments. */
    private static final List<String> FACTS = List.of("pid", "tid", "ppid", "uid", "gid", "comm",
            "cpu", "name", "argv", "exe", "cwd", "cgroup", "cgroup_id", "pidns", "mntns", "netns",
            "utsns", "ipcns", "userns", "cgroupns", "kstack", "ustack", "task");

    private static final int STACK_SIZE = 64 * Long.BYTES;
    private static final int SOCKET_ADDRESS_SIZE = 28;

    /** The most that bytes() reads if an argument says how many there are. */
    private static final int BUFFER_SIZE = 1024;

    private final Source source;
    private final Layout layout;
    private final Scanner in;
    private final Value value;

    /** The size and the byte order of the number at the place, which a cast does not change. */
    private Type stored;

    private Expression(Source source, Layout layout, Scanner in, Value value) {
        this.source = source;
        this.layout = layout;
        this.in = in;
        this.value = value;
    }

    static Value compile(Source source, String text) {
        Scanner in = new Scanner(text);
        Value value = compile(source, in);

        in.expectEnd();
        value.text = text;
        return value;
    }

    /** Compiles the expression that {@code in} is at, which must mean one thing in all layouts. */
    static Value compile(Source source, Scanner in) {
        int start = in.at;
        Value first = null;

        for (Layout layout : source.layouts()) {
            Value value = new Value();

            in.at = start;
            new Expression(source, layout, in, value).whole();
            value.text = in.text.substring(start, in.at).strip();
            if (first == null) {
                first = value;
            } else if (!value.offsets.equals(first.offsets) || value.form != first.form) {
                throw new IllegalArgumentException("'" + value.text + "' is not the same argument "
                        + "in each of " + source.name + "; give each call a probe of its own");
            }
        }
        return first;
    }

    private void whole() {
        int start = in.at;
        String function = in.isAtWord() ? in.word() : "";

        value.memory = source.memory();
        if (!function.isEmpty() && in.take("(")) {
            call(function);
            in.expect(")");
        } else {
            in.at = start;
            boolean wantsAddress = in.take("&");

            unary();
            if (wantsAddress) {
                requirePlace();
                value.form = Form.ADDRESS;
                value.type = Type.REGISTER;
            } else if (hasPlace()) {
                readAsItsType();
            }
        }
        if (in.take("/")) {
            value.divisor = in.number();
            if (value.form != Form.NUMBER || value.divisor <= 0) {
                throw new IllegalArgumentException("in \"" + in.text + "\", only an argument or a "
                        + "field that is a number can be divided, by a positive number");
            }
        }
    }

    private void call(String function) {
        if (!List.of("str", "bytes", "path", "address").contains(function)) {
            throw new IllegalArgumentException("there is no function '" + function
                    + "', only str(), bytes(), path() and address()");
        }
        unary();
        requirePlace();
        switch (function) {
            case "str" -> readText();
            case "bytes" -> readBytes();
            case "path" -> readPath();
            default -> readAddress();
        }
    }

    private void unary() {
        if (in.take("*")) {
            unary();
            index(0);
            return;
        }
        if (in.take("(")) {
            if (isAtType()) {
                Type type = Type.parse(declaration(), layout.btf);

                unary();
                cast(type);
                return;
            }
            unary();
            in.expect(")");
        } else {
            primary(in.word());
        }
        suffixes();
    }

    /** In parentheses, a name that is no argument and no fact can only start a type. */
    private boolean isAtType() {
        int start = in.at;
        String word = in.isAtWord() ? in.word() : null;

        in.at = start;
        return word != null && argument(word) == null && !FACTS.contains(word.replace("$", ""));
    }

    private String declaration() {
        int end = in.text.indexOf(')', in.at);
        int start = in.at;

        if (end < 0) {
            throw in.expected("a type and ')'");
        }
        in.at = end + 1;
        return in.text.substring(start, end).strip();
    }

    private void cast(Type type) {
        requirePlace();
        if (value.type.kind == Type.Kind.ARRAY && type.kind == Type.Kind.POINTER) {
            throw new IllegalArgumentException("in \"" + in.text + "\", an array is no pointer");
        }
        if (!type.isNumber() || !value.type.isNumber()) {
            stored = type;
        }
        value.type = type;
    }

    private void suffixes() {
        for (;;) {
            if (in.take("->") || in.take(".")) {
                member(in.word());
            } else if (in.take("[")) {
                index(in.number());
                in.expect("]");
            } else {
                return;
            }
        }
    }

    /** Returns null if the probe has no argument of that name. */
    private Field argument(String name) {
        int index = layout.indexOf(name);

        if (index >= 0) {
            return layout.fields[index];
        }
        if (name.equals("retval") && source.hasResult) {
            return new Field(name, Layout.Kind.NUMBER, layout.result, Layout.RESULT);
        }
        if (name.equals("duration") && source.hasDuration()) {
            return new Field(name, Layout.Kind.NUMBER, Type.LONG, Layout.DURATION);
        }
        index = source.hasRegisters() ? Layout.REGISTERS.indexOf(name) : -1;
        return index < 0 ? null
                : (index < layout.fields.length ? layout : Layout.REGISTERS).fields[index];
    }

    private void primary(String name) {
        Field field = argument(name);

        if (field == null) {
            fact(name);
            return;
        }
        value.root = switch (field.kind()) {
            case LOCATED -> Value.Root.LOCATED;
            case RELATIVE -> Value.Root.RELATIVE;
            default -> Value.Root.DATA;
        };
        value.offsets.add((long) field.offset());
        setType(field.type());
    }

    /** A "$" in front chooses the fact even if an argument has the same name. */
    private void fact(String word) {
        String name = word.startsWith("$") ? word.substring(1) : word;

        switch (name) {
            case "pid" -> value.form = Form.PID;
            case "tid" -> value.form = Form.TID;
            case "ppid" -> value.form = Form.PPID;
            case "uid" -> value.form = Form.UID;
            case "gid" -> value.form = Form.GID;
            case "cpu" -> value.form = Form.CPU;
            case "name" -> value.form = Form.PLACE;
            case "cgroup_id" -> value.form = Form.CGROUP_ID;
            case "pidns" -> value.form = Form.PID_NAMESPACE;
            case "comm" -> setForm(Form.COMM, 16);
            case "cgroup" -> setForm(Form.CGROUP, BUFFER_SIZE);
            case "argv" -> setForm(Form.ARGV, Value.MAX_SIZE);
            case "kstack" -> setForm(Form.KERNEL_STACK, STACK_SIZE);
            case "ustack" -> setForm(Form.USER_STACK, STACK_SIZE);
            case "task" -> task();
            case "exe", "cwd" -> {
                task(name.equals("exe") ? "mm" : "fs", name.equals("exe") ? "exe_file" : "pwd");
                readPath();
            }
            case "userns" -> task("cred", "user_ns", "ns", "inum");
            case "mntns", "netns", "utsns", "ipcns", "cgroupns" ->
                task("nsproxy", name.substring(0, name.length() - 2) + "_ns", "ns", "inum");
            default -> throw new IllegalArgumentException(source.name + " has no argument '" + word
                    + "', only " + layout.names() + (source.hasResult ? " and retval" : "")
                    + "; every probe also has " + FACTS);
        }
    }

    private void task(String... members) {
        value.root = Value.Root.TASK;
        value.memory = Value.Memory.BY_ADDRESS;
        value.offsets.add(0L);
        setType(Type.parse("struct task_struct", null));
        for (String member : members) {
            member(member);
        }
    }

    private void setForm(Form form, int size) {
        value.form = form;
        value.size = size;
    }

    private void setType(Type type) {
        value.type = type;
        value.bits = 0;
        value.shift = 0;
        stored = type;
    }

    private boolean hasPlace() {
        return value.form == Form.NUMBER;
    }

    private void requirePlace() {
        if (!hasPlace()) {
            throw new IllegalArgumentException("in \"" + in.text + "\", only arguments, fields and "
                    + "'task' can be followed, cast or converted");
        }
    }

    private void advance(long bytes) {
        int last = value.offsets.size() - 1;

        if (last == 0 && value.root.compareTo(Value.Root.LOCATED) >= 0) {
            throw new IllegalArgumentException("in \"" + in.text + "\", an array whose length "
                    + "varies can only be read whole");
        }
        value.offsets.set(last, value.offsets.get(last) + bytes);
    }

    /** Moves the place to where the pointer at the place points. */
    private void follow() {
        if (!value.type.isNumber() || stored.size != Long.BYTES) {
            throw new IllegalArgumentException("in \"" + in.text + "\", '" + stored.name
                    + "' is no pointer");
        }
        if (value.offsets.size() == Value.MAX_OFFSETS) {
            throw new IllegalArgumentException("\"" + in.text + "\" follows more than "
                    + (Value.MAX_OFFSETS - 1) + " pointers");
        }
        value.offsets.add(0L);
    }

    private void followTyped() {
        if (value.type.kind == Type.Kind.POINTER) {
            follow();
            setType(value.type.target());
        }
    }

    private void member(String name) {
        requirePlace();
        followTyped();

        Type.Member member = value.type.member(name);

        advance(member.bitOffset() / Byte.SIZE);
        setType(member.type());
        value.bits = member.bits();
        value.shift = member.bitOffset() % Byte.SIZE;
    }

    private void index(long index) {
        Type type = value.type;

        requirePlace();
        if (type.kind != Type.Kind.POINTER && type.kind != Type.Kind.ARRAY) {
            throw new IllegalArgumentException("in \"" + in.text + "\", '" + type.name
                    + "' is neither an array nor a pointer");
        }
        int size = type.target().size;

        if (type.kind == Type.Kind.POINTER) {
            follow();
        } else if (type.size > 0 && size > 0 && (index < 0 || index >= type.size / size)) {
            throw new IllegalArgumentException("'" + type.name + "' has no element " + index);
        }
        advance(index * size);
        setType(type.target());
    }

    private void readAsItsType() {
        Type type = value.type;

        if (type.isText()) {
            readText();
        } else if (type.isSocketAddress()) {
            readAddress();
        } else if (type.isNumber()) {
            readNumber();
        } else {
            readWhole();
        }
    }

    /** A cast can narrow a number. One that widens it keeps the number's own width. */
    private void readNumber() {
        if (value.bits != 0) {
            value.size = Math.min((value.shift + value.bits + 7) / Byte.SIZE, Long.BYTES);
            value.bits = Math.min(value.bits, Long.SIZE - value.shift);
            return;
        }
        if (value.type.size > stored.size) {
            value.type = stored;
        }
        value.size = value.type.size;
        value.bits = value.size * Byte.SIZE;
    }

    private void readWhole() {
        boolean varies = value.root.compareTo(Value.Root.LOCATED) >= 0;
        int size = varies ? BUFFER_SIZE : value.type.size;

        if (size == 0 || size > Value.MAX_SIZE) {
            throw new IllegalArgumentException("in \"" + in.text + "\", '" + value.type.name
                    + "' has " + size + " bytes, and a value has 1 to " + Value.MAX_SIZE);
        }
        setForm(Form.BYTES, size);
    }

    private void readText() {
        int size = Value.STRING_SIZE;

        if (value.type.isNumber()) {
            follow();
        } else if (value.type.size > 0) {
            size = Math.min(value.type.size, size);
        }
        setForm(Form.TEXT, size);
    }

    private void readBytes() {
        long size = BUFFER_SIZE;

        if (value.type.isNumber()) {
            follow();
        }
        in.expect(",");
        if (in.isAtNumber()) {
            size = in.number();
        } else {
            value.length = argument(in.word());
            if (value.length == null || !value.length.isNumber() || value.length.type().size == 0) {
                throw new IllegalArgumentException("in \"" + in.text + "\", the length must be a "
                        + "number, retval, or a numeric one of " + layout.names());
            }
        }
        if (size < 1 || size > Value.MAX_SIZE) {
            throw new IllegalArgumentException("bytes() reads 1 to " + Value.MAX_SIZE
                    + " bytes, not " + size);
        }
        value.type = Type.declared("u8[]", 0, false);
        setForm(Form.BYTES, (int) size);
    }

    private void readPath() {
        Form form = value.type.kind == Type.Kind.INTEGER ? Form.PATH_OF_FD : Form.PATH;
        Type mount = Type.parse("struct mount", null);
        List<String> members = List.of("mnt", "mnt_parent", "mnt_mountpoint");

        followTyped();
        if (value.type.isStruct("file")) {
            member("f_path");
        }
        if (form == Form.PATH && !value.type.isStruct("path")) {
            throw new IllegalArgumentException("path() takes a struct file, a struct path or a "
                    + "file descriptor, not '" + value.type.name + "'");
        }
        for (int i = 0; i < members.size(); i++) {
            value.mounts[i] = mount.member(members.get(i)).bitOffset() / Byte.SIZE;
        }
        setForm(form, Value.MAX_SIZE);
    }

    private void readAddress() {
        boolean isOfSocket = value.type.isSocketAddress();

        followTyped();
        value.isAddress = true;
        if (isOfSocket) {
            setForm(Form.BYTES, SOCKET_ADDRESS_SIZE);
            return;
        }
        int size = value.type.size;

        if (size != 4 && size != 16 && size != SOCKET_ADDRESS_SIZE) {
            throw new IllegalArgumentException("'" + value.type.name + "' is no IP address");
        }
        setForm(Form.BYTES, size);
    }
}
