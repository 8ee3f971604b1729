// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

/** Reading what the kernel has written into a long[]. Offsets are in bytes, and little-endian. */
final class Words {
    private Words() {
    }

    /** Reads a number that does not cross a word boundary. */
    static long number(long[] words, int offset, int size, boolean signed) {
        int unused = Long.SIZE - size * Byte.SIZE;
        long bits = words[offset / Long.BYTES] >>> (offset * Byte.SIZE) << unused;

        return signed ? bits >> unused : bits >>> unused;
    }

    /** Returns the index of the {@code struct kjvm_extra} that has this ID, or -1. */
    static int findExtra(long[] words, int from, int to, int id) {
        for (int at = from; at < to; at += 1 + (extraSize(words, at) + 7) / Long.BYTES) {
            if ((int) words[at] == id) {
                return at;
            }
        }
        return -1;
    }

    static int extraSize(long[] words, int at) {
        return (int) (words[at] >>> 32);
    }

    /** Stores bytes from the start of the word at {@code index} on. */
    static void put(long[] words, int index, byte[] bytes, int count) {
        for (int i = 0; i < count; i++) {
            words[index + i / Long.BYTES] |= (bytes[i] & 0xffL) << (i % Long.BYTES * Byte.SIZE);
        }
    }

    /** Stops at a NUL. */
    static native String text(long[] words, int offset, int maxSize);

    static native byte[] bytes(long[] words, int offset, int size);

    /** Names the kernel function at an address: "name", "name [module]", or a number. */
    static native String symbol(long address);
}
