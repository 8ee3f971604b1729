// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;
import kjvm.net.Address;

/**
 * What a {@link Probe} recorded. It never changes, and may be kept.
 *
 * <p>Its arguments are the parameters of a system call or a function, under the kernel's names for
 * them, or a tracepoint's fields. Each method that takes a name also takes an expression that was
 * given to {@link Probe#with}. {@link #toString} shows them all. Names and strings are chosen by
 * the traced program, and can hold any character: see {@link #printable}.
 *
 * <p>{@link TestEvent} makes up events for unit tests.
 */
public abstract sealed class Event permits KernelEvent, TestEvent {
    Event() {
    }

    /** {@return the system call, function or tracepoint, such as {@code "openat"}} */
    public abstract String name();

    /** {@return when it happened, on the clock of {@link System#nanoTime}} */
    public abstract long nanoTime();

    /** {@return the CPU that it happened on} */
    public abstract int cpu();

    /**
     * {@return the process that was running} It has the number that {@code ps} shows to whoever
     * started the VM. A process outside their pid namespace is 0, and so is an idle CPU.
     */
    public abstract int pid();

    /** {@return the thread that was running, numbered as for {@link #pid}} */
    public abstract int tid();

    /** {@return that thread's real user} */
    public abstract int uid();

    /** {@return that thread's real group} */
    public abstract int gid();

    /** {@return the parent of the process, numbered as for {@link #pid}} */
    public abstract int ppid();

    /** {@return that thread's name, of at most 15 bytes} */
    public abstract String comm();

    /** {@return the names of the arguments, in order} */
    public abstract List<String> argNames();

    /**
     * Reads an argument that is a number or a pointer.
     *
     * @param index from 0
     * @return its value, as for {@link #arg(String)}
     * @throws IllegalArgumentException if the argument is not a number
     */
    public abstract long arg(int index);

    /**
     * Reads an argument or an expression that is a number or a pointer. It has the sign and the
     * width of its type, and a big-endian type such as {@code __be16} is converted.
     *
     * @param name such as {@code "count"}
     * @return its value, or 0 if a pointer on the way to it was null or wild
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public abstract long arg(String name);

    /**
     * Tells whether an argument or an expression could be read.
     *
     * @param name such as {@code "file->f_inode->i_ino"}
     * @return false if a pointer on the way to it was null or wild
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public abstract boolean has(String name);

    /**
     * Reads an argument that is a string. It is cut at 255 bytes.
     *
     * @param index from 0
     * @return the string, or null if it was not recorded or its memory could not be read
     */
    public abstract String string(int index);

    /**
     * Reads an argument or an expression that is a string, or the name of an enum's constant. A
     * string is cut at 255 bytes, but the result of {@code path()} is not.
     *
     * @param name such as {@code "filename"}
     * @return the string, or null if it was not recorded or its memory could not be read
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public abstract String string(String name);

    /**
     * Tells whether {@link #string(int)} gives only the start of a string.
     *
     * @param index from 0
     * @return whether the string was longer than what is given
     */
    public abstract boolean isCut(int index);

    /**
     * Tells whether {@link #string(String)} gives only the start of a string. For {@code "argv"},
     * it tells the same of {@link #argv}.
     *
     * @param name such as {@code "filename"}
     * @return whether the string was longer than what is given
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public abstract boolean isCut(String name);

    /**
     * Reads the bytes of an array, a structure or a number, in the order that they have in memory.
     *
     * @param name such as {@code "bytes(buf, count)"}
     * @return a copy, or null if they could not be read
     * @throws IllegalArgumentException if there is none of that name; the message lists them
     */
    public abstract byte[] bytes(String name);

    /**
     * Reads an array of numbers.
     *
     * @param name such as {@code "args"}
     * @return its elements, or null if they could not be read
     * @throws IllegalArgumentException if there is none of that name, or it is no such array
     */
    public abstract long[] array(String name);

    /**
     * Reads an IP address, from anything that has 4 or 16 bytes, or from a {@code struct sockaddr}.
     *
     * @param name such as {@code "daddr"}
     * @return the address, or null if it could not be read or is of another family
     * @throws IllegalArgumentException if there is none of that name, or it is no address
     */
    public abstract Address address(String name);

    /**
     * Reads the port in a {@code struct sockaddr}.
     *
     * @param name such as {@code "uservaddr"}
     * @return the port, or -1 if it could not be read or the address is not of IP
     * @throws IllegalArgumentException if there is none of that name, or it is no such address
     */
    public abstract int port(String name);

    /**
     * Reads a program's arguments, up to 4,096 bytes of them. At {@code execve}, {@code execveat}
     * and {@code sched:sched_process_exec} they are those of the new program. Any other probe has
     * those of the running process if it was given {@code with("argv")}.
     *
     * @return the words, with the program's own name first; empty if they were not recorded
     */
    public abstract List<String> argv();

    /**
     * Reads what was returned. A system call that failed gives its errno, negated.
     *
     * @return the value, with the sign and the width of the function's return type
     * @throws IllegalStateException unless the probe is at an exit or a return
     */
    public abstract long result();

    /**
     * Reads how long a function took.
     *
     * @return the nanoseconds from its entry to its return
     * @throws IllegalStateException unless the probe is a {@link Probe#kretprobe}
     */
    public abstract long durationNanos();

    /**
     * Names the kernel functions that led here.
     *
     * @return the functions, innermost first. At most 64 frames are recorded, and the probe's own
     *     are then left out. The list is empty without {@link Probe#withKernelStack}
     */
    public abstract List<String> kernelStack();

    /**
     * Names the functions of the process that led here. It follows frame pointers, and looks the
     * names up now, so a process that has ended may give only addresses.
     *
     * @return the functions, innermost first. The list is empty without {@link Probe#withUserStack}
     */
    public abstract List<String> userStack();

    /** {@return the thread, the name and all arguments, for people; its format may change} */
    @Override
    public abstract String toString();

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
}
