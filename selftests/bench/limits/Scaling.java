// SPDX-License-Identifier: GPL-2.0

import classfiles.Scenario;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What it costs to load, verify, translate and run inputs of some shape, at a size that real
 * programs reach and at ten times that. Prints the figures for table.awk, in thousandths.
 * Any arguments choose the rows whose titles contain them.
 */
public class Scaling {
    /** For a guest whose clock counts instructions. Its CPU time advances only at each tick. */
    private static final boolean COUNTING = Boolean.getBoolean("counting");
    private static final int SAMPLES = COUNTING ? 2 : 5;
    private static final String DONE = ", aconst_null, areturn";

    private static List<String> wanted;

    /** Loads from files that are assembled before the clock starts. */
    static final class Loader extends ClassLoader {
        private final Map<String, byte[]> files;

        Loader(Map<String, byte[]> files) {
            super(null);
            this.files = files;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] file = files.get(name);
            Class<?> loaded = file == null ? Class.forName(name) : findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, file, 0, file.length);
        }
    }

    private static String each(int count, IntFunction<String> statement) {
        return IntStream.range(0, count).mapToObj(statement).collect(Collectors.joining(", "));
    }

    /** Runs Main.m(). The classes C0 and up are there for it to use. Gives the loader. */
    private static Callable<?> program(String main, int others, IntFunction<String> other) {
        Map<String, byte[]> files = new HashMap<>(Map.of("Main", Scenario.assemble("Main", main)));
        for (int i = 0; i < others; i++) {
            files.put("C" + i, Scenario.assemble("C" + i, other.apply(i)));
        }
        return () -> {
            Loader loader = new Loader(files);
            loader.loadClass("Main").getDeclaredMethod("m").invoke(null);
            return loader;
        };
    }

    private static Callable<?> program(String main) {
        return program(main, 0, null);
    }

    private static String branches(int count) {
        return "main, " + each(count, i -> "iconst_0, ifne b" + i + ", b" + i + ": frame") + DONE;
    }

    private static String tryBlocks(int count) {
        return "main, " + each(count, i -> "s" + i + ": ldc class:Main, pop, e" + i + ": goto n" + i
                + ", h" + i + ": frame / ~Error, pop, n" + i + ": frame, catch s" + i + " e" + i
                + " h" + i + " ~Error") + DONE;
    }

    private static Object below(int depth, Callable<?> action) throws Exception {
        return depth == 0 ? action.call() : below(depth - 1, action);
    }

    private static long metaspace() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    private static long now() {
        return COUNTING ? System.nanoTime()
                : ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** The least CPU time in ns, and the Metaspace that the result keeps. */
    private static long[] cost(Callable<?> work) throws Exception {
        long[] cost = {Long.MAX_VALUE, 0};
        Object[] kept = new Object[1];
        for (int i = 0; i < SAMPLES; i++) {
            kept[0] = null;
            long before = metaspace();
            long start = now();
            kept[0] = work.call();
            cost[0] = Math.min(cost[0], now() - start);
            cost[1] = metaspace() - before;
        }
        return cost;
    }

    private static void row(int usual, String what, IntFunction<Callable<?>> shape) throws Exception {
        if (!wanted.isEmpty() && wanted.stream().noneMatch(what::contains)) {
            return;
        }
        long[] small = cost(shape.apply(usual));
        long[] large = cost(shape.apply(10 * usual));
        String row = String.format("%,d %s\t", usual, what);
        System.out.println(row + "ms\t" + small[0] / 1000);
        System.out.println(row + "ms at 10x\t" + large[0] / 1000);
        System.out.println(row + "ratio\t" + 1000 * large[0] / small[0]);
        System.out.println(row + "ratio of Metaspace\t"
                + (small[1] > 0 ? String.valueOf(1000 * large[1] / small[1]) : "-"));
    }

    public static void main(String[] arguments) throws Exception {
        wanted = List.of(arguments);
        row(1000, "methods", n -> program(each(n, i -> "does 1 f" + i + DONE) + ", main" + DONE));
        row(1000, "fields", n -> program(each(n, i -> "field 1 f" + i + " I") + ", main" + DONE));
        row(1000, "branches in a method", n -> program(branches(n)));
        row(1000, "branches, without a stack map", n -> program("version 49, " + branches(n)));
        row(100, "try blocks in a method", n -> program(tryBlocks(n)));
        row(100, "locals in a method", n -> program("main, locals " + n + ", "
                + each(n, i -> "ldc string:s, wide astore " + i) + DONE));
        row(500, "classes", n -> program("main, " + each(n, i -> "make C" + i + ", pop") + DONE,
                n, i -> ""));
        row(100, "classes that one method's verifying loads", n -> program("field 9 f LC0;, main, "
                + each(n, i -> "make C" + i + ", putstatic Main.f:LC0;") + DONE,
                n, i -> i == 0 ? "" : "super C0"));
        row(100, "such classes, without a stack map", n -> program("version 49, field 9 f LC0;, main, "
                + each(n, i -> "make C" + i + ", putstatic Main.f:LC0;") + DONE,
                n, i -> i == 0 ? "" : "super C0"));
        row(100, "classes in a class's signatures", n -> program(
                each(n, i -> "method 101 f (LC" + i + ";)V") + ", main" + DONE, n, i -> ""));
        row(100, "superclasses", n -> program("super C" + (n - 1) + ", main" + DONE,
                n, i -> i == 0 ? "" : "super C" + (i - 1)));
        row(100, "interfaces of a class", n -> program(each(n, i -> "implements C" + i) + ", main"
                + DONE, n, i -> "interface"));
        row(10000, "frames under a StackWalker",
                n -> () -> below(n, () -> StackWalker.getInstance().walk(frames -> frames.count())));
    }
}
