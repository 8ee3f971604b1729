// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.util.AbstractList;
import java.util.Arrays;

/**
 * The IPv4 networks of an {@link AddressSet}. Blocklists have hundreds of thousands, so each is one
 * number and not an object. A lookup starts from a table by the address's leading bits, and then
 * has only a few networks left to search.
 */
final class Ipv4Networks extends AbstractList<Network> {
    private static final int PREFIX_BITS = 8;
    private static final int PREFIX_MASK = (1 << PREFIX_BITS) - 1;

    /** Collects networks in any order. */
    static final class Builder {
        private long[] entries = new long[16];
        private int count;

        /** The address's bits beyond the prefix are ignored. */
        void add(long address, int prefixLength) {
            int hostBits = 32 - prefixLength;

            if (count == entries.length) {
                entries = Arrays.copyOf(entries, 2 * count);
            }
            entries[count++] = address >>> hostBits << hostBits + PREFIX_BITS | prefixLength;
        }
    }

    /**
     * Each is a network's first address, followed by its prefix length. They are in order, and none
     * is inside another.
     */
    private final long[] entries;

    /** For each value of an address's leading bits, how many networks start before that value. */
    private final int[] before;
    private final int shift;

    /** Takes the builder's array over. */
    Ipv4Networks(Builder builder) {
        long[] all = builder.entries;
        long end = 0;
        int count = 0;

        Arrays.sort(all, 0, builder.count);
        for (int i = 0; i < builder.count; i++) {
            long first = all[i] >>> PREFIX_BITS;

            if (first >= end) {
                end = first + (1L << 32 - (all[i] & PREFIX_MASK));
                all[count++] = all[i];
            }
        }
        entries = Arrays.copyOf(all, count);
        shift = Integer.numberOfLeadingZeros(count | 1) + 1;
        before = new int[(1 << 32 - shift) + 1];
        for (int i = 0; i < count; i++) {
            before[(int) (entries[i] >>> PREFIX_BITS + shift) + 1]++;
        }
        for (int i = 1; i < before.length; i++) {
            before[i] += before[i - 1];
        }
    }

    boolean hasAddress(long address) {
        long key = address << PREFIX_BITS | PREFIX_MASK;
        int leading = (int) (address >>> shift);
        int from = before[leading];

        for (int to = before[leading + 1]; from < to;) {
            int middle = from + to >>> 1;

            if (entries[middle] <= key) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        if (from == 0) {
            return false;
        }
        long entry = entries[from - 1];

        return (key ^ entry) >>> PREFIX_BITS + 32 - (entry & PREFIX_MASK) == 0;
    }

    @Override
    public Network get(int index) {
        return Network.of(new Address(false, 0, entries[index] >>> PREFIX_BITS),
                (int) entries[index] & PREFIX_MASK);
    }

    @Override
    public int size() {
        return entries.length;
    }
}
