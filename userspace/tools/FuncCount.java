// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import kjvm.Timers;
import kjvm.trace.Probe;
import kjvm.trace.Tally;

/**
 * Counts the calls of the kernel functions that match a pattern, such as 'vfs_*'.
 *
 * <p>Usage: kjvm tool funccount PATTERN [SECONDS]
 */
public class FuncCount {
    public static void main(String[] args) {
        Tally<Long> calls = Probe.kprobe(args[0]).count("name");

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(calls)));
        System.out.println("Counting calls; Ctrl-C ends.");
        if (args.length > 1) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[1])), () -> System.exit(0));
        }
    }
}
