// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kjvm.internal.Attached;

/**
 * Functions or markers in a program or library. A place is the index of a site. The file is read
 * when the probe is attached, because a breakpoint at a stale offset would break the program.
 */
final class ProgramSource extends Source {
    private static final int MAX_SITES = 512;
    private static final int SITE_LONGS = 2 + Layout.ARGS * Marker.LONGS;
    private static final int NAME_LENGTH = 40;

    private final String path;
    private final String symbol;
    private final boolean isMarker;

    /** The sites that the latest attach() found. */
    private volatile List<Elf.Site> sites = List.of();

    ProgramSource(String path, String symbol, boolean atReturn, boolean isMarker) {
        super(atReturn ? "uretprobe" : "uprobe",
                shortened(path.substring(path.lastIndexOf('/') + 1)) + ":" + shortened(symbol),
                atReturn);
        this.path = path;
        this.symbol = symbol;
        this.isMarker = isMarker;
    }

    private static String shortened(String text) {
        return text.length() > NAME_LENGTH ? text.substring(0, NAME_LENGTH) + "..." : text;
    }

    /** Returns the names of the functions or markers that match. */
    List<String> list() {
        List<String> names = new ArrayList<>();

        try (Attached file = Elf.open(path)) {
            for (Elf.Site site : find(file.id())) {
                names.add(site.name());
            }
        }
        return names;
    }

    /** Two names may stand for one function, which must fire only once. */
    private List<Elf.Site> find(int file) {
        boolean isPattern = Catalog.isPattern(symbol);
        List<Elf.Site> found = new ArrayList<>();
        Set<Long> offsets = new HashSet<>();
        Elf elf = new Elf(file);

        for (Elf.Site site : isMarker ? elf.markers(file) : elf.functions()) {
            if ((isPattern ? Catalog.matches(symbol, site.name()) : symbol.equals(site.name()))
                    && offsets.add(site.offset())) {
                found.add(site);
            }
        }
        return found;
    }

    @Override
    int attach(long[] settings) {
        try (Attached file = Elf.open(path)) {
            List<Elf.Site> found = find(file.id());

            if (found.isEmpty()) {
                throw new IllegalArgumentException(path + " has no "
                        + (isMarker ? "marker '" : "function '") + symbol + "'; \"kjvm probes '"
                        + (isMarker ? "usdt:" : "uprobe:") + path + ":*'\" lists them");
            }
            if (found.size() > MAX_SITES) {
                throw new IllegalArgumentException("'" + symbol + "' matches " + found.size()
                        + " places, and a uprobe covers at most " + MAX_SITES);
            }
            sites = found;
            return attach(settings, name, hasResult, file.id(), encode(found));
        }
    }

    private long[] encode(List<Elf.Site> found) {
        long[] words = new long[found.size() * SITE_LONGS];

        for (int i = 0; i < found.size(); i++) {
            words[i * SITE_LONGS] = found.get(i).offset();
            words[i * SITE_LONGS + 1] = found.get(i).semaphore();
            if (isMarker) {
                Marker.encode(found.get(i), words, i * SITE_LONGS + 2);
            }
        }
        return words;
    }

    @Override
    Layout layout(long place) {
        return hasResult ? Layout.ONLY_RESULT : Layout.REGISTERS;
    }

    @Override
    List<Layout> layouts() {
        return List.of(layout(0));
    }

    @Override
    String eventName(long place) {
        List<Elf.Site> known = sites;

        return place < known.size() ? known.get((int) place).name() : symbol;
    }

    @Override
    boolean hasRegisters() {
        return !hasResult;
    }

    @Override
    boolean endsWithPlace() {
        return true;
    }

    /** The task has stopped in its own code and holds no lock, as at a system call's entry. */
    @Override
    Value.Memory memory() {
        return Value.Memory.OF_SYSCALL;
    }

    private static native int attach(long[] settings, String name, boolean atReturn, int file,
            long[] sites);
}
