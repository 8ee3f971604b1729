// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Prints the rows of exec/code/fused.h. The arguments are their number, and a file of traces for
 * each program. After a "--" come programs that are measured and have no say.
 *
 * <p>It adds one row at a time: that which saves the largest share of dispatches. No program's
 * share counts for more than {@link #VOTE}, so one hot loop cannot buy a row.
 */
public final class ChooseFusions {
    private static final int LONGEST = 4;
    private static final double VOTE = 0.004;
    private static final double NEGLIGIBLE = 1e-5;
    private static final int SHORT_LIST = 6;

    /** Calls look for ARGUMENTS, and the others cost much more than their dispatch. */
    private static final Pattern UNFIT =
            Pattern.compile(".*:(ARGUMENTS|NATIVE_.*|CALL_LINKER|(UN)?LOCK|LEAVE|ATOMIC_.*|APPEND_.*)");

    private record Trace(List<String> ops, double share) { }

    private record Program(Path file, List<Trace> traces) { }

    /** A run of operations. It is in the table if {@link #isFused}. */
    private static final class Run {
        final Map<String, Run> longer = new HashMap<>();
        final Run prefix;
        final String last;
        boolean isFused;

        Run(Run prefix, String last) {
            this.prefix = prefix;
            this.last = last;
        }

        Run then(String op) {
            return longer.computeIfAbsent(op, unused -> new Run(this, op));
        }

        int length() {
            return prefix == null ? 1 : 1 + prefix.length();
        }

        String name() {
            return prefix == null ? last : prefix.name() + "_" + last.replace(':', '_');
        }
    }

    /** The runs of one operation. How that gets its operand makes no difference to a run. */
    private static final Map<String, Run> BY_NAME = new HashMap<>();
    private static final Map<String, Run> BY_FIRST_OP = new HashMap<>();

    private static Program read(Path file) throws IOException {
        List<String[]> lines = Files.readAllLines(file).stream().map(line -> line.split(" ")).toList();
        double total = lines.stream().mapToDouble(line -> Long.parseLong(line[0]) * (line.length - 1)).sum();

        return new Program(file, lines.stream()
                .map(line -> new Trace(Arrays.stream(line).skip(1).map(String::intern).toList(),
                        Long.parseLong(line[0]) / total))
                .filter(trace -> trace.share * trace.ops.size() > NEGLIGIBLE).toList());
    }

    /** The longest run of the table that starts at {@code at}, as the translator would find it. */
    private static Run runAt(List<String> ops, int at) {
        Run run = BY_FIRST_OP.computeIfAbsent(ops.get(at),
                op -> BY_NAME.computeIfAbsent(op.split(":")[1], name -> new Run(null, name)));

        while (++at < ops.size() && run.then(ops.get(at)).isFused) {
            run = run.then(ops.get(at));
        }
        return run;
    }

    /** As a share of those without any fusion. */
    private static double dispatches(Program program) {
        double sum = 0;

        for (Trace trace : program.traces) {
            for (int at = 0; at < trace.ops.size(); at += runAt(trace.ops, at).length()) {
                sum += trace.share;
            }
        }
        return sum;
    }

    /** The runs that would most often take in an operation that is now dispatched alone. */
    private static List<Run> shortList(List<Program> programs) {
        Map<Run, Double> votes = new HashMap<>();

        for (Program program : programs) {
            Map<Run, Double> gains = new HashMap<>();

            for (Trace trace : program.traces) {
                for (int at = 0; at < trace.ops.size();) {
                    Run run = runAt(trace.ops, at);

                    at += run.length();
                    if (at < trace.ops.size() && run.length() < LONGEST && runAt(trace.ops, at).length() == 1) {
                        gains.merge(run.then(trace.ops.get(at)), trace.share, Double::sum);
                    }
                }
            }
            gains.forEach((run, gain) -> votes.merge(run, Math.min(gain, VOTE), Double::sum));
        }
        return votes.keySet().stream()
                .filter(run -> !UNFIT.matcher(run.last).matches()
                        && !UNFIT.matcher(":" + run.prefix.last).matches())
                .sorted(Comparator.comparing((Run run) -> -votes.get(run)).thenComparing(Run::name))
                .limit(SHORT_LIST).toList();
    }

    /** A new run can also break up a better one, so each is tried out. */
    private static Run best(List<Program> programs) {
        double[] before = programs.stream().mapToDouble(ChooseFusions::dispatches).toArray();
        Map<Run, Double> votes = new HashMap<>();
        List<Run> candidates = shortList(programs);

        for (Run run : candidates) {
            run.isFused = true;
            for (int i = 0; i < before.length; i++) {
                votes.merge(run, Math.min(before[i] - dispatches(programs.get(i)), VOTE), Double::sum);
            }
            run.isFused = false;
        }
        return candidates.stream().max(Comparator.comparing(votes::get)).orElseThrow();
    }

    public static void main(String[] arguments) throws IOException {
        List<Program> voters = new ArrayList<>();
        List<Program> all = new ArrayList<>();
        List<Run> rows = new ArrayList<>();
        boolean votes = true;

        for (String argument : List.of(arguments).subList(1, arguments.length)) {
            if (argument.equals("--")) {
                votes = false;
                continue;
            }
            all.add(read(Path.of(argument)));
            if (votes) {
                voters.add(all.get(all.size() - 1));
            }
        }
        double[] unfused = all.stream().mapToDouble(ChooseFusions::dispatches).toArray();

        while (rows.size() < Integer.parseInt(arguments[0])) {
            rows.add(best(voters));
            rows.get(rows.size() - 1).isFused = true;
        }
        rows.sort(Comparator.comparing(Run::length).thenComparing(Run::name));
        rows.forEach(run -> System.out.printf("X(%s, %s)%n", run.prefix.name(), run.last.replace(":", ", ")));
        for (int i = 0; i < all.size(); i++) {
            System.err.printf("%-20s %3.0f%% fewer dispatches%n", all.get(i).file.getFileName(),
                    100 - 100 * dispatches(all.get(i)) / unfused[i]);
        }
    }
}
