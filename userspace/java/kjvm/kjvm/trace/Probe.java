// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import kjvm.Attachment;

/**
 * A place in the kernel to watch, and what to record there.
 *
 * <pre>{@code
 * Probe.syscallExit("openat").comm("nginx").attach(event ->
 *     System.out.println(event.string("filename") + " = " + event.result()));
 * }</pre>
 *
 * <p>A probe only copies an {@link Event} into a buffer, called a ring. So the kernel never waits
 * for a handler, and a handler cannot change the traced call. One thread calls all of a VM's trace
 * handlers, one at a time and in the order of the events, so they can share a plain
 * {@code HashMap}. An event that does not fit in the ring is lost. Losses are
 * {@linkplain Attachment#lost counted} and reported on stderr. The VM's own threads are not
 * recorded, nor is the process that started it, unless {@link #pid} names it.
 *
 * <p>When the program ends, recording stops and the handlers get what was recorded. Only then do
 * its shutdown hooks run.
 *
 * <p>A probe never changes: each of the methods that refine it gives a new one.
 */
public final class Probe {
    // The longs of struct kjvm_probe_settings.
    static final int TRACER = 0;
    static final int TAG = 1;
    private static final int PID = 2;
    private static final int USER_STRINGS = 3;
    private static final int KERNEL_STRINGS = 4;
    private static final int STACK = 5;
    private static final int COMM = 6;
    private static final int SETTINGS = 8;

    private static final int COMM_LENGTH = 15;
    private static final int MAX_HERTZ = 10_000;

    private final Source source;
    private final long[] settings;

    private Probe(Source source, long[] settings) {
        this.source = source;
        this.settings = settings;
    }

    private static Probe of(Source source) {
        return new Probe(source, new long[SETTINGS]);
    }

    /**
     * Watches system calls as they start. If you name the calls, their paths and other strings are
     * recorded too. A string that would have to be read from a disk is missing; to get it, use
     * {@link #syscallExit}. The calls of 32-bit programs are not seen.
     *
     * @param names such as {@code "openat"}; none for all
     * @return the probe
     * @throws IllegalArgumentException if there is no such call
     */
    public static Probe syscall(String... names) {
        return of(new SyscallSource(List.of(names), false));
    }

    /**
     * Watches system calls as they return, with their arguments and their
     * {@linkplain Event#result result}. By then the kernel has read their strings, so this is the
     * reliable place to get those.
     *
     * @param names such as {@code "openat"}; none for all
     * @return the probe
     * @throws IllegalArgumentException if there is no such call
     */
    public static Probe syscallExit(String... names) {
        return of(new SyscallSource(List.of(names), true));
    }

    /**
     * Watches a tracepoint. Its fields are the event's arguments. A module cannot be unloaded
     * while one of its tracepoints is watched.
     *
     * @param name as in {@code /sys/kernel/tracing/available_events}: {@code "sched:sched_switch"}
     * @return the probe
     * @throws IllegalArgumentException if there is no such tracepoint
     * @throws SecurityException without {@code --allow trace}
     */
    public static Probe tracepoint(String name) {
        String enter = "syscalls:sys_enter_";
        String exit = "syscalls:sys_exit_";

        if (name.startsWith(enter)) {
            return syscall(name.substring(enter.length()));
        }
        return name.startsWith(exit) ? syscallExit(name.substring(exit.length()))
                : of(PerfSource.tracepoint(name));
    }

    /**
     * Watches a kernel function as it is entered. The event has its first six arguments, as raw
     * registers. The probe covers every function of that name, the compiler's copies such as
     * {@code name.isra.0}, and those of modules that are loaded or reloaded later.
     *
     * @param function as in {@code /proc/kallsyms}, or {@code "module:function"}
     * @return the probe
     */
    public static Probe kprobe(String function) {
        return of(new FunctionSource(function, false));
    }

    /**
     * Watches a kernel function as it returns. The event has the arguments that it was called
     * with, its {@linkplain Event#result result} and its {@linkplain Event#durationNanos duration}.
     *
     * @param function as for {@link #kprobe}
     * @return the probe
     */
    public static Probe kretprobe(String function) {
        return of(new FunctionSource(function, true));
    }

