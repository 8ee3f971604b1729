// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Names the functions at addresses of running processes, from their files' symbol tables. */
final class UserSymbols {
    private static final int MAX_FILES = 256;
    private static final int MAX_NAMES = 4096;
    private static final int MAX_PAGES = 4096;
    private static final long PAGE_SIZE = 4096;

    /** {@code elf} is null if the file cannot be read. {@code names} is by offset in the file. */
    private record Program(Elf elf, Map<Long, String> names) {
    }

    /** By what tells a file from others. Its monitor guards the programs too. */
    private static final Map<List<Long>, SoftReference<Program>> PROGRAMS = new HashMap<>();

    /**
     * By process and address, the result of {@link Elf#mapping} for each page of code that has been
     * met. It serves when the process has gone. Guarded by the monitor of PROGRAMS.
     */
    private static final Map<List<Long>, long[]> PAGES = new HashMap<>();

    private UserSymbols() {
    }

    /** Returns null if the process went before this page was met, or the file has no name there. */
    static String nameAt(int pid, long address) {
        long page = address & -PAGE_SIZE;
        long[] current = Elf.mapping(pid, page);

        synchronized (PROGRAMS) {
            long[] mapping = remember(Arrays.asList((long) pid, page), current);

            if (mapping == null) {
                return null;
            }
            List<Long> file = Arrays.asList(mapping[1], mapping[2], mapping[3], mapping[4]);
            Program program = current == null ? known(file) : program(file, pid, address);
            long offset = mapping[0] + address - page;

            if (program == null) {
                return null;
            }
            if (program.elf != null && !program.names.containsKey(offset)) {
                if (program.names.size() == MAX_NAMES) {
                    program.names.clear();
                }
                program.names.put(offset, program.elf.functionAt(offset));
            }
            return program.names.get(offset);
        }
    }

    /** Keeps a page's mapping. If that is null, this returns the one that was kept before. */
    private static long[] remember(List<Long> page, long[] mapping) {
        if (mapping == null) {
            return PAGES.get(page);
        }
        if (PAGES.size() == MAX_PAGES) {
            PAGES.clear();
        }
        PAGES.put(page, mapping);
        return mapping;
    }

    private static Program known(List<Long> file) {
        SoftReference<Program> known = PROGRAMS.get(file);

        return known == null ? null : known.get();
    }

    private static Program program(List<Long> file, int pid, long address) {
        Program program = known(file);

        if (program == null) {
            try {
                program = new Program(Elf.mappedAt(pid, address), new HashMap<>());
            } catch (OutOfMemoryError tooLarge) {
                program = new Program(null, Map.of());
            }
            if (PROGRAMS.size() == MAX_FILES) {
                PROGRAMS.clear();
            }
            PROGRAMS.put(file, new SoftReference<>(program));
        }
        return program;
    }
}
