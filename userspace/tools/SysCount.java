// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import kjvm.Timers;
import kjvm.trace.Probe;
import kjvm.trace.Tally;

/**
 * Counts system calls by their name. With -P, it counts them by process too.
 *
 * <p>Usage: kjvm tool syscount [-P] [SECONDS]
 */
public class SysCount {
    public static void main(String[] args) {
        int options = args.length > 0 && args[0].equals("-P") ? 1 : 0;
        Tally<Long> calls = options > 0 ? Probe.syscall().count("name", "pid", "comm")
                : Probe.syscall().count("name");

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(calls)));
        System.out.println("Counting system calls; Ctrl-C ends.");
        if (args.length > options) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[options])), () -> System.exit(0));
        }
    }
}