    /**
     * Looks at what each CPU is running, at a fixed rate.
     *
     * @param hertz how often in a second, from 1 to 10,000
     * @return the probe
     */
    public static Probe sample(int hertz) {
        if (hertz < 1 || hertz > MAX_HERTZ) {
            throw new IllegalArgumentException("the rate must be from 1 to " + MAX_HERTZ
                    + " Hz, not " + hertz);
        }
        return of(PerfSource.sampler(hertz));
    }

    /**
     * Records only one process. Other events cost no room in the ring, and no handler's time.
     *
     * @param pid the process, as {@link Event#pid} numbers it; all of its threads count
     * @return a new probe with that setting
     */
    public Probe pid(int pid) {
        if (pid <= 0) {
            throw new IllegalArgumentException("a pid is positive, not " + pid);
        }
        return with(PID, pid);
    }

    /**
     * Records only threads of one name. Other events cost no room in the ring, and no handler's
     * time.
     *
     * @param name as {@code ps -o comm} shows it; like the kernel, this keeps the first 15 bytes
     * @return a new probe with that setting
     */
    public Probe comm(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        long[] words = new long[2];

        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("no thread has the name '" + name + "'");
        }
        for (int i = 0; i < Math.min(bytes.length, COMM_LENGTH); i++) {
            words[i / Long.BYTES] |= (bytes[i] & 0xffL) << (i % Long.BYTES * Byte.SIZE);
        }
        return with(COMM, words[0]).with(COMM + 1, words[1]);
    }

    /**
     * Records a string in the traced process's memory, up to 255 bytes, for
     * {@link Event#string(int)}.
     *
     * @param argument the index of the argument that points to the string, from 0 to 5
     * @return a new probe with that setting
     */
    public Probe withUserString(int argument) {
        return withString(USER_STRINGS, argument);
    }

    /**
     * Records a string in the kernel's memory, up to 255 bytes, for {@link Event#string(int)}.
     *
     * @param argument the index of the argument that points to the string, from 0 to 5
     * @return a new probe with that setting
     */
    public Probe withKernelString(int argument) {
        return withString(KERNEL_STRINGS, argument);
    }

    /** {@return a probe that also records the {@linkplain Event#kernelStack kernel's stack}} */
    public Probe withKernelStack() {
        return with(STACK, 1);
    }

    /**
     * Starts to watch. Closing the attachment waits until the handler has seen what was recorded,
     * as {@link #flush} does. If the handler throws, the failure is counted and logged, and the
     * handler still gets the next event.
     *
     * @param handler gets each event
     * @return the attachment
     * @throws IllegalArgumentException if there is no such function, or it may not be probed
     * @throws IllegalStateException if the program's shutdown has begun
     * @throws SecurityException without {@code --allow trace}, or if the kernel is locked down
     */
    public Attachment attach(Consumer<? super Event> handler) {
        return Tracer.attach(source, settings.clone(), Objects.requireNonNull(handler, "handler"));
    }

    /**
     * Waits until the handlers have seen all events up to now. It returns at once in a trace
     * handler. It stops waiting if a handler has been reported as stuck, or if the heap stays full.
     * With {@link kjvm.OneAtATime}, other callbacks may run while it waits.
     */
    public static void flush() {
        Tracer.flush();
    }

    /** {@return its kind and name, as {@code kjvm hooks} shows them} */
    @Override
    public String toString() {
        return source.kind + " " + source.name;
    }

    private Probe withString(int setting, int argument) {
        if (source instanceof PerfSource) {
            throw new IllegalStateException(this + " has no registers; its strings are fields");
        }
        return with(setting, settings[setting] | 1L << Objects.checkIndex(argument, Layout.ARGS));
    }

    private Probe with(int setting, long value) {
        Probe probe = new Probe(source, settings.clone());

        probe.settings[setting] = value;
        return probe;
    }
}
