// SPDX-License-Identifier: GPL-2.0

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Does on the host what would be slow in a guest: compiles test programs, records what stock java
 * makes of them, and builds the inputs of other tests. One process does it all, since starting
 * javac costs more than compiling a test.
 *
 * <p>Each argument is {@code programs/GROUP/Name} or {@code inputs/NAME}. The result goes to the
 * same path under build/selftests, or under the folder in the property "results". It is kept while
 * it is newer than its sources.
 */
public final class Prepare {
    private static final Path SOURCES = Path.of("selftests").toAbsolutePath();
    private static final Path RESULTS =
            Path.of(System.getProperty("results", "build/selftests")).toAbsolutePath();
    private static final Path SUPPORT = SOURCES.resolve("support");
    private static final Path API = Path.of("build/kjvm-api.jar").toAbsolutePath();
    private static final String DEPENDS = "# depends: ";
    private static final int SECONDS = 1800;

    private final String name;
    private final Path folder;
    private final Path result;
    private final Path classes;

    private Prepare(String name) {
        this.name = name;
        folder = SOURCES.resolve(name);
        result = RESULTS.resolve(name);
        classes = result.resolve("classes");
    }

    public static void main(String[] names) {
        long failures = Arrays.stream(names).parallel().filter(n -> !new Prepare(n).run()).count();
        System.exit(failures == 0 ? 0 : 1);
    }

    private boolean run() {
        try {
            if (isStale()) {
                System.out.println("  PREPARE " + name);
                startAfresh();
                if (name.startsWith("programs/")) {
                    prepareProgram();
                } else {
                    prepareInputs();
                }
                Files.createFile(result.resolve(".prepared"));
            }
            return true;
        } catch (IOException | InterruptedException e) {
            System.err.println("cannot prepare " + name + ": " + e.getMessage());
            return false;
        }
    }

    private Path beside(String extension) {
        return SOURCES.resolve(name + extension);
    }

    /** A prepare script names what it reads from elsewhere in a "# depends:" comment. */
    private List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>(List.of(folder, beside(".java"), beside(".expected"),
                SUPPORT, SOURCES.resolve("frame/Prepare.java")));
        Path script = folder.resolve("prepare");
        for (String line : Files.exists(script) ? Files.readAllLines(script) : List.<String>of()) {
            if (line.startsWith(DEPENDS)) {
                Stream.of(line.substring(DEPENDS.length()).split(" ")).map(Path::of)
                        .forEach(sources::add);
            }
        }
        return sources;
    }

    private boolean isStale() throws IOException {
        Path stamp = result.resolve(".prepared");
        if (!Files.exists(stamp)) {
            return true;
        }
        FileTime prepared = Files.getLastModifiedTime(stamp);
        for (Path root : sources()) {
            for (Path source : tree(root)) {
                if (Files.getLastModifiedTime(source).compareTo(prepared) > 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private void startAfresh() throws IOException {
        for (Path old : tree(result).stream().sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(old);
        }
        Files.createDirectories(classes);
    }

    private void prepareInputs() throws IOException, InterruptedException {
        compile(javaFiles(list(folder)));
        Path script = folder.resolve("prepare");
        if (Files.exists(script)) {
            ProcessBuilder process = new ProcessBuilder(script.toString()).inheritIO();
            process.environment().put("SOURCES", folder.toString());
            int status = execute(process);
            if (status != 0) {
                throw new IOException(script + " ended with status " + status);
            }
        }
    }

    private void prepareProgram() throws IOException, InterruptedException {
        List<Path> main = List.of(beside(".java"));
        compile(Stream.concat(main.stream(), javaFiles(tree(folder)).stream()).toList());
        copyResources();

        List<String> arguments = directive(main, "flags");
        List<String> path = directive(main, "jars");
        path.add(0, classes.toString());
        // Stock java needs the jar; kjvm finds its own module first.
        if (folder.getParent().endsWith("api")) {
            path.add(API.toString());
        }
        arguments.addAll(List.of("-cp", String.join(":", path), folder.getFileName().toString()));
        arguments.addAll(directive(main, "args"));
        recordExpectation(arguments);
        arguments.addAll(0, directive(main, "kjvm-flags"));
        Files.write(result.resolve("arguments"), arguments);
    }

    private void copyResources() throws IOException {
        for (Path file : tree(folder)) {
            if (Files.isRegularFile(file) && !file.toString().endsWith(".java")) {
                Path copy = classes.resolve(folder.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    private void recordExpectation(List<String> arguments)
            throws IOException, InterruptedException {
        Path output = result.resolve("stdout");
        int status = 0;
        if (Files.exists(beside(".expected"))) {
            Files.copy(beside(".expected"), output);
        } else {
            ProcessBuilder java = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin/java").toString());
            java.command().addAll(arguments);
            java.environment().put("LC_ALL", "C.UTF-8");
            status = execute(java.redirectOutput(output.toFile())
                    .redirectError(result.resolve("stderr").toFile()));
            if (Files.size(output) == 0) {
                throw new IOException("it prints nothing on stock java, so it checks nothing\n"
                        + Files.readString(result.resolve("stderr")));
            }
        }
        Files.writeString(result.resolve("status"), status + "\n");
    }

    private void compile(List<Path> sources) throws IOException {
        if (sources.isEmpty()) {
            return;
        }
        List<String> path = directive(sources, "jars");
        path.add(API.toString());
        List<String> options = new ArrayList<>(List.of("-encoding", "UTF-8", "-nowarn",
                "-proc:none", "-cp", String.join(":", path), "-sourcepath", SUPPORT.toString(),
                "-d", classes.toString()));
        options.addAll(directive(sources, "javac"));
        sources.forEach(source -> options.add(source.toString()));

        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages,
                options.toArray(String[]::new)) != 0) {
            throw new IOException("javac failed\n" + messages);
        }
    }

    private int execute(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.directory(result.toFile())
                .redirectInput(new File("/dev/null")).start();
        if (!process.waitFor(SECONDS, TimeUnit.SECONDS)) {
            process.destroyForcibly();
            throw new IOException(builder.command().get(0) + " ran for over " + SECONDS + " s");
        }
        return process.exitValue();
    }

    /** The words of all the comments that read "// KEY: WORD...". */
    private static List<String> directive(List<Path> sources, String key) throws IOException {
        String prefix = "// " + key + ": ";
        List<String> words = new ArrayList<>();
        for (Path source : sources) {
            for (String line : Files.readAllLines(source)) {
                if (line.startsWith(prefix)) {
                    words.addAll(List.of(line.substring(prefix.length()).trim().split(" +")));
                }
            }
        }
        return words;
    }

    private static List<Path> javaFiles(List<Path> files) {
        return files.stream().filter(file -> file.toString().endsWith(".java")).toList();
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static List<Path> tree(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(root)) {
            return files.toList();
        }
    }
}
