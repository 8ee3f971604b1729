// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import kjvm.net.Address;
import kjvm.trace.Layout.Field;
import kjvm.trace.Layout.Kind;

/**
 * What a {@link Probe} recorded. It never changes, and may be kept.
 *
 * <p>Its arguments are the parameters of a system call or a function, under the kernel's names for
 * them, or a tracepoint's fields. Each method that takes a name also takes an expression that was
 * given to {@link Probe#with}. {@link #toString} shows them all. Names and strings are chosen by
 * the traced program, and can hold any character: see {@link #printable}.
 */
public final class Event {
    // The longs of struct kjvm_event, which is little-endian.
    static final int TIME = 1;
    private static final int IDS = 2;
    private static final int COMM = 3;
    private static final int UID = 5;
    private static final int PARENT = 6;
    private static final int DATA = 7 * Long.BYTES;

    /** The ID of the extra that has the arguments of an exec. */
    private static final int ARGV = Layout.ARGS;

    private record Name(long low, long high, String text) {
    }

    /**
     * A cache of thread names, since the same few recur. It needs no lock: at worst, two threads
     * both create the same string.
     */
    private static final Name[] NAMES = new Name[256];

    private final Settings settings;
    private final long[] words;

    Event(Settings settings, long[] words) {
        this.settings = settings;
        this.words = words;
    }

    /** {@return the system call, function or tracepoint, such as {@code "openat"}} */
    public String name() {
        return settings.source.eventName(place());
    }

    /** {@return when it happened, on the clock of {@link System#nanoTime}} */
    public long nanoTime() {
        return words[TIME];
    }

    /** {@return the CPU that it happened on} */
    public int cpu() {
        return (char) (words[0] >>> 32);
    }

    /**
     * {@return the process that was running} It has the number that {@code ps} shows to whoever
     * started the VM. A process outside their pid namespace is 0, and so is an idle CPU.
     */
    public int pid() {
        return (int) words[IDS];
    }

    /** {@return the thread that was running, numbered as for {@link #pid}} */
    public int tid() {
        return (int) (words[IDS] >>> 32);
    }

    /** {@return that thread's real user} */
    public int uid() {
        return (int) words[UID];
    }

    /** {@return that thread's real group} */
    public int gid() {
        return (int) (words[PARENT] >>> 32);
    }

    /** {@return the parent of the process, numbered as for {@link #pid}} */
    public int ppid() {
        return (int) words[PARENT];
    }

    /** {@return that thread's name, of at most 15 bytes} */
    public String comm() {
        long low = words[COMM];
        long high = words[COMM + 1];
        int slot = (int) ((low + high) * 0x9e3779b97f4a7c15L >>> 56);
        Name name = NAMES[slot];

        if (name == null || name.low != low || name.high != high) {
            name = new Name(low, high, Words.text(words, COMM * Long.BYTES, 2 * Long.BYTES));
            NAMES[slot] = name;
        }
        return name.text;
    }

    /** {@return the names of the arguments, in order} */
    public List<String> argNames() {
        return layout().names();
    }

    /**
     * Reads an argument that is a number or a pointer.
     *
     * @param index from 0
     * @return its value, as for {@link #arg(String)}
     * @throws IllegalArgumentException if the argument is not a number
     */
    public long arg(int index) {
        Field field = field(index);

        if (!field.isNumber()) {
            throw new IllegalArgumentException(field.name() + " of " + name() + " is no number");
        }
        return number(field.type(), field.offset());
    }

    /**
     * Reads an argument or an expression that is a number or a pointer. It has the sign and the
     * width of its type, and a big-endian type such as {@code __be16} is converted.
     *
     * @param name such as {@code "count"}
     * @return its value, or 0 if a pointer on the way to it was null or wild
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public long arg(String name) {
        int index = layout().indexOf(name);

        if (index >= 0) {
            return arg(index);
        }
        index = settings.indexOf(name);
        if (index < 0) {
            return arg(indexOf(name));
        }
        Datum datum = datum(name);

        return datum == null ? 0 : datum.number();
    }

    /**
     * Tells whether an argument or an expression could be read.
     *
     * @param name such as {@code "file->f_inode->i_ino"}
     * @return false if a pointer on the way to it was null or wild
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public boolean has(String name) {
        return datum(name) != null;
    }

    /**
     * Reads an argument that is a string. It is cut at 255 bytes.
     *
     * @param index from 0
     * @return the string, or null if it was not recorded or its memory could not be read
     */
    public String string(int index) {
        Datum datum = datum(index);

        return datum == null ? null : datum.string();
    }

    /**
     * Reads an argument or an expression that is a string, or the name of an enum's constant. A
     * string is cut at 255 bytes, but the result of {@code path()} is not.
     *
     * @param name such as {@code "filename"}
     * @return the string, or null if it was not recorded or its memory could not be read
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public String string(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.string();
    }

    /**
     * Tells whether {@link #string(int)} gives only the start of a string.
     *
     * @param index from 0
     * @return whether the string was longer than what is given
     */
    public boolean isCut(int index) {
        Datum datum = datum(index);

        return datum != null && datum.isCut();
    }

