// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import kjvm.Attachment;
import kjvm.trace.Probe;
import kjvm.util.Histogram;

/**
 * kjvm's side of selftests/bench/tracing. It says when it is ready. After a byte of input, it says
 * when the handlers have caught up, and then prints how many events it saw and how many were lost.
 */
public class Tracers {
    private static long count;

    public static void main(String[] args) throws IOException {
        Map<String, Integer> counts = new HashMap<>();
        Histogram histogram = new Histogram();
        Attachment probe = switch (args[0]) {
            case "count-tally" -> Probe.syscall("write").count();
            case "count-handler" -> Probe.syscall("write").attach(event -> count++);
            case "names-tally" -> Probe.syscall().count("comm");
            case "names-handler" -> Probe.syscall().attach(
                    event -> counts.merge(event.comm(), 1, Integer::sum));
            case "latency-tally" -> Probe.kretprobe("vfs_write").histogram("duration");
            default -> Probe.kretprobe("vfs_write").attach(
                    event -> histogram.record(event.durationNanos()));
        };

        System.out.println("ready");
        System.in.read();
        Probe.flush();
        System.out.println("done");
        probe.close();
        System.out.println(probe.calls() + " " + probe.lost());
    }
}
