// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.List;
import kjvm.Timers;
import kjvm.trace.Event;
import kjvm.trace.Probe;
import kjvm.trace.Tally;

/**
 * Samples what the CPUs run, 49 times a second, and counts the stacks. Each line is a folded stack,
 * from which a flame graph can be drawn.
 *
 * <p>Usage: kjvm tool profile [SECONDS]
 */
public class Profile {
    public static void main(String[] args) throws InterruptedException {
        Tally<Long> samples = Probe.sample(49).where("pid != 0").count("comm", "ustack", "kstack");

        Runtime.getRuntime().addShutdownHook(new Thread(() -> samples.read().forEach((key, count) ->
                System.out.println(frame(key.get(0)) + folded(key.get(1)) + folded(key.get(2)) + " "
                        + count))));
        System.err.println("Sampling stacks; Ctrl-C ends.");
        if (args.length > 0) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[0])), () -> System.exit(0));
        }
        // Reading looks up the names of a process's functions, which needs the process to be alive.
        // That can take longer than a timer's handler may.
        for (;;) {
            Thread.sleep(1000);
            samples.read();
        }
    }

    private static String folded(Object stack) {
        StringBuilder line = new StringBuilder();

        for (Object function : (List<?>) stack) {
            line.insert(0, frame(function)).insert(0, ';');
        }
        return line.toString();
    }

    private static String frame(Object name) {
        return Event.printable((String) name).replace(';', ':');
    }
}
