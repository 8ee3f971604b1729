// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import kjvm.Attachment;
import kjvm.trace.Settings.Mode;
import kjvm.util.Histogram;

/**
 * A place in the kernel to watch, and what to record there.
 *
 * <pre>{@code
 * Probe.syscallExit("openat").comm("nginx").attach(event ->
 *     System.out.println(event.string("filename") + " = " + event.result()));
 * }</pre>
 *
 * <p>A probe only copies an {@link Event} into a buffer, called a ring, so a handler cannot change
 * the traced call. One thread calls all of a VM's trace handlers, one at a time and in the order of
 * the events, so they can share a plain {@code HashMap}. If a ring fills up, the tasks that fill it
 * wait for the handlers, unless the VM is paused or stuck. An event that still does not fit is
 * lost. Losses are {@linkplain Attachment#lost counted} and reported on stderr. The VM's own
 * threads are not recorded, nor is the process that started it, unless {@link #pid} names it.
 *
 * <p>A probe can also keep a {@link Tally} itself, with no events at all. The name of a system
 * call, a tracepoint or a function may be a pattern, with the wildcards of the shell.
 *
 * <p>When the program ends, recording stops and the handlers get what was recorded. Only then do
 * its shutdown hooks run.
 *
 * <p>A probe never changes: each of the methods that refine it gives a new one.
 */
public final class Probe {
    private static final int COMM_LENGTH = 15;
    private static final int MAX_HERTZ = 10_000;
    private static final int MAX_TRACEPOINTS = 256;

    private final String name;

    /** One for each hook. Only a pattern needs more than one. */
    private final List<Settings> parts = new ArrayList<>();

    private Probe(String name) {
        this.name = name;
    }

    private static Probe of(Source source) {
        return of(source.name, List.of(source));
    }

    private static Probe of(String name, List<Source> sources) {
        Probe probe = new Probe(name);

        for (Source source : sources) {
            probe.parts.add(new Settings(source));
        }
        return probe;
    }

    /**
     * Watches system calls as they start. If you name the calls, their paths and other strings are
     * recorded too. A string that would have to be read from a disk is missing; to get it, use
     * {@link #syscallExit}.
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
        if (name.startsWith(exit)) {
            return syscallExit(name.substring(exit.length()));
        }
        Probe probe = of(name, tracepointsOf(name));

        for (Settings part : probe.parts) {
            if (part.source.name.equals("sched:sched_process_exec")) {
                part.add(Expression.compile(part.source, "argv"));
            }
        }
        return probe;
    }

    private static List<Source> tracepointsOf(String name) {
        Source only = Catalog.isPattern(name) ? null : PerfSource.tracepoint(name);
        List<Source> sources = Catalog.isPattern(name)
                ? Catalog.tracepoints(name, MAX_TRACEPOINTS + 1)
                : only == null ? List.of() : List.of(only);

        if (sources.isEmpty()) {
            throw new IllegalArgumentException("the kernel has no tracepoint '" + name
                    + "'; 'kjvm probes' lists them, as in 'sched:sched_switch'");
        }
        if (sources.size() > MAX_TRACEPOINTS) {
            throw new IllegalArgumentException("'" + name + "' matches more than "
                    + MAX_TRACEPOINTS + " tracepoints, which is all that a probe can cover");
        }
        return sources;
    }

    /**
     * Watches a kernel function as it is entered. The event has its arguments, with their
     * names and types if the kernel describes them. The probe covers every function of that name,
     * the compiler's copies such as {@code name.isra.0}, and those of modules that are loaded or
     * reloaded later.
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
     * Watches a kernel function as it is entered, with a trampoline of BPF. That costs less than a
     * {@link #kprobe}, but needs Linux 6.12, and a function whose types the kernel describes.
     *
     * @param function as {@code kjvm probes} lists it
     * @return the probe
     * @throws IllegalArgumentException if there is no such function
     */
    public static Probe fentry(String function) {
        return of(function, TrampolineSource.of(function, false));
    }

