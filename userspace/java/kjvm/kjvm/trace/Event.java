// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import kjvm.trace.Layout.Field;
import kjvm.trace.Layout.Kind;

/**
 * What a {@link Probe} recorded. It never changes, and may be kept.
 *
 * <p>Its arguments are a system call's parameters under the kernel's names for them, a tracepoint's
 * fields, or a function's registers {@code arg0} to {@code arg5}. {@link #toString} shows them all.
 * Names and strings are chosen by the traced program, and can hold any character.
 */
public final class Event {
    // The longs of struct kjvm_event, which is little-endian.
    static final int TIME = 1;
    private static final int IDS = 2;
    private static final int COMM = 3;
    private static final int UID = 5;
    static final int DATA = 6;
    private static final int RESULT = DATA + Layout.ARGS;
    private static final int DURATION = RESULT + 1;

    /**
     * The ID of the extra that has the stack trace. The ID of any other extra is the index of its
     * argument.
     */
    private static final int STACK = Layout.ARGS;

    /** The kernel gives a string this size if it is longer than the 255 bytes that are kept. */
    private static final int CUT_SIZE = 256;

    private record Name(long low, long high, String text) {
    }

    /**
     * A cache of thread names, since the same few recur. It needs no lock: at worst, two threads
     * both create the same string.
     */
    private static final Name[] NAMES = new Name[256];

    private final Source source;
    private final long[] words;

    Event(Source source, long[] words) {
        this.source = source;
        this.words = words;
    }

