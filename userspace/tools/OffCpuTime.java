// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kjvm.Timers;
import kjvm.trace.Event;
import kjvm.trace.Probe;

/**
 * Adds up the microseconds that threads spend off the CPU, by the kernel's stack where they left
 * it. Each line is a folded stack, from which a flame graph can be drawn.
 *
 * <p>Usage: kjvm tool offcputime [SECONDS]
 */
public class OffCpuTime {
    /** These bits of its state are set when a thread leaves the CPU for the last time. */
    private static final int DEAD = 0x30;

    public static void main(String[] args) {
        Map<Long, Event> departures = new HashMap<>();
        Map<List<String>, Long> nanos = new HashMap<>();

        Probe.tracepoint("sched:sched_switch").withOwnThreads().withKernelStack().attach(event -> {
            Event left = departures.remove(event.arg("next_pid"));

            if (event.arg("prev_pid") != 0 && (event.arg("prev_state") & DEAD) == 0) {
                departures.put(event.arg("prev_pid"), event);
            }
            if (left != null) {
                List<String> stack = new ArrayList<>(left.kernelStack());

                stack.add(left.comm());
                nanos.merge(stack, event.nanoTime() - left.nanoTime(), Long::sum);
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> print(nanos)));
        System.err.println("Microseconds off the CPU, by stack; Ctrl-C ends.");
        if (args.length > 0) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[0])), () -> System.exit(0));
        }
    }

    private static void print(Map<List<String>, Long> nanos) {
        nanos.entrySet().stream().sorted(Map.Entry.comparingByValue()).forEach(row -> {
            List<String> stack = new ArrayList<>(row.getKey());

            Collections.reverse(stack);
            stack.replaceAll(frame -> Event.printable(frame).replace(';', ':'));
            System.out.println(String.join(";", stack) + " " + row.getValue() / 1000);
        });
    }
}