    /**
     * Tells whether {@link #string(String)} gives only the start of a string. For {@code "argv"},
     * it tells the same of {@link #argv}.
     *
     * @param name such as {@code "filename"}
     * @return whether the string was longer than what is given
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public boolean isCut(String name) {
        int argv = name.equals("argv") ? findArgv() : -1;

        if (argv >= 0) {
            return Words.extraSize(words, argv) == Value.MAX_SIZE;
        }
        Datum datum = datum(name);

        return datum != null && datum.isCut();
    }

    /**
     * Reads the bytes of an array, a structure or a number, in the order that they have in memory.
     *
     * @param name such as {@code "bytes(buf, count)"}
     * @return a copy, or null if they could not be read
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public byte[] bytes(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.bytes();
    }

    /**
     * Reads an array of numbers.
     *
     * @param name such as {@code "args"}
     * @return its elements, or null if they could not be read
     * @throws IllegalArgumentException if there is none of that name, or it is no such array
     */
    public long[] array(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.elements();
    }

    /**
     * Reads an IP address, from anything that has 4 or 16 bytes, or from a {@code struct sockaddr}.
     *
     * @param name such as {@code "daddr"}
     * @return the address, or null if it could not be read or is of another family
     * @throws IllegalArgumentException if there is none of that name, or it is no address
     */
    public Address address(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.address();
    }

    /**
     * Reads the port in a {@code struct sockaddr}.
     *
     * @param name such as {@code "uservaddr"}
     * @return the port, or -1 if it could not be read or the address is not of IP
     * @throws IllegalArgumentException if there is none of that name, or it is no such address
     */
    public int port(String name) {
        Datum datum = datum(name);

        return datum == null ? -1 : datum.port();
    }

    /**
     * Reads a program's arguments, up to 4,096 bytes of them. At {@code execve}, {@code execveat}
     * and {@code sched:sched_process_exec} they are those of the new program. Any other probe has
     * those of the running process if it was given {@code with("argv")}.
     *
     * @return the words, with the program's own name first; empty if they were not recorded
     */
    public List<String> argv() {
        int at = findArgv();

        return at < 0 ? List.of() : Stacks.argv(words, at);
    }

    /**
     * Reads what was returned. A system call that failed gives its errno, negated.
     *
     * @return the value, with the sign and the width of the function's return type
     * @throws IllegalStateException unless the probe is at an exit or a return
     */
    public long result() {
        if (!settings.source.hasResult) {
            throw new IllegalStateException("only a probe at an exit or a return has a result");
        }
        Type type = settings.source instanceof SyscallSource ? Type.LONG : layout().result;

        return number(type.isNumber() ? type : Type.LONG, Layout.RESULT);
    }

    /**
     * Reads how long a function took.
     *
     * @return the nanoseconds from its entry to its return
     * @throws IllegalStateException unless the probe is a {@link Probe#kretprobe}
     */
    public long durationNanos() {
        if (!settings.source.hasDuration()) {
            throw new IllegalStateException("only a kretprobe has a duration");
        }
        return words[(DATA + Layout.DURATION) / Long.BYTES];
    }

    /**
     * Names the kernel functions that led here.
     *
     * @return the functions, innermost first. At most 64 frames are recorded, and the probe's own
     *     are then left out. The list is empty without {@link Probe#withKernelStack}
     */
    public List<String> kernelStack() {
        int at = findValue(Value.Form.KERNEL_STACK);

        return at < 0 ? List.of() : Stacks.ofKernel(words, at);
    }

    /**
     * Names the functions of the process that led here. It follows frame pointers, and looks the
     * names up now, so a process that has ended gives only addresses.
     *
     * @return the functions, innermost first. The list is empty without {@link Probe#withUserStack}
     */
    public List<String> userStack() {
        int at = findValue(Value.Form.USER_STACK);

        return at < 0 ? List.of() : Stacks.ofProcess(words, at);
    }

    /** {@return the thread, the name and all arguments, for people; its format may change} */
    @Override
    public String toString() {
        StringJoiner call = new StringJoiner(", ", comm() + "/" + tid() + " " + name() + "(", ")");
        Field[] fields = layout().fields;

        for (int i = 0; i < fields.length; i++) {
            Datum datum = datum(i);

            if (datum == null && fields[i].isNumber()) {
                datum = Datum.ofNumber(fields[i].name(), fields[i].type(), arg(i));
            }
            call.add(fields[i].name() + "=" + datum);
        }
        for (int i = 0; i < settings.values.size(); i++) {
            Value value = settings.values.get(i);
            int at = findExtra(Settings.FIRST_ID + i);

            if (layout().indexOf(value.text) < 0) {
                call.add(value.text + "=" + (at < 0 ? null : value.isText() ? value.read(words, at)
                        : value.decode(settings.source, words, at)));
            }
        }
        boolean returns = settings.source.hasResult && layout().result != Type.VOID;

        return printable(returns ? call + " = " + result() : call.toString());
    }

