// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import kjvm.Attachment;
import kjvm.Timers;
import kjvm.trace.Event;
import kjvm.trace.Probe;
import kjvm.trace.Tally;

/**
 * Attaches probes as its argument says and prints "ready". At the end of its input it closes them,
 * and prints each fact that they saw with how often. The programs to watch are named "subject".
 */
public class Watch {
    private static final Map<String, Integer> SEEN = new TreeMap<>();
    private static final List<Attachment> PROBES = new ArrayList<>();
    private static final Object GATE = new Object();

    public static void main(String[] args) throws IOException, InterruptedException {
        String[] names = Arrays.copyOfRange(args, 1, args.length);

        switch (args[0]) {
            case "kinds" -> kinds();
            case "pid" -> attach(Probe.syscall("write").pid(Integer.parseInt(args[1])),
                    event -> see("write by " + event.pid()));
            case "namespace" -> {
                attach(Probe.syscall("write").pid(500), event -> see("chosen " + event.comm()));
                subject(Probe.syscall("write"), event -> see(event.pid() + "/" + event.tid()));
            }
            case "strings" -> subject(Probe.syscall(names), Watch::seeStrings);
            case "flood" -> attach(Probe.syscall(), event -> SEEN.merge(
                    event.comm() + " " + event.name(), 1, Integer::sum));
            case "slow" -> slow(args[1]);
            case "cut-short" -> cutShort();
            case "odd" -> odd();
            case "cpus" -> cpus();
            case "failures" -> failures();
            case "everything" -> everything();
            case "functions" -> {
                for (String name : names) {
                    attach(Probe.kprobe(name), event -> see(event.name()));
                    attach(Probe.kretprobe(name), event -> see(event.name() + " returned"));
                }
            }
            case "tracepoint" -> attach(Probe.tracepoint(args[1]), event -> see(event.name()));
            case "later" -> {
                Probe.syscall("write").attach(event -> { }).close();
                System.out.println("ready");
                System.in.readAllBytes();
                Probe.syscall("write").attach(event -> { }).close();
            }
            default -> refusals();
        }
        synchronized (GATE) {
            System.out.println("ready");
            System.in.readAllBytes();
        }
        // Closing does not wait for a handler that the watchdog has reported.
        while (args[0].equals("failures") && PROBES.get(0).calls() + PROBES.get(0).lost() < 1000) {
            Thread.sleep(10);
        }
        PROBES.forEach(Attachment::close);
        SEEN.forEach((fact, count) -> System.out.println(count + " " + fact));
        for (Attachment probe : PROBES) {
            System.out.println(probe + ": " + (probe.calls() + probe.lost()) + " events, "
                    + probe.lost() + " lost, " + probe.failures() + " failures");
        }
    }

    private static void see(String fact) {
        SEEN.merge(fact, 1, Integer::sum);
    }

    private static void attach(Probe probe, Consumer<Event> handler) {
        PROBES.add(probe.attach(handler));
    }

    private static void subject(Probe probe, Consumer<Event> handler) {
        attach(probe.comm("subject"), handler);
    }

    private static void kinds() {
        Map<Integer, Event> entries = new HashMap<>();
        long start = System.nanoTime();

        subject(Probe.syscall("write"), event -> {
            see("enter " + event.name() + event.argNames() + " " + event.arg("fd") + " "
                    + event.arg(2) + " uid " + event.uid() + " cpu " + event.cpu());
            entries.put(event.tid(), event);
        });
        subject(Probe.tracepoint("syscalls:sys_exit_write"), event -> {
            long entry = entries.remove(event.tid()).nanoTime();

            see("exit " + event.result() + " in order " + (start < entry
                    && entry <= event.nanoTime() && event.nanoTime() <= System.nanoTime()));
        });
        subject(Probe.syscallExit("openat"), event -> {
            if (event.string("filename").startsWith("/absent")) {
                see("open " + event.string(1).length() + " " + event.arg("dfd") + " "
                        + event.result() + (event.isCut("filename") ? " cut" : ""));
            }
        });
        // With frame pointers, the stack at a function's entry lacks its caller.
        subject(Probe.kprobe("vfs_write").withKernelStack().withUserString(1).withKernelString(2),
                event -> see("kprobe " + event.arg(2) + " '" + event.string(1) + "' "
                        + event.string(2) + " from "
                        + event.kernelStack().subList(0, 2).toString().contains("sys_write")));
        subject(Probe.kretprobe("vfs_write"), event -> see("kretprobe " + event.arg(2) + " "
                + event.result() + " " + (event.durationNanos() > 0)));
        subject(Probe.tracepoint("sched:sched_process_exec"), event -> see("exec "
                + event.string("filename") + " " + (event.arg("pid") == event.pid())));
        subject(Probe.tracepoint("sched:sched_switch"), event -> SEEN.put("switch from "
                + event.string("prev_comm") + " " + (event.arg("prev_pid") == event.tid()), 1));
        subject(Probe.tracepoint("sched:sched_process_exit"), event -> see(event.toString()));
        attach(Probe.sample(500).withKernelStack(),
                event -> SEEN.put("sampled " + event.name(), 1));
    }

