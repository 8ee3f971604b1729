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

    /** {@code elf} is null if the file cannot be read. {@code names} is by offset in the file. */
    private record Program(Elf elf, Map<Long, String> names) {
    }

    /** By what tells a file from others. Its monitor guards the programs too. */
    private static final Map<List<Long>, SoftReference<Program>> PROGRAMS = new HashMap<>();

    private UserSymbols() {
    }

    /** Returns null if the process has gone, or its file has no name for that address. */
    static String nameAt(int pid, long address) {
        long[] mapping = Elf.mapping(pid, address);

        if (mapping == null) {
            return null;
        }
        synchronized (PROGRAMS) {
            Program program = program(Arrays.asList(mapping[1], mapping[2], mapping[3], mapping[4]),
                    pid, address);

            if (program.elf != null && !program.names.containsKey(mapping[0])) {
                if (program.names.size() == MAX_NAMES) {
                    program.names.clear();
                }
                program.names.put(mapping[0], program.elf.functionAt(mapping[0]));
            }
            return program.names.get(mapping[0]);
        }
    }

    private static Program program(List<Long> file, int pid, long address) {
        SoftReference<Program> known = PROGRAMS.get(file);
        Program program = known == null ? null : known.get();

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