    /** {@return the system call, function or tracepoint, such as {@code "openat"}} */
    public String name() {
        return source.eventName((char) (words[UID] >>> 32));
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

    /** {@return that thread's name, of at most 15 bytes} */
    public String comm() {
        long low = words[COMM];
        long high = words[COMM + 1];
        int slot = (int) ((low + high) * 0x9e3779b97f4a7c15L >>> 56);
        Name name = NAMES[slot];

        if (name == null || name.low != low || name.high != high) {
            name = new Name(low, high, text(words, COMM * Long.BYTES, 2 * Long.BYTES));
            NAMES[slot] = name;
        }
        return name.text;
    }

    /** {@return the names of the arguments, in order} */
    public List<String> argNames() {
        return layout().names();
    }

    /**
     * Reads an argument that is a number or an address.
     *
     * @param index from 0
     * @return its value. For a kernel function, cast it to the parameter's type, because the other
     *     bits of the register are undefined.
     * @throws IllegalArgumentException if the argument is not a number
     */
    public long arg(int index) {
        Field field = field(index);

        if (field.kind().compareTo(Kind.STRING) > 0) {
            throw new IllegalArgumentException(field.name() + " of " + name() + " is no number");
        }
        return number(field);
    }

    /**
     * Reads an argument that is a number or an address.
     *
     * @param name such as {@code "count"}
     * @return its value
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public long arg(String name) {
        return arg(indexOf(name));
    }

    /**
     * Reads an argument that is a string. It is cut at 255 bytes.
     *
     * @param index from 0
     * @return the string, or null if it was not recorded or its memory could not be read
     */
    public String string(int index) {
        long place = placeOf(index);

        return place < 0 ? null : text(words, (int) (place >>> 32), (int) place);
    }

    /**
     * Tells whether {@link #string(int)} gives only the start of a string.
     *
     * @param index from 0
     * @return whether the string was longer than what is given
     */
    public boolean isCut(int index) {
        long place = placeOf(index);

        if (place < 0) {
            return false;
        }
        int start = (int) (place >>> 32);
        int room = Math.min((int) place, words.length * Long.BYTES - start);

        for (int at = start; at < start + Math.min(room, CUT_SIZE); at++) {
            if ((byte) (words[at / Long.BYTES] >>> at % Long.BYTES * Byte.SIZE) == 0) {
                return false;
            }
        }
        // A tracepoint's string includes its NUL, so a missing NUL means that the record was
        // truncated.
        return room >= CUT_SIZE || isLocated(field(index));
    }

    /**
     * Tells whether {@link #string(String)} gives only the start of a string.
     *
     * @param name such as {@code "filename"}
     * @return whether the string was longer than what is given
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public boolean isCut(String name) {
        return isCut(indexOf(name));
    }

    private static boolean isLocated(Field field) {
        return field.kind() == Kind.LOCATED || field.kind() == Kind.RELATIVE;
    }

    /**
     * Returns a string's offset in the upper 32 bits and its maximum size in the lower 32, or -1 if
     * there is no string.
     */
    private long placeOf(int index) {
        Field field = field(index);

        if (field.kind() == Kind.CHARS) {
            return (long) field.offset() << 32 | field.size();
        }
        if (isLocated(field)) {
            int place = (int) number(field);
            int base = field.kind() == Kind.LOCATED ? Layout.DATA : field.offset() + field.size();
            int start = base + (char) place;
            int room = extras() * Long.BYTES - start;

            return room > 0 ? (long) start << 32 | Math.min(place >>> 16, room) : -1;
        }
        int at = index < Layout.ARGS ? findExtra(index) : -1;

        return at < 0 ? -1 : (long) (at + 1) * Long.BYTES << 32 | extraSize(at);
    }

    /**
     * Reads an argument that is a string. It is cut at 255 bytes.
     *
     * @param name such as {@code "filename"}
     * @return the string, or null if it was not recorded or its memory could not be read
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public String string(String name) {
        return string(indexOf(name));
    }

    /**
     * Reads what was returned. A system call that failed gives its errno, negated.
     *
     * @return the value. For a kernel function, cast it to the function's return type.
     * @throws IllegalStateException unless the probe is at an exit or a return
     */
    public long result() {
        if (!source.hasResult) {
            throw new IllegalStateException("only a syscallExit or a kretprobe has a result");
        }
        return words[RESULT];
    }

    /**
     * Reads how long a function took.
     *
     * @return the nanoseconds from its entry to its return
     * @throws IllegalStateException unless the probe is a {@link Probe#kretprobe}
     */
    public long durationNanos() {
        if (!source.hasResult || !(source instanceof FunctionSource)) {
            throw new IllegalStateException("only a kretprobe has a duration");
        }
        return words[DURATION];
    }

    /**
     * Names the kernel functions that led here.
     *
     * @return the functions, innermost first. At most 32 frames are recorded, and the probe's own
     *     are then left out. The list is empty without {@link Probe#withKernelStack}
     */
    public List<String> kernelStack() {
        List<String> frames = new ArrayList<>();
        int at = findExtra(STACK);

        for (int i = 0; at >= 0 && i < extraSize(at) / Long.BYTES; i++) {
            String frame = symbol(words[at + 1 + i]);

            if (!frames.isEmpty() || !isOfTheProbe(frame)) {
                frames.add(frame);
            }
        }
        return List.copyOf(frames);
    }

    private static boolean isOfTheProbe(String frame) {
        for (String part : Arrays.asList("[kjvm]", "perf_", "probe", "ftrace", "rethook", "0x",
                "pre_handler", "traceiter", "hrtimer_", "sysvec_", "break_hook", "brk_handler",
                "do_debug_exception", "el1_dbg", "el1h_64_sync", "int3", "optimized_callback")) {
            if (frame.contains(part)) {
                return true;
            }
        }
        return false;
    }

    /** {@return the thread, the name and all arguments, for people; its format may change} */
    @Override
    public String toString() {
        StringJoiner call = new StringJoiner(", ", comm() + "/" + tid() + " " + name() + "(", ")");
        Field[] fields = layout().fields;

        for (int i = 0; i < fields.length; i++) {
            String string = string(i);

            call.add(fields[i].name() + "=" + (string != null
                    ? '"' + string + (isCut(i) ? "\"..." : "\"")
                    : switch (fields[i].kind()) {
                        case NUMBER -> Long.toString(number(fields[i]));
                        case POINTER, STRING -> "0x" + Long.toHexString(number(fields[i]));
                        default -> "...";
                    }));
        }
        return printable(source.hasResult ? call + " = " + result() : call.toString());
    }

    private static String printable(String text) {
        StringBuilder safe = new StringBuilder();

        for (char c : text.toCharArray()) {
            if (Character.isISOControl(c)) {
                safe.append(c < 0x10 ? "\\x0" : "\\x").append(Integer.toHexString(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    private Layout layout() {
        return source.layout((char) (words[UID] >>> 32));
    }

    private int indexOf(String name) {
        int index = layout().indexOf(name);

        if (index < 0) {
            throw new IllegalArgumentException(name() + " has no argument '" + name + "', only "
                    + argNames());
        }
        return index;
    }

    /**
     * If the kernel does not describe a system call's parameters, its arguments are still available
     * as registers.
     */
    private Field field(int index) {
        Field[] fields = layout().fields;

        if (index >= fields.length && source instanceof SyscallSource) {
            fields = Layout.REGISTERS.fields;
        }
        return fields[Objects.checkIndex(index, fields.length)];
    }

    /**
     * A field never crosses a word boundary. It reads as 0 if the record was truncated before it.
     */
    private long number(Field field) {
        int word = field.offset() / Long.BYTES;
        int unused = Long.SIZE - field.size() * Byte.SIZE;
        long bits = word < extras() ? words[word] >>> (field.offset() * Byte.SIZE) << unused : 0;

        return field.signed() ? bits >> unused : bits >>> unused;
    }

    private int extras() {
        return (int) (words[UID] >>> 48);
    }

    private int extraSize(int at) {
        return (int) (words[at] >>> 32);
    }

    private int findExtra(int what) {
        for (int at = extras(); at < words.length; at += 1 + (extraSize(at) + 7) / Long.BYTES) {
            if ((int) words[at] == what) {
                return at;
            }
        }
        return -1;
    }

    private static native String text(long[] words, int offset, int maxSize);

    private static native String symbol(long address);
}
