// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kjvm.Attachment;
import kjvm.trace.Event;
import kjvm.trace.Probe;
import kjvm.trace.Tally;

/**
 * Attaches a probe on the programs named "subject" for each argument, and prints its events, or at
 * the end of the input its tally. An argument is steps with ";" between them, such as
 * "kprobe vfs_write; with file->f_flags; where count > 1". A refusal is printed too.
 */
public class Show {
    private static volatile Event lastStack;

    public static void main(String[] args) throws IOException {
        List<Attachment> probes = new ArrayList<>();

        for (String steps : args) {
            try {
                probes.add(attach(steps));
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        System.out.println("ready");
        System.in.readAllBytes();
        if (lastStack != null) {
            System.out.println("at the end " + lastStack.userStack());
        }
        for (Attachment probe : probes) {
            probe.close();
            if (probe instanceof Tally) {
                System.out.println(probe + "\n" + probe.calls() + " counted, " + probe.lost()
                        + " lost");
            }
        }
    }

    private static Attachment attach(String steps) {
        List<String[]> reads = new ArrayList<>();
        Probe probe = null;

        for (String step : steps.split("; ")) {
            String[] words = step.split(" ", 2);
            String[] list = words.length > 1 ? words[1].split(":: ") : new String[0];

            switch (words[0]) {
                case "with" -> probe = probe.with(list);
                case "where" -> probe = probe.where(words[1]);
                case "read" -> reads.add(words[1].split(" ", 2));
                case "count" -> {
                    return probe.count(list);
                }
                case "sum" -> {
                    return probe.sum(list[0], Arrays.copyOfRange(list, 1, list.length));
                }
                case "histogram" -> {
                    return probe.histogram(list[0], Arrays.copyOfRange(list, 1, list.length));
                }
                default -> probe = create(words[0], list).comm("subject");
            }
        }
        return probe.attach(event -> print(event, reads));
    }

    private static Probe create(String kind, String[] names) {
        return switch (kind) {
            case "syscall" -> Probe.syscall(names);
            case "exit" -> Probe.syscallExit(names);
            case "tracepoint" -> Probe.tracepoint(names[0]);
            case "kprobe" -> Probe.kprobe(names[0]);
            case "kretprobe" -> Probe.kretprobe(names[0]);
            case "fentry" -> Probe.fentry(names[0]);
            case "fexit" -> Probe.fexit(names[0]);
            case "uprobe" -> Probe.uprobe(names[0], names[1]);
            case "uretprobe" -> Probe.uretprobe(names[0], names[1]);
            case "usdt" -> Probe.usdt(names[0], names[1]);
            default -> throw new AssertionError(kind);
        };
    }

    /** Each of {@code reads} is a method of Event, and its argument. */
    private static void print(Event event, List<String[]> reads) {
        StringBuilder line = new StringBuilder(reads.isEmpty() ? event.toString() : event.name());

        for (String[] read : reads) {
            line.append(' ').append(switch (read[0]) {
                case "arg" -> event.arg(read[1]);
                case "has" -> event.has(read[1]);
                case "string" -> event.string(read[1]);
                case "bytes" -> Arrays.toString(event.bytes(read[1]));
                case "array" -> Arrays.toString(event.array(read[1]));
                case "address" -> event.address(read[1]);
                case "port" -> event.port(read[1]);
                case "argv" -> event.argv() + (event.isCut("argv") ? " cut" : "");
                case "ustack" -> {
                    lastStack = event;
                    yield event.userStack();
                }
                case "ppid" -> event.ppid();
                case "result" -> event.result();
                default -> throw new AssertionError(read[0]);
            });
        }
        System.out.println(line);
    }
}
