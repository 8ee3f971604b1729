// SPDX-License-Identifier: GPL-2.0

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Compares kjvm with this JVM on one random program after another. A program on which they differ is
 * reduced, and stays in the folder with the command that shows the difference.
 *
 * <p>Arguments: the hosted build, the file of modes, a folder, the first seed, and seconds.
 */
final class Campaign {
    private static final String[] HEAPS = {
        "-XX:+UseSerialGC -Xmn256k", "-XX:+UseParallelGC", "-XX:+UseG1GC -XX:GCALotInterval=3000",
        "-XX:+UseConcMarkSweepGC -XX:CMSInitiatingOccupancyFraction=0 -Xmn256k",
        "-XX:+UseSerialGC -XX:GCALotInterval=500 -XX:BiasedLockingStartupDelay=0",
    };

    private static final int PATIENCE_SECONDS = 60;
    private static final long REDUCTION_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Program program;
    private final Path folder;
    private final List<String> command = new ArrayList<>();
    private long deadline;
    private String ending;

    private Campaign(Program program, Path folder, String kjvm, String options) {
        this.program = program;
        this.folder = folder;
        command.addAll(List.of(kjvm, "run"));
        command.addAll(List.of(options.split(" ")));
        command.addAll(List.of("-cp", folder.toString(), program.name));
    }

    private boolean differsFrom(String expected) throws Exception {
        Path output = folder.resolve("output");
        Process kjvm = new ProcessBuilder(command).redirectErrorStream(true)
                .redirectOutput(output.toFile()).start();
        boolean ended = kjvm.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
        int status = kjvm.destroyForcibly().waitFor();
        ending = ended ? "status " + status : "no end after " + PATIENCE_SECONDS + " s";
        return status != 0 || !new String(Files.readAllBytes(output)).equals(expected);
    }

    private boolean stillDiffers() throws Exception {
        return program.compile(folder) == null && differsFrom(program.expectedOutput(folder));
    }

    /** Makes a node simpler if the difference stays. */
    private boolean replace(Node node, String text, List<Node> children) throws Exception {
        Node old = new Node(node.kind, node.text, node.children);
        if (System.nanoTime() > deadline) {
            return false;
        }
        node.text = text;
        node.children = children;
        if (stillDiffers()) {
            return true;
        }
        node.text = old.text;
        node.children = old.children;
        return false;
    }

    /** Later parts go first, since they use the earlier ones. Returns whether anything changed. */
    private boolean reduce(Node node, boolean statementsOnly) throws Exception {
        boolean changed = false;
        if (statementsOnly && node.kind != null && node.kind != Node.Kind.STATEMENTS) {
            return false;
        }
        if (node.kind != null && node.text.matches("(?s).*[^@].*")) {
            if (!node.text.equals(node.kind.simplest) && (statementsOnly || !node.children.isEmpty())
                    && replace(node, node.kind.simplest, List.of())) {
                return true;
            }
            for (Node child : node.children) {
                if (child.kind == node.kind && replace(node, child.text, child.children)) {
                    reduce(node, statementsOnly);
                    return true;
                }
            }
        }
        for (int i = node.children.size(); i-- > 0;) {
            changed |= reduce(node.children.get(i), statementsOnly);
        }
        return changed;
    }

    private void reduce() throws Exception {
        deadline = System.nanoTime() + REDUCTION_NANOS;
        boolean changed = true;
        while (changed) {
            changed = reduce(program.root, true) || reduce(program.root, false);
        }
        stillDiffers();
        Files.writeString(folder.resolve("expected"), program.expectedOutput(folder));
        Files.writeString(folder.resolve("command"), String.join(" ", command) + "\n");
    }

    private static boolean agrees(long seed, String kjvm, List<String> modes, Path top) throws Exception {
        Program program = new Program(seed);
        Path folder = top.resolve(program.name);
        String complaints = program.compile(folder);
        if (complaints != null) {
            throw new AssertionError(complaints);
        }
        String expected = program.expectedOutput(folder);
        for (String mode : modes) {
            String options = mode + " " + HEAPS[(int) (seed % HEAPS.length)];
            Campaign campaign = new Campaign(program, folder, kjvm, options);
            if (campaign.differsFrom(expected)) {
                System.out.println("seed " + seed + " differs, with " + campaign.ending + ", under " + options);
                System.out.println("reducing it in " + folder);
                // A difference that depends on timing may never show again.
                Files.copy(folder.resolve("output"), folder.resolve("first-output"),
                        StandardCopyOption.REPLACE_EXISTING);
                campaign.reduce();
                return false;
            }
        }
        try (var files = Files.list(folder)) {
            files.forEach(file -> file.toFile().delete());
        }
        Files.delete(folder);
        return true;
    }

    public static void main(String[] arguments) throws Exception {
        List<String> modes = Files.readAllLines(Path.of(arguments[1])).stream()
                .filter(line -> line.startsWith("-")).toList();
        long first = Long.parseLong(arguments[3]);
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[4]));
        long seed = first;
        int differences = 0;
        do {
            differences += agrees(seed++, arguments[0], modes, Path.of(arguments[2])) ? 0 : 1;
        } while (System.nanoTime() < end);
        System.out.println("seeds " + first + " to " + (seed - 1) + ": " + differences + " differed");
        System.exit(differences > 0 ? 1 : 0);
    }
}
