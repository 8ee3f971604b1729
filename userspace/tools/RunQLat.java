// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import kjvm.Timers;
import kjvm.trace.Probe;
import kjvm.util.Histogram;

/**
 * Shows how long threads that could run had to wait for a CPU, as a histogram.
 *
 * <p>Usage: kjvm tool runqlat [SECONDS]
 */
public class RunQLat {
    /** If none of these bits of its state is set, a thread that leaves the CPU can still run. */
    private static final int ASLEEP = 0xff;

    public static void main(String[] args) {
        Map<Long, Long> waitingSince = new HashMap<>();
        Histogram micros = new Histogram();

        for (String wake : new String[] {"sched:sched_wakeup", "sched:sched_wakeup_new"}) {
            Probe.tracepoint(wake).withOwnThreads()
                    .attach(event -> waitingSince.put(event.arg("pid"), event.nanoTime()));
        }
        Probe.tracepoint("sched:sched_switch").withOwnThreads().attach(event -> {
            long previous = event.arg("prev_pid");
            Long since = waitingSince.remove(event.arg("next_pid"));

            // The thread 0 stands for an idle CPU.
            if (previous != 0 && (event.arg("prev_state") & ASLEEP) == 0) {
                waitingSince.put(previous, event.nanoTime());
            } else {
                waitingSince.remove(previous);
            }
            if (since != null) {
                micros.record((event.nanoTime() - since) / 1000);
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(micros)));
        System.out.println("Microseconds spent waiting for a CPU; Ctrl-C ends.");
        if (args.length > 0) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[0])), () -> System.exit(0));
        }
    }
}
