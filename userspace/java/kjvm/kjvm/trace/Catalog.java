// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the running kernel has that can be traced. */
final class Catalog {
    /** What a pattern may start with, and the kind of place that is then listed. */
    private static final Map<String, String> KINDS = Map.of("syscall", "syscall",
            "tracepoint", "tracepoint", "kprobe", "kprobe", "kretprobe", "kprobe",
            "fentry", "kprobe", "fexit", "kprobe", "uprobe", "uprobe", "uretprobe", "uprobe",
            "usdt", "usdt");

    private Catalog() {
    }

    static boolean isPattern(String name) {
        return name.indexOf('*') >= 0 || name.indexOf('?') >= 0 || name.indexOf('[') >= 0;
    }

    /** Returns the addresses of the functions that a kprobe of that name or pattern covers. */
    static long[] functions(String name) {
        return functions(Tracer.rings(), name);
    }

    /** Takes the module and the compiler's suffix off a symbol. */
    static String plainName(String symbol) {
        int end = 0;

        while (end < symbol.length() && symbol.charAt(end) != ' ' && symbol.charAt(end) != '.') {
            end++;
        }
        return symbol.substring(0, end);
    }

    /** Returns null for a symbol of the kernel's image. */
    private static String moduleOf(String symbol) {
        int bracket = symbol.indexOf('[');

        return bracket < 0 ? null : symbol.substring(bracket + 1, symbol.length() - 1);
    }

    /** A copy that the compiler has made may take other arguments, so it has only registers. */
    static Layout layoutOf(String symbol) {
        String module = moduleOf(symbol);
        Layout layout = symbol.indexOf('.') >= 0 ? null : Layout.ofFunction(
                module == null ? Btf.ofImage() : Btf.ofModule(module), plainName(symbol));

        return layout != null ? layout : Layout.REGISTERS;
    }

    /**
     * A pattern without a colon is matched against the name within each system too. The search
     * stops when it has found {@code most}.
     */
    static List<Source> tracepoints(String pattern, int most) {
        int colon = pattern.indexOf(':');
        List<Source> found = new ArrayList<>();

        for (String system : folders("")) {
            if (system.equals("syscalls")
                    || colon >= 0 && !matches(pattern.substring(0, colon), system)) {
                continue;
            }
            for (String event : folders(system)) {
                String name = system + ":" + event;
                Source source = matches(pattern, name) || colon < 0 && matches(pattern, event)
                        ? PerfSource.tracepoint(name) : null;

                if (source != null) {
                    found.add(source);
                }
                if (found.size() == most) {
                    return found;
                }
            }
        }
        return found;
    }

    private static Set<String> folders(String system) {
        Set<String> names = new TreeSet<>(List.of(tracepointFolders(system).split("\n")));

        names.remove("");
        return names;
    }

    static List<String> list(String pattern) {
        int colon = pattern.indexOf(':');
        String kind = KINDS.getOrDefault(pattern.substring(0, Math.max(colon, 0)), "");
        boolean all = kind.isEmpty();
        String name = all ? pattern : pattern.substring(colon + 1);
        List<String> lines = new ArrayList<>();

        if (kind.equals("uprobe") || kind.equals("usdt")) {
            return listProgram(kind, name);
        }
        if (all || kind.equals("syscall")) {
            listSyscalls(name, lines);
        }
        if (all || kind.equals("tracepoint")) {
            for (Source source : tracepoints(name, Integer.MAX_VALUE)) {
                lines.add("tracepoint:" + source.name + source.layout(0));
            }
        }
        if (all || kind.equals("kprobe")) {
            listFunctions(name, lines);
        }
        return List.copyOf(lines);
    }

    /** {@code place} is a path, which a colon and a pattern may follow. */
    private static List<String> listProgram(String kind, String place) {
        String[] parts = place.split(":", 2);
        Set<String> sorted = new TreeSet<>();

        for (String name : new ProgramSource(parts[0], parts.length > 1 ? parts[1] : "*", false,
                kind.equals("usdt")).list()) {
            sorted.add(Event.printable(kind + ":" + parts[0] + ":" + name));
        }
        return List.copyOf(sorted);
    }

    private static void listSyscalls(String pattern, List<String> lines) {
        Set<String> sorted = new TreeSet<>();

        for (int number : Syscalls.matching(pattern)) {
            if (number < Syscalls.NATIVE_COUNT) {
                sorted.add("syscall:" + Syscalls.NAMES[number] + Syscalls.layout(number));
            }
        }
        lines.addAll(sorted);
    }

    private static void listFunctions(String pattern, List<String> lines) {
        Set<String> sorted = new TreeSet<>();

        for (long address : functions(pattern)) {
            String symbol = Words.symbol(address);
            String module = moduleOf(symbol);
            Layout layout = layoutOf(symbol);

            sorted.add("kprobe:" + (module == null ? "" : module + ":") + plainName(symbol)
                    + (layout == Layout.REGISTERS ? "" : layout + " -> " + layout.result.name));
        }
        lines.addAll(sorted);
    }

    static native boolean matches(String pattern, String name);

    private static native long[] functions(int tracer, String name);

    private static native String tracepointFolders(String system);
}
