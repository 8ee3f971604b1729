// SPDX-License-Identifier: GPL-2.0

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.tools.ToolProvider;

/** A random program in one file. It ends, and prints the same on every correct JVM. */
final class Program {
    private static final int METHODS = 12;

    /** What the methods work on. The two @ are the methods, and the statements that call them. */
    private static final String FRAME = """
        import java.util.*;
        import java.util.concurrent.atomic.AtomicInteger;
        import java.util.function.*;

        public class NAME {
            static class Box {
                int i; long l; float f; double d; byte small; char letter; volatile int shared; Box next;
                Box(int i) { this.i = i; }
                Box(int i, Box next) { this(i); this.next = next; l = ~i; d = i / 4d; }
                int get() { return i; }
                synchronized int add(int x) { return i += x; }
                final Box copy() { return new Box(i, next); }
                Box nextOrSelf() { return next == null ? this : next; }
            }
            static class Crate extends Box {
                Crate(int i) { super(i + 1); }
                int get() { return super.get() * 3; }
            }
            interface Sized { default int size() { return 4; } }
            abstract static class Shape implements Sized {
                abstract int area(int scale);
                int sides() { return 0; }
                Shape grown() { return this; }
            }
            static class Square extends Shape {
                final int side;
                Square(int side) { this.side = side; }
                int area(int scale) { return side * side * scale; }
                Shape grown() { return new Square(side + 1); }
            }
            static final class Circle extends Shape {
                final int radius;
                Circle(int radius) { this.radius = radius; }
                int area(int scale) { return 355 * radius / (scale & 63 | 1); }
                public int size() { return radius; }
            }
            static final class Cube extends Square {
                Cube() { super(3); }
                int area(int scale) { return 6 * super.area(scale) + count++; }
            }
            // It is first used after the warm-up, and brings the first override of sides().
            static class Lazy {
                static final int VALUE = count++;
                static Shape shape() { return new Square(2) { int sides() { return 4; } }; }
            }
            static class Failure extends RuntimeException {
                final int code;
                Failure(int code) { this.code = code; }
            }
            record Pair(int first, long second) {}
            interface Call { int run(int n, int depth, int a, long b, double c, Box box); }

            static final Shape[] SHAPES = { new Square(5), new Circle(2), new Cube(), new Circle(-7) };
            static final List<Integer> LIST = new ArrayList<>(List.of(3, 0, 7, 1, 5));
            static final int[] EDGES = { 0, 1, -1, 7, 100, -129, 65535, 1 << 30, 1 << 31, ~(1 << 31), 33 };
            static final double[] REALS = { 0.5, -0d, 3, -7.25, 1e10, 0d / 0, 1e-310, -1d / 0, 42.1 };
            static final AtomicInteger atomic = new AtomicInteger();
            static final long[] longs = new long[16];
            static final char[] chars = new char[16];
            static int[] ints = { 1, 2, 3, 4, 5, 6, 7, 0, 2, 4, 6, 1 };
            static int[][] grid = new int[4][9];
            static byte[] bytes = new byte[17];
            static short[] shorts = new short[16];
            static float[] floats = new float[16];
            static double[] doubles = new double[16];
            static boolean[] flags = new boolean[16];
            static Box[] boxes = new Box[16];
            static Object[] objects = { "", 1, null, SHAPES[0], SHAPES[1], new Box(1), ints, boxes, 2L };
            static Box kept = new Box(9);
            static int count, collections, catches;
            static long total, digest;
            static StringBuilder report = new StringBuilder();

            static int apply(IntUnaryOperator function, int x) { return function.applyAsInt(x); }
            static int fibonacci(int x) { return x < 2 ? x : fibonacci(x - 1) + fibonacci(x - 2); }
            static int check(int x, boolean fails) { if (fails) throw new Failure(x); return x; }
            static Box keep(Box box, boolean escapes) { if (escapes) objects[5] = box; return box; }
            static void note(long x) { digest = (digest ^ x) * 0x100000001b3L + (digest >>> 40); }
            static void note(double x) { note(Double.doubleToLongBits(x)); }
            static void note(String x) { note(Objects.hashCode(x)); }
            static void note(int[] x) { note(Arrays.hashCode(x)); }
            static void note(Box x) {
                if (x != null) note(x.i + x.l * 3 + x.small * 5 + x.letter * 7 + x.shared * 11);
                if (x != null) note(x.f + x.d + (x.next == null ? 0 : x.next.i));
            }

            // Now and then this also notes the lines of the program's own frames.
            static void caught(RuntimeException e) {
                note(e.getClass().getName());
                if (catches++ % 16 > 0) return;
                for (StackTraceElement frame : e.getStackTrace()) {
                    if (frame.getClassName().startsWith("NAME")) note(frame.getLineNumber());
                    if (frame.getMethodName().equals("exercise")) break;
                }
            }

            static void exercise(String name, Call method) {
                int failures = 0;
                for (int n = 0; n < ROUNDS; n++) {
                    int a = EDGES[n % EDGES.length];
                    Box box = new Box(n);
                    if (n % 32 == 0) Arrays.setAll(boxes, Box::new);
                    if (n % 32 == 0) Arrays.setAll(ints, i -> i * 5 % 8);
                    try {
                        note(method.run(n, 2, a, (long) EDGES[n / 3 % 11] << n % 4 * 16, REALS[n % 9], box));
                    } catch (RuntimeException e) {
                        caught(e);
                        failures++;
                    }
                    note(box);
                    note(count + total + atomic.get());
                }
                note(Arrays.deepHashCode(new Object[] { ints, grid, bytes, shorts, chars, longs, floats, doubles, flags }));
                for (Box box : boxes) note(box);
                note(kept);
                report.append("NAME.").append(name).append(' ').append(digest).append(' ').append(failures).append('\\n');
            }
        @
            public static String run() {
                @return report.toString();
            }

            public static void main(String[] arguments) {
                System.out.print(run());
            }
        }
        """;

