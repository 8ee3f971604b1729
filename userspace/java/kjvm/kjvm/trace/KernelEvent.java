// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import kjvm.net.Address;
import kjvm.trace.Layout.Field;
import kjvm.trace.Layout.Kind;

/** An event that a probe has recorded: a copy of its words in the ring. */
final class KernelEvent extends Event {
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

    KernelEvent(Settings settings, long[] words) {
        this.settings = settings;
        this.words = words;
    }

    @Override
    public String name() {
        return settings.source.eventName(place());
    }

    @Override
    public long nanoTime() {
        return words[TIME];
    }

    @Override
    public int cpu() {
        return (char) (words[0] >>> 32);
    }

    @Override
    public int pid() {
        return (int) words[IDS];
    }

    @Override
    public int tid() {
        return (int) (words[IDS] >>> 32);
    }

    @Override
    public int uid() {
        return (int) words[UID];
    }

    @Override
    public int gid() {
        return (int) (words[PARENT] >>> 32);
    }

    @Override
    public int ppid() {
        return (int) words[PARENT];
    }

    @Override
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

    @Override
    public List<String> argNames() {
        return layout().names();
    }

    @Override
    public long arg(int index) {
        Field field = field(index);

        if (!field.isNumber()) {
            throw new IllegalArgumentException(field.name() + " of " + name() + " is no number");
        }
        return number(field.type(), field.offset());
    }

    @Override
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

    @Override
    public boolean has(String name) {
        return datum(name) != null;
    }

    @Override
    public String string(int index) {
        Datum datum = datum(index);

        return datum == null ? null : datum.string();
    }

    @Override
    public String string(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.string();
    }

    @Override
    public boolean isCut(int index) {
        Datum datum = datum(index);

        return datum != null && datum.isCut();
    }

    @Override
    public boolean isCut(String name) {
        int argv = name.equals("argv") ? findArgv() : -1;

        if (argv >= 0) {
            return Words.extraSize(words, argv) == Value.MAX_SIZE;
        }
        Datum datum = datum(name);

        return datum != null && datum.isCut();
    }

    @Override
    public byte[] bytes(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.bytes();
    }

    @Override
    public long[] array(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.elements();
    }

    @Override
    public Address address(String name) {
        Datum datum = datum(name);

        return datum == null ? null : datum.address();
    }

    @Override
    public int port(String name) {
        Datum datum = datum(name);

        return datum == null ? -1 : datum.port();
    }

    @Override
    public List<String> argv() {
        int at = findArgv();

        return at < 0 ? List.of() : Stacks.argv(words, at);
    }

    @Override
    public long result() {
        if (!settings.source.hasResult) {
            throw new IllegalStateException("only a probe at an exit or a return has a result");
        }
        Type type = settings.source instanceof SyscallSource ? Type.LONG : layout().result;

        return number(type.isNumber() ? type : Type.LONG, Layout.RESULT);
    }

    @Override
    public long durationNanos() {
        if (!settings.source.hasDuration()) {
            throw new IllegalStateException("only a kretprobe has a duration");
        }
        return words[(DATA + Layout.DURATION) / Long.BYTES];
    }

    @Override
    public List<String> kernelStack() {
        int at = findValue(Value.Form.KERNEL_STACK);

        return at < 0 ? List.of() : Stacks.ofKernel(words, at);
    }

    @Override
    public List<String> userStack() {
        int at = findValue(Value.Form.USER_STACK);

        return at < 0 ? List.of() : Stacks.ofProcess(words, at);
    }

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