    private static void seeStrings(Event event) {
        for (String argument : event.argNames()) {
            String string = event.string(argument);

            if (string != null && string.startsWith("/absent/")) {
                see(string);
            }
        }
    }

    private static void slow(String program) {
        Consumer<Event> handler = event -> LockSupport.parkNanos(100_000);

        subject(Probe.syscall("kill"), handler);
        subject(Probe.uprobe(program, "doubled"), handler);
        if (!Probe.list("tracepoint:exceptions:page_fault_user").isEmpty()) {
            subject(Probe.tracepoint("exceptions:page_fault_user"), handler);
        }
    }

    private static void cutShort() throws IOException, InterruptedException {
        CountDownLatch tried = new CountDownLatch(1);

        try (Tally<Long> calls = Probe.syscall("fsync").count("fd")) {
            System.out.println("ready");
            System.in.readAllBytes();
            Timers.after(Duration.ofMillis(1), () -> {
                try {
                    calls.read();
                } finally {
                    tried.countDown();
                }
            });
            tried.await();
            System.out.println(calls.read().values().stream().mapToLong(n -> n).sum() + " calls");
        }
    }

    private static void odd() {
        attach(Probe.syscall("execveat"), event -> see("enter " + event.string("filename")));
        attach(Probe.syscallExit("execveat"), event -> see(event.name() + " " + event.arg("fd")
                + " " + event.string("filename") + " = " + event.result()));
        attach(Probe.syscallExit("execve"), event -> see(event.name() + " "
                + event.string("filename") + " = " + event.result()));
        subject(Probe.syscallExit("rt_sigreturn"), event -> see(event.name()));
        subject(Probe.syscall("fsconfig", "quotactl"), Watch::seeStrings);
    }

    private static void cpus() {
        subject(Probe.tracepoint("sched:sched_process_exec"), event -> see("exec " + event.cpu()));
        subject(Probe.sample(99), event -> {
            if (event.cpu() == 1 && SEEN.put("sample of " + event.pid(), 1) == null) {
                System.out.println("sampled " + event.pid());
            }
        });
    }

    /** The first handler holds up the thread until the end, so the small ring overflows. */
    private static void failures() {
        subject(Probe.syscall("write"), event -> {
            synchronized (GATE) {
                event.arg("size");
            }
        });
    }

    /** Probes on what the tracer itself runs, and on all that it could feed itself with. */
    private static void everything() {
        TreeSet<String> names = new TreeSet<>();
        Consumer<Event> handler = event -> {
            if (names.add(event.comm())) {
                System.out.println("saw " + event.comm());
            }
        };

        for (String function : List.of("mutex_unlock", "schedule")) {
            attach(Probe.kretprobe(function), handler);
        }
        for (String function : List.of("ktime_get_mono_fast_ns", "irq_work_queue")) {
            attach(Probe.kprobe(function), event -> { });
        }
        attach(Probe.tracepoint("sched:sched_switch"), event -> {
            if (event.string("next_comm").equals("Tracer")) {
                see("a switch to the tracer");
            }
        });
        attach(Probe.syscall(), handler);
    }

    private static void refusals() {
        List<Runnable> attempts = List.of(
                () -> Probe.kprobe("vfs_read").attach(event -> { }).close(),
                () -> Probe.syscall("opennat"),
                () -> Probe.tracepoint("sched_switch"),
                () -> Probe.tracepoint("ftrace:function"),
                () -> Probe.kprobe("no_such_function").attach(event -> { }),
                () -> Probe.kretprobe("").attach(event -> { }),
                () -> Probe.kprobe("do_int3").attach(event -> { }),
                () -> Probe.kprobe("x".repeat(1000)).attach(event -> { }),
                () -> Probe.kprobe("vfs_read").withUserString(6),
                () -> Probe.sample(0));

        for (Runnable attempt : attempts) {
            try {
                attempt.run();
                System.out.println("accepted");
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
