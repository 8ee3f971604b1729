// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import kjvm.Timers;
import kjvm.trace.Probe;
import kjvm.util.Histogram;

/**
 * Shows how long each block device takes for its requests, as a histogram.
 *
 * <p>Usage: kjvm tool biolatency [SECONDS]
 */
public class BioLatency {
    /** The kernel keeps a device's minor number in this many bits. */
    private static final int MINOR_BITS = 20;

    public static void main(String[] args) {
        // By device, and then by the first sector of the request.
        Map<Long, Map<Long, Long>> issued = new HashMap<>();
        Map<Long, Histogram> micros = new TreeMap<>();

        Probe.tracepoint("block:block_rq_issue").attach(event ->
                issued.computeIfAbsent(event.arg("dev"), device -> new HashMap<>())
                        .put(event.arg("sector"), event.nanoTime()));
        Probe.tracepoint("block:block_rq_complete").attach(event -> {
            Map<Long, Long> requests = issued.get(event.arg("dev"));
            Long since = requests == null ? null : requests.remove(event.arg("sector"));

            if (since != null) {
                micros.computeIfAbsent(event.arg("dev"), device -> new Histogram())
                        .record((event.nanoTime() - since) / 1000);
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> micros.forEach((device, times) ->
                System.out.println("\ndevice " + (device >> MINOR_BITS) + ":"
                        + device % (1 << MINOR_BITS) + ", " + times.count() + " requests\n"
                        + times))));
        System.out.println("Microseconds for each request to a block device; Ctrl-C ends.");
        if (args.length > 0) {
            Timers.after(Duration.ofSeconds(Long.parseLong(args[0])), () -> System.exit(0));
        }
    }
}