    /**
     * Watches a kernel function as it returns, like {@link #fentry}. The event has its arguments
     * and its {@linkplain Event#result result}. Any number of calls can be in progress at once.
     *
     * @param function as for {@link #fentry}
     * @return the probe
     * @throws IllegalArgumentException if there is no such function
     */
    public static Probe fexit(String function) {
        return of(function, TrampolineSource.of(function, true));
    }

    /**
     * Watches a function of a program or library, in every process. The event has the registers
     * {@code arg0} to {@code arg5}.
     *
     * @param path the file's absolute path
     * @param function as in the file's symbol table
     * @return the probe
     */
    public static Probe uprobe(String path, String function) {
        return of(new ProgramSource(path, function, false, false));
    }

    /**
     * Watches a function of a program or library as it returns. The event has only its
     * {@linkplain Event#result result}.
     *
     * @param path the file's absolute path
     * @param function as in the file's symbol table
     * @return the probe
     */
    public static Probe uretprobe(String path, String function) {
        return of(new ProgramSource(path, function, true, false));
    }

    /**
     * Watches a marker that a program has for USDT. The event has its first six arguments, as
     * {@code arg0} to {@code arg5}.
     *
     * @param path the file's absolute path
     * @param marker its provider and name, such as {@code "python:function__entry"}
     * @return the probe
     */
    public static Probe usdt(String path, String marker) {
        return of(new ProgramSource(path, marker, false, true));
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
        Probe probe = copy();

        for (Settings part : probe.parts) {
            part.pid = pid;
        }
        return probe;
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
        Probe probe = copy();

        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("no thread has the name '" + name + "'");
        }
        for (Settings part : probe.parts) {
            part.comm = Arrays.copyOf(bytes, Math.min(bytes.length, COMM_LENGTH));
        }
        return probe;
    }

    /**
     * Records the scheduler's events about the VM's own threads too. A script that times other
     * threads needs them, because the switch from a thread to the tracer is one event. Events may
     * then take a quarter of a second to reach the handler.
     *
     * @return a new probe with that setting
     * @throws IllegalStateException unless this is a tracepoint of the system "sched"
     */
    public Probe withOwnThreads() {
        Probe probe = copy();

        for (Settings part : probe.parts) {
            if (!(part.source instanceof PerfSource) || !part.source.name.startsWith("sched:")) {
                throw new IllegalStateException(this + " is no tracepoint of the scheduler");
            }
            part.seesItself = true;
        }
        return probe;
    }

    /**
     * Records or counts only the hits for which a condition holds. The probe itself tests it.
     *
     * @param condition tests of {@linkplain #with expressions} against constants, joined by
     *     {@code &&} and {@code ||}, such as {@code "retval < 0 && filename ~ '/etc/*'"}
     * @return a new probe that has this condition as well as the earlier ones
     * @throws IllegalArgumentException if the condition is wrong; the message says where
     */
    public Probe where(String condition) {
        Probe probe = copy();

        for (Settings part : probe.parts) {
            part.require(condition);
        }
        return probe;
    }

    /**
     * Records more values in each event. The event gives each under the text of its expression.
     *
     * @param expressions as in C, such as {@code "sk->__sk_common.skc_dport"}; calls of
     *     {@code str()}, {@code bytes()}, {@code path()} and {@code address()}; or facts about the
     *     process, such as {@code "cgroup"}
     * @return a new probe with that setting
     * @throws IllegalArgumentException if a name is wrong; the message lists the right ones
     */
    public Probe with(String... expressions) {
        Probe probe = copy();

        for (Settings part : probe.parts) {
            for (String expression : expressions) {
                if (part.indexOf(expression) < 0) {
                    part.add(Expression.compile(part.source, expression));
                }
            }
        }
        return probe;
    }

    /**
     * Records a string in the traced process's memory, up to 255 bytes, for
     * {@link Event#string(int)}.
     *
     * @param argument the index of the argument that points to the string, from 0 to 5
     * @return a new probe with that setting
     */
    public Probe withUserString(int argument) {
        return withString(Value.Memory.OF_PROCESS, argument);
    }

    /**
     * Records a string in the kernel's memory, up to 255 bytes, for {@link Event#string(int)}.
     *
     * @param argument the index of the argument that points to the string, from 0 to 5
     * @return a new probe with that setting
     */
    public Probe withKernelString(int argument) {
        return withString(Value.Memory.OF_KERNEL, argument);
    }

    /** {@return a probe that also records the {@linkplain Event#kernelStack kernel's stack}} */
    public Probe withKernelStack() {
        return with("$kstack");
    }

    /** {@return a probe that also records the {@linkplain Event#userStack process's stack}} */
    public Probe withUserStack() {
        return with("$ustack");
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
        Objects.requireNonNull(handler, "handler");
        if (parts.size() == 1) {
            return Tracer.attach(parts.get(0), handler);
        }
        Group group = new Group(parts.get(0).source.kind, name);

        try {
            for (Settings part : parts) {
                group.members.add(Tracer.attach(part, handler));
            }
        } catch (RuntimeException | Error e) {
            group.close();
            throw e;
        }
        return group;
    }

    /**
     * Starts to count the hits, inside the probe.
     *
     * @param keys {@linkplain #with expressions} by which to count, such as {@code "comm"}
     * @return the tally, which is attached
     */
    public Tally<Long> count(String... keys) {
        return tally(Mode.COUNTS, null, keys);
    }

    /**
     * Starts to add up a number, inside the probe.
     *
     * @param amount an {@linkplain #with expression}, such as {@code "retval"}
     * @param keys expressions by which to keep the sums apart
     * @return the tally, which is attached
     */
    public Tally<Long> sum(String amount, String... keys) {
        return tally(Mode.SUMS, Objects.requireNonNull(amount, "amount"), keys);
    }

    /**
     * Starts to keep a histogram of a number, inside the probe. Its buckets double in width.
     *
     * @param amount an {@linkplain #with expression}, such as {@code "duration / 1000"}
     * @param keys expressions by which to keep the histograms apart
     * @return the tally, which is attached
     */
    public Tally<Histogram> histogram(String amount, String... keys) {
        return tally(Mode.HISTOGRAM, Objects.requireNonNull(amount, "amount"), keys);
    }

    /**
     * Lists what can be traced, as {@code kjvm probes} does.
     *
     * @param pattern a name with wildcards, which may start with {@code "syscall:"},
     *     {@code "tracepoint:"}, {@code "kprobe:"}, {@code "uprobe:PATH:"} or {@code "usdt:PATH:"}
     * @return a line for each place, with the types of its arguments
     */
    public static List<String> list(String pattern) {
        return Catalog.list(pattern);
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
        return parts.get(0).source.kind + " " + name;
    }

    private <V> Tally<V> tally(Mode mode, String amount, String[] keys) {
        Probe probe = copy();

        for (Settings part : probe.parts) {
            part.mode = mode;
            part.parts = parts.size();
            part.values.clear();
            if (amount != null) {
                part.add(Expression.compile(part.source, amount));
                if (!part.values.get(0).isNumber()) {
                    throw new IllegalArgumentException("'" + amount + "' is no number");
                }
            }
            for (String key : keys) {
                part.add(Expression.compile(part.source, key));
            }
        }
        return new Tally<>(name, probe.parts);
    }

    private Probe withString(Value.Memory memory, int argument) {
        Probe probe = copy();
        Value value = new Value();

        if (!parts.get(0).source.hasRegisters()) {
            throw new IllegalStateException(this + " has no registers; its strings are fields");
        }
        value.text = Layout.REGISTERS.fields[Objects.checkIndex(argument, Layout.ARGS)].name();
        value.form = Value.Form.TEXT;
        value.size = Value.STRING_SIZE;
        value.memory = memory;
        value.offsets.addAll(List.of((long) argument * Long.BYTES, 0L));
        for (Settings part : probe.parts) {
            if (part.indexOf(value.text) < 0) {
                part.add(value);
            }
        }
        return probe;
    }

    private Probe copy() {
        Probe probe = new Probe(name);

        for (Settings part : parts) {
            probe.parts.add(part.copy());
        }
        return probe;
    }
}
