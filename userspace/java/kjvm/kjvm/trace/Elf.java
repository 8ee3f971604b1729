// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import kjvm.internal.Attached;

/**
 * The functions and the markers of a 64-bit program or library. Anybody can have written the file,
 * so a table that is damaged or huge counts as empty.
 */
final class Elf {
    private static final int MAX_TABLE_SIZE = 32 << 20;
    private static final int MAX_NAME_SIZE = 1024;
    private static final int MAX_SEGMENTS = 64;

    // The sizes of the file's structures, in longs.
    private static final int HEADER = 8;
    private static final int SEGMENT = 7;
    private static final int SECTION = 8;
    private static final int SYMBOL = 3;

    // The kinds of segment, section, symbol and note that matter here.
    private static final int LOADED = 1;
    private static final int ALL_SYMBOLS = 2;
    private static final int NOTES = 7;
    private static final int EXPORTED_SYMBOLS = 11;
    private static final int FUNCTION = 2;
    private static final int MARKER = 3;

    /** A place to probe. Both offsets are in the file. Only a marker has {@code operands}. */
    record Site(String name, long offset, long semaphore, String operands) {
    }

    private final long[] segments;
    private final long[] sections;
    private long[] symbols = {};
    private long[] names = {};

    /** Reads the tables of a file that is open. */
    Elf(int file) {
        long[] header = table(file, 0, HEADER * Long.BYTES);
        boolean is64Bits = header.length == HEADER && Words.number(header, 4, 1, false) == 2;

        segments = !is64Bits ? new long[0] : table(file, header[4],
                Math.min(Words.number(header, 56, 2, false), MAX_SEGMENTS) * SEGMENT * Long.BYTES);
        sections = !is64Bits ? new long[0]
                : table(file, header[5], Words.number(header, 60, 2, false) * SECTION * Long.BYTES);

        int all = findSection(ALL_SYMBOLS, 0);
        int at = all >= 0 ? all : findSection(EXPORTED_SYMBOLS, 0);
        long link = at < 0 ? -1 : Integer.toUnsignedLong((int) sections[at + 5]) * SECTION;

        if (link >= 0 && link < sections.length) {
            symbols = section(file, at);
            names = section(file, (int) link);
        }
    }

    /** Returns a handle whose {@code id()} is the open file, and which must be closed. */
    static Attached open(String path) {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("'" + path + "' is no absolute path");
        }
        return new Attached(openFile(path), "program", path);
    }

    /** Reads the file that a process has at an address. Returns null if there is none. */
    static Elf mappedAt(int pid, long address) {
        int id = openMapped(pid, address);

        if (id == 0) {
            return null;
        }
        try (Attached file = new Attached(id, "program", "")) {
            return new Elf(file.id());
        }
    }

    private static long[] table(int file, long offset, long size) {
        if (offset < 0 || size < 0 || size > MAX_TABLE_SIZE) {
            return new long[0];
        }
        long[] words = new long[(int) (size + 7) / Long.BYTES];

        for (int done = 0, count; done < size; done += count) {
            count = read(file, offset + done, words, done, (int) size - done);
            if (count == 0) {
                return new long[0];
            }
        }
        return words;
    }

    private long[] section(int file, int at) {
        return table(file, sections[at + 3], sections[at + 4]);
    }

    private int findSection(int kind, int from) {
        for (int at = from; at < sections.length; at += SECTION) {
            if (sections[at] >>> 32 == kind) {
                return at;
            }
        }
        return -1;
    }

    /** Converts an address to an offset in the file, or the other way. Returns -1 for none. */
    private long convert(long from, boolean toOffset) {
        for (int at = 0; at < segments.length; at += SEGMENT) {
            long within = from - segments[at + (toOffset ? 2 : 1)];

            if ((int) segments[at] == LOADED && within >= 0 && within < segments[at + 4]) {
                return segments[at + (toOffset ? 1 : 2)] + within;
            }
        }
        return -1;
    }

    private boolean isFunction(int at) {
        return (symbols[at] >>> 32 & 0xf) == FUNCTION && symbols[at] >>> 48 != 0;
    }

    private String nameOf(int at) {
        return Words.text(names, (int) symbols[at], MAX_NAME_SIZE);
    }

    /** Returns null if no function is at that offset in the file. */
    String functionAt(long offset) {
        long address = convert(offset, false);

        for (int at = 0; at + SYMBOL <= symbols.length; at += SYMBOL) {
            long within = address - symbols[at + 1];

            if (within >= 0 && within < symbols[at + 2] && isFunction(at)) {
                return nameOf(at);
            }
        }
        return null;
    }

    List<Site> functions() {
        List<Site> sites = new ArrayList<>();

        for (int at = 0; at + SYMBOL <= symbols.length; at += SYMBOL) {
            long offset = isFunction(at) ? convert(symbols[at + 1], true) : -1;

            if (offset >= 0) {
                sites.add(new Site(nameOf(at).split("@", 2)[0], offset, 0, null));
            }
        }
        return sites;
    }

    /** Returns the markers of USDT, each named "provider:name". */
    List<Site> markers(int file) {
        List<Site> sites = new ArrayList<>();

        for (int at = findSection(NOTES, 0); at >= 0; at = findSection(NOTES, at + SECTION)) {
            addMarkers(section(file, at), sites);
        }
        return sites;
    }

    /** A note has the sizes of its owner and of its body, its kind, and then those two. */
    private void addMarkers(long[] notes, List<Site> sites) {
        long end = (long) notes.length * Long.BYTES;

        for (long at = 0; at + 12 <= end;) {
            long body = at + 12 + (Words.number(notes, (int) at, 4, false) + 3 & ~3);
            long size = Words.number(notes, (int) at + 4, 4, false);

            if (body + size <= end && size > 24
                    && Words.number(notes, (int) at + 8, 4, false) == MARKER
                    && Words.text(notes, (int) at + 12, 8).equals("stapsdt")) {
                addMarker(notes, (int) body, (int) size, sites);
            }
            at = body + (size + 3 & ~3);
        }
    }

    /** The body has three addresses, and then the provider, the name and the operands as texts. */
    private void addMarker(long[] notes, int body, int size, List<Site> sites) {
        String[] texts = new String(Words.bytes(notes, body + 24, size - 24),
                StandardCharsets.UTF_8).split("\0", -1);
        long offset = convert(unaligned(notes, body), true);
        long semaphore = unaligned(notes, body + 16);

        if (texts.length >= 3 && offset >= 0) {
            sites.add(new Site(texts[0] + ":" + texts[1], offset,
                    semaphore == 0 ? 0 : Math.max(convert(semaphore, true), 0), texts[2]));
        }
    }

    private static long unaligned(long[] words, int offset) {
        return Words.number(words, offset, 4, false)
                | Words.number(words, offset + 4, 4, false) << 32;
    }

    /**
     * Returns the offset in the file that a process has at an address, and then numbers that tell
     * that file from others. Returns null if the process has gone, or has no file there.
     */
    static native long[] mapping(int pid, long address);

    private static native int openFile(String path);

    private static native int openMapped(int pid, long address);

    private static native int read(int file, long offset, long[] words, int position, int count);
}
