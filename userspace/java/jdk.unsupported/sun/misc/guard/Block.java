// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A block of memory outside the heap that the program has allocated. The program's address for it
 * has a number in its high half and an offset in its low half. These numbers are not the VM's own,
 * so no address can name the memory of a direct buffer.
 *
 * <p>The VM gives the real address of a freed block to later blocks. A thread therefore holds a
 * block's lock from the check that it is not freed to the end of the access, and freeing takes the
 * same lock.
 */
public final class Block {
    private static final Map<Integer, Block> LIVE = new ConcurrentHashMap<>();
    private static final AtomicInteger LAST_NUMBER = new AtomicInteger();

    private final long start;
    private final long size;
    private boolean freed;

    private Block(long size) {
        this.start = Raw.UNSAFE.allocateMemory(size);
        this.size = size;
    }

    public static long allocate(long size) {
        if (size == 0) {
            return 0;
        }
        Block block = new Block(size);
        int number;

        try {
            do {
                number = LAST_NUMBER.incrementAndGet() & Integer.MAX_VALUE;
            } while (number == 0 || LIVE.putIfAbsent(number, block) != null);
        } catch (OutOfMemoryError e) {
            block.release();
            throw e;
        }
        return (long) number << Integer.SIZE;
    }

    public static long reallocate(long address, long size) {
        long kept = address == 0 ? 0 : Math.min(startingAt(address).size, size);
        long moved = allocate(size);

        Access.copy(null, address, null, moved, kept);
        free(address);
        return moved;
    }

    public static void free(long address) {
        if (address == 0) {
            return;
        }
        if (!startingAt(address).release()) {
            throw notAllocated(address);
        }
        LIVE.remove(numberOf(address));
    }

    private synchronized boolean release() {
        if (freed) {
            return false;
        }
        freed = true;
        Raw.UNSAFE.freeMemory(start);
        return true;
    }

    private static int numberOf(long address) {
        return (int) (address >>> Integer.SIZE);
    }

    private static Block startingAt(long address) {
        if ((int) address != 0) {
            throw new IllegalArgumentException(
                    "0x" + Long.toHexString(address) + " is not the start of a block");
        }
        return at(address);
    }

    static Block at(long address) {
        Block block = LIVE.get(numberOf(address));

        if (block == null) {
            throw notAllocated(address);
        }
        return block;
    }

    private static IllegalArgumentException notAllocated(long address) {
        return new IllegalArgumentException("0x" + Long.toHexString(address)
                + " is not in a block from Unsafe.allocateMemory(), or the block was freed");
    }

    /** Checks a range, and returns its real address. The caller holds this block's lock. */
    long locate(long address, long bytes) {
        long offset = Integer.toUnsignedLong((int) address);

        if (freed) {
            throw notAllocated(address);
        }
        if (bytes > size - offset) {
            throw new IndexOutOfBoundsException(bytes + " bytes at offset " + offset
                    + " do not fit in a block of " + size + " bytes");
        }
        return start + offset;
    }
}