    /**
     * Makes a name or a path safe to print. Any user can put characters into one that would start a
     * new line, or give orders to a terminal.
     *
     * @param text any text, or null
     * @return the text, with each such character written as an escape like {@code \x0a}
     */
    public static String printable(String text) {
        char[] chars = String.valueOf(text).toCharArray();
        StringBuilder safe = null;

        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];

            if (c >= ' ' && c < 0x7f || !Character.isISOControl(c) && !isInvisible(c)) {
                if (safe != null) {
                    safe.append(c);
                }
                continue;
            }
            if (safe == null) {
                safe = new StringBuilder().append(chars, 0, i);
            }
            safe.append(c < 0x10 ? "\\x0" : c < 0x100 ? "\\x" : "\\u")
                    .append(Integer.toHexString(c));
        }
        return safe == null ? String.valueOf(text) : safe.toString();
    }

    /** These separate lines, or change the direction of the text that follows. */
    private static boolean isInvisible(char c) {
        return c >= 0x2028 && c <= 0x202e || c >= 0x2066 && c <= 0x2069;
    }

    private long place() {
        return settings.source.endsWithPlace() ? words[extras() - 1] : (char) (words[UID] >>> 32);
    }

    private Layout layout() {
        return settings.source.layout(place());
    }

    private int indexOf(String name) {
        int index = layout().indexOf(name);

        if (index < 0 && settings.source.hasRegisters()) {
            index = Layout.REGISTERS.indexOf(name);
        }
        if (index < 0) {
            throw new IllegalArgumentException(name() + " has no argument '" + name + "', only "
                    + argNames() + "; Probe.with() records anything else");
        }
        return index;
    }

    /** A call's arguments are available as registers even if the kernel does not describe them. */
    private Field field(int index) {
        Field[] fields = layout().fields;

        if (index >= fields.length && settings.source.hasRegisters()) {
            fields = Layout.REGISTERS.fields;
        }
        return fields[Objects.checkIndex(index, fields.length)];
    }

    /** Returns null if it could not be read. */
    private Datum datum(String name) {
        int index = settings.indexOf(name);

        return index < 0 ? datum(indexOf(name)) : value(index);
    }

    private Datum value(int index) {
        int at = findExtra(Settings.FIRST_ID + index);

        return at < 0 ? null : settings.values.get(index).read(words, at);
    }

    /** A value that was recorded for an argument takes the place of the bare pointer. */
    private Datum datum(int index) {
        Field field = field(index);
        int at = index < Layout.ARGS ? findExtra(index) : -1;

        if (at >= 0) {
            return Datum.ofBytes(field.name(), field.type(), true, words, (at + 1) * Long.BYTES,
                    Words.extraSize(words, at), Value.STRING_SIZE);
        }
        int recorded = settings.indexOf(field.name());

        if (recorded < 0 && index < Layout.ARGS) {
            recorded = settings.indexOf(Layout.REGISTERS.fields[index].name());
        }
        if (recorded >= 0) {
            return value(recorded);
        }
        return switch (field.kind()) {
            case STRING -> null;
            case NUMBER -> Datum.ofNumber(field.name(), field.type(), arg(index));
            case INLINE -> inData(field, field.offset(), field.type().size);
            default -> {
                int place = (int) number(Integer.BYTES, false, field.offset());
                int base = field.kind() == Kind.LOCATED ? 0 : field.offset() + Integer.BYTES;

                yield inData(field, base + (char) place, place >>> 16);
            }
        };
    }

    /** A tracepoint's record may have been cut before the field's end. */
    private Datum inData(Field field, int offset, int size) {
        int room = extras() * Long.BYTES - DATA - offset;

        return room < 0 || room == 0 && size > 0 ? null : Datum.ofBytes(field.name(), field.type(),
                field.type().isText(), words, DATA + offset, Math.min(size, room),
                room < size ? Math.min(room, Value.STRING_SIZE) : Value.STRING_SIZE);
    }

    private long number(Type type, int offset) {
        long bits = number(type.size, type.signed, offset);

        return type.isBigEndian() ? Datum.swapped(bits, type.size) : bits;
    }

    /** A number reads as 0 if the record was cut before it. */
    private long number(int size, boolean signed, int offset) {
        return DATA + offset < extras() * Long.BYTES
                ? Words.number(words, DATA + offset, size, signed) : 0;
    }

    private int extras() {
        return (int) (words[UID] >>> 48);
    }

    private int findExtra(int id) {
        return Words.findExtra(words, extras(), words.length, id);
    }

    private int findValue(Value.Form form) {
        int index = settings.indexOf(form);

        return index < 0 ? -1 : findExtra(Settings.FIRST_ID + index);
    }

    private int findArgv() {
        int at = findExtra(ARGV);

        return at >= 0 ? at : findValue(Value.Form.ARGV);
    }
}
