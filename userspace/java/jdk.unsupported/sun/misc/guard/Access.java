// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import java.lang.reflect.Array;

/**
 * Checks each access to a place, which is a base and an offset: a field that the program has been
 * given, elements of an array, or, with a null base, bytes of one of the program's blocks.
 */
public final class Access {
    private static final int REFERENCE_SIZE = Raw.UNSAFE.arrayIndexScale(Object[].class);

    private Access() {
    }

    /** Does one of Raw's operations. */
    public static long apply(int operation, Object base, long offset, int size, long value,
            long expected) {
        if (operation != Raw.GET && operation != Raw.PUT && (offset & size - 1) != 0) {
            throw new IllegalArgumentException("an atomic access to " + size
                    + " bytes must be aligned, and the offset " + offset + " is not");
        }
        if (base == null) {
            Block block = Block.at(offset);

            synchronized (block) {
                return Raw.apply(operation, null, block.locate(offset, size), size, value,
                        expected);
            }
        }
        if (base.getClass().isArray()) {
            checkElements(base, offset, size);
        } else {
            Fields.check(base, offset, size, operation >= Raw.PUT);
        }
        return Raw.apply(operation, base, offset, size, value, expected);
    }

    private static void checkElements(Object array, long offset, long bytes) {
        if (!array.getClass().isArray() || array instanceof Object[]) {
            throw new IllegalArgumentException("cannot use the bytes of a "
                    + array.getClass().getTypeName() + ", which is not an array of primitives");
        }
        int scale = array instanceof byte[] ? 1 : Raw.UNSAFE.arrayIndexScale(array.getClass());

        checkBounds(array, offset, bytes, scale);
    }

    private static void checkBounds(Object array, long offset, long bytes, int scale) {
        int length = Array.getLength(array);

        if (offset < Raw.ARRAY_BASE || bytes > (long) length * scale - (offset - Raw.ARRAY_BASE)) {
            throw new ArrayIndexOutOfBoundsException(bytes + " bytes at offset " + offset
                    + " are outside the " + length + " elements of a "
                    + array.getClass().getTypeName());
        }
    }

    /** Checks that a place holds a reference and, if it is to be written, can take the value. */
    public static void checkReference(Object base, long offset, boolean writing, Object value) {
        Class<?> type;

        if (base instanceof Object[] && offset % REFERENCE_SIZE == 0) {
            checkBounds(base, offset, REFERENCE_SIZE, REFERENCE_SIZE);
            type = base.getClass().getComponentType();
        } else if (base == null || base.getClass().isArray()) {
            throw new IllegalArgumentException("there is no reference at offset " + offset + " of "
                    + (base == null ? "memory outside the heap"
                            : "a " + base.getClass().getTypeName()));
        } else {
            type = Fields.check(base, offset, 0, writing);
        }
        if (value != null && !type.isInstance(value)) {
            throw new ClassCastException("cannot store a " + value.getClass().getTypeName()
                    + " in place of a " + type.getTypeName());
        }
    }

    private static boolean isEmpty(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("the number of bytes is negative: " + bytes);
        }
        return bytes == 0;
    }

    /** Checks a range of an array, or of a block whose lock is held. Returns its real offset. */
    private static long locate(Object array, Block block, long offset, long bytes) {
        if (block != null) {
            return block.locate(offset, bytes);
        }
        checkElements(array, offset, bytes);
        return offset;
    }

    public static void fill(Object base, long offset, long bytes, byte value) {
        if (isEmpty(bytes)) {
            return;
        }
        Block block = base == null ? Block.at(offset) : null;

        synchronized (block != null ? block : new Object()) {
            Raw.UNSAFE.setMemory(base, locate(base, block, offset, bytes), bytes, value);
        }
    }

    public static void copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
        if (isEmpty(bytes)) {
            return;
        }
        Block source = from == null ? Block.at(fromOffset) : null;
        Block target = to == null ? Block.at(toOffset) : null;
        Object sourceLock = source != null ? source : new Object();
        Object targetLock = target != null ? target : sourceLock;

        // Two copies in opposite directions must take their locks in the same order.
        synchronized (fromOffset < toOffset ? sourceLock : targetLock) {
            synchronized (fromOffset < toOffset ? targetLock : sourceLock) {
                Raw.UNSAFE.copyMemory(from, locate(from, source, fromOffset, bytes),
                        to, locate(to, target, toOffset, bytes), bytes);
            }
        }
    }
}
