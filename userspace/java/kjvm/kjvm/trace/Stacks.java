// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Decoding the values that are lists: stacks, and a program's arguments. */
final class Stacks {
    /** Parts of the names of the functions that run between a probed place and the probe. */
    private static final List<String> OF_THE_PROBE = List.of("[kjvm]", "perf_", "probe", "ftrace",
            "rethook", "0x", "pre_handler", "traceiter", "hrtimer_", "sysvec_", "break_hook",
            "brk_handler", "do_debug_exception", "el1_dbg", "el1h_64_sync", "int3",
            "optimized_callback", "function_graph_enter", "return_to_handler");

    private static final int MAX_CACHED = 4096;

    /** The names at addresses in the kernel's image and in kjvm, which never change. */
    private static final Map<Long, String> SYMBOLS = new ConcurrentHashMap<>();

    private Stacks() {
    }

    private static String symbol(long address) {
        String name = SYMBOLS.get(address);

        if (name == null) {
            name = Words.symbol(address);
            if (SYMBOLS.size() < MAX_CACHED && !name.startsWith("0x")
                    && (!name.endsWith("]") || name.endsWith("[kjvm]"))) {
                SYMBOLS.put(address, name);
            }
        }
        return name;
    }

    static List<String> ofKernel(long[] words, int at) {
        List<String> frames = new ArrayList<>();
        boolean isPastProbe = false;

        for (int i = 0; i < Words.extraSize(words, at) / Long.BYTES; i++) {
            String frame = symbol(words[at + 1 + i]);

            if (isPastProbe || !isOfTheProbe(frame)) {
                frames.add(frame);
            }
            // What a sampler's interrupt has stopped is never the probe, whatever its name is.
            isPastProbe = isPastProbe || !frames.isEmpty() || frame.startsWith("asm_sysvec_");
        }
        return List.copyOf(frames);
    }

    private static boolean isOfTheProbe(String frame) {
        for (String part : OF_THE_PROBE) {
            if (frame.contains(part)) {
                return true;
            }
        }
        return false;
    }

    /** The first word is the process's ID. */
    static List<String> ofProcess(long[] words, int at) {
        List<String> frames = new ArrayList<>();

        for (int i = 1; i < Words.extraSize(words, at) / Long.BYTES; i++) {
            long address = words[at + 1 + i];
            // A return address may be the first one after its function.
            String name = UserSymbols.nameAt((int) words[at + 1], i == 1 ? address : address - 1);

            frames.add(name != null ? name : "0x".concat(Long.toHexString(address)));
        }
        return List.copyOf(frames);
    }

    static List<String> argv(long[] words, int at) {
        int offset = (at + 1) * Long.BYTES;
        byte[] bytes = Words.bytes(words, offset, Words.extraSize(words, at));
        List<String> arguments = new ArrayList<>();

        for (int start = 0, end = 0; start < bytes.length; start = ++end) {
            while (end < bytes.length && bytes[end] != 0) {
                end++;
            }
            arguments.add(Words.text(words, offset + start, end - start));
        }
        return List.copyOf(arguments);
    }
}