    final String name;
    final Node root;

    Program(long seed) {
        // The first numbers of neighbouring seeds would be alike.
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        List<Integer> costs = new ArrayList<>();
        List<Node> methods = new ArrayList<>();
        List<Node> calls = new ArrayList<>();
        name = "Random" + seed;
        for (int i = 0; i < METHODS; i++) {
            Method method = new Method(random, costs);
            methods.add(method.generate());
            costs.add(method.cost);
            calls.add(new Node(Node.Kind.STATEMENTS,
                    "exercise(\"m" + i + "\", " + name + "::m" + i + ");\n"));
        }
        root = new Node(null, FRAME.replace("NAME", name).replace("ROUNDS", "" + Expressions.ROUNDS),
                Node.sequence(methods), Node.sequence(calls));
    }

    /** Writes the source and the classes into a folder. Returns javac's complaints, or null. */
    String compile(Path folder) throws IOException {
        Path source = Files.createDirectories(folder).resolve(name + ".java");
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        Files.writeString(source, root.source());
        int status = ToolProvider.getSystemJavaCompiler().run(null, complaints, complaints, "-nowarn",
                "-proc:none", "-cp", folder.toString(), source.toString());
        return status == 0 ? null : complaints.toString();
    }

    /** What the compiled program prints on this JVM, which must not omit stack traces. */
    String expectedOutput(Path folder) throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] { folder.toUri().toURL() }, null)) {
            return (String) loader.loadClass(name).getMethod("run").invoke(null);
        }
    }

    /** Arguments: a folder, and seeds. Leaves each seed's classes and output in that folder. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        for (int i = 1; i < arguments.length; i++) {
            Program program = new Program(Long.parseLong(arguments[i]));
            String complaints = program.compile(folder);
            if (complaints != null) {
                throw new AssertionError(complaints);
            }
            Files.writeString(folder.resolve(program.name + ".expected"), program.expectedOutput(folder));
        }
    }
}
