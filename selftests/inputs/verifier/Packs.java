// SPDX-License-Identifier: GPL-2.0

import classfiles.Case;
import classfiles.FormatCases;
import classfiles.Scenario;
import classfiles.TypeCases;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the class files that unit/verifier.c reads. A pack is a row of records, each a label, as
 * writeUTF() makes it, a length of four bytes, and a class file. The arguments name jars.
 */
public final class Packs implements AutoCloseable {
    /** Classes for which stock java's verdict is beside the point. */
    private static final int SMALL = 300;
    private static final String SAMPLES = """
        ok mistyped | name a/Foo, method 9 bar ()V, nop, ldc string:s, ineg, return
        ok laborious | constant raw:070002 utf8:A, locals 65535, iconst_0, wide istore 65534,
            bytes (bb000157*16000), return
        ok bulky | version 49, locals 65535, iconst_0, wide istore 65534, bytes (a70003*400), return
        ok annotated | method 1 m (JI)V
            { RuntimeVisibleAnnotations 0002 utf8:LA; 0001 utf8:v 5b 0002 40 utf8:LB; 0001 utf8:w
            65 0000 0000 49 0000 utf8:Ljdk/internal/reflect/CallerSensitive; 0000 },
            nop, nop, nop, return,
            attribute { LineNumberTable 0001 0003 0014 } { LineNumberTable 0001 0001 000a },
            attribute { LocalVariableTable 0001 0002 0001 utf8:count utf8:I 0003 }
        """;

    private final DataOutputStream out;

    /** Methods of the given size, whose shapes could make the verifier's work quadratic. */
    private static String growing(int size) {
        String tries = each(size, i -> "s" + i + ": nop, e" + i + ": goto n" + i + ", h" + i
                + ": frame / ~Error, pop, n" + i + ": frame, catch s" + i + " e" + i + " h" + i
                + " ~Error");
        String loads = each(size, i -> "aconst_null, checkcast C" + i + ", putstatic T.f:Lp/Base;");
        String catches = "s: nop, e: return, h: frame / ~Throwable, athrow, "
                + each(size, i -> "catch s e h E" + i);
        return "ok tries " + size + " | " + tries + ", return\n"
                + "ok loads " + size + " | " + loads + ", return\n"
                + "ok catches " + size + " | " + catches + "\n";
    }

    private static String each(int count, IntFunction<String> statement) {
        return IntStream.range(0, count).mapToObj(statement).collect(Collectors.joining(", "));
    }

    private Packs(String name) throws IOException {
        out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(name + ".pack")));
    }

    public static void main(String[] jars) throws IOException, ReflectiveOperationException {
        try (Packs pack = new Packs("jdk")) {
            pack.addTree(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"), 2);
        }
        try (Packs pack = new Packs("libraries")) {
            for (String jar : jars) {
                Path file = Path.of("/usr/share/java", jar + ".jar");
                try (FileSystem contents = FileSystems.newFileSystem(file)) {
                    pack.addTree(contents.getPath("/"), 0);
                }
            }
        }
        try (Packs pack = new Packs("fixtures")) {
            for (Map.Entry<String, byte[]> fixture : Case.FIXTURES.entrySet()) {
                pack.add(fixture.getKey(), fixture.getValue());
            }
            for (int i = 0; i < 10 * SMALL; i++) {
                pack.add("C" + i, Scenario.assemble("C" + i, "super p/Base"));
                pack.add("E" + i, Scenario.assemble("E" + i, "super ~Error"));
            }
        }
        try (Packs pack = new Packs("samples")) {
            for (Case sample : Case.parse(SAMPLES + growing(SMALL) + growing(10 * SMALL), 61)) {
                pack.add(sample.title(), sample.bytes());
            }
        }
        try (Packs pack = new Packs("cases")) {
            if (!pack.addCases(FormatCases.all()) | !pack.addCases(TypeCases.all())) {
                throw new AssertionError("some cases do not test what they mean to");
            }
        }
    }

    /** Labels each class with its name, which starts at the given depth. */
    private void addTree(Path root, int depth) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Packs::isClass).toList()) {
                String name = file.subpath(depth, file.getNameCount()).toString();
                add(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(file));
            }
        }
    }

    private static boolean isClass(Path file) {
        return file.toString().endsWith(".class") && !file.endsWith("module-info.class")
                && !file.startsWith("/META-INF");
    }

    /** Labels each with java's verdict and its title. Returns whether all were as intended. */
    private boolean addCases(List<Case> cases) throws IOException, ReflectiveOperationException {
        boolean asIntended = true;
        for (Case one : cases) {
            String verdict = one.verdict();
            if (one.intent() != null && !one.intent().equals(verdict)) {
                System.err.println(one.title() + ": " + verdict + ", not " + one.intent());
                asIntended = false;
            }
            add(verdict + ": " + one.title(), one.bytes());
        }
        return asIntended;
    }

    private void add(String label, byte[] bytes) throws IOException {
        out.writeUTF(label);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
