// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import jdk.internal.misc.Unsafe;

/** The operations on primitive values, by their size. The caller has checked the place. */
public final class Raw {
    public static final int GET = 0;
    public static final int GET_VOLATILE = 1;
    public static final int PUT = 2;
    public static final int PUT_VOLATILE = 3;

    /* The rest are for ints and longs only. */
    public static final int PUT_ORDERED = 4;
    public static final int ADD = 5;
    public static final int SWAP = 6;
    public static final int COMPARE_AND_SET = 7;

    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** Where the elements of every array start. */
    public static final int ARRAY_BASE = arrayBase();

    private Raw() {
    }

    /** The constant is an int in some JDKs and a long in others. */
    private static int arrayBase() {
        try {
            return (int) Unsafe.class.getField("ARRAY_BYTE_BASE_OFFSET").getLong(null);
        } catch (ReflectiveOperationException e) {
            throw new InternalError(e);
        }
    }

    static long apply(int operation, Object base, long offset, int size, long value,
            long expected) {
        return switch (size) {
            case 1 -> onByte(operation, base, offset, (byte) value);
            case 2 -> onShort(operation, base, offset, (short) value);
            case 4 -> onInt(operation, base, offset, (int) value, (int) expected);
            default -> onLong(operation, base, offset, value, expected);
        };
    }

    private static byte onByte(int operation, Object base, long offset, byte value) {
        switch (operation) {
            case GET -> value = UNSAFE.getByte(base, offset);
            case GET_VOLATILE -> value = UNSAFE.getByteVolatile(base, offset);
            case PUT -> UNSAFE.putByte(base, offset, value);
            default -> UNSAFE.putByteVolatile(base, offset, value);
        }
        return value;
    }

    private static short onShort(int operation, Object base, long offset, short value) {
        switch (operation) {
            case GET -> value = UNSAFE.getShort(base, offset);
            case GET_VOLATILE -> value = UNSAFE.getShortVolatile(base, offset);
            case PUT -> UNSAFE.putShort(base, offset, value);
            default -> UNSAFE.putShortVolatile(base, offset, value);
        }
        return value;
    }

    private static int onInt(int operation, Object base, long offset, int value, int expected) {
        switch (operation) {
            case GET -> value = UNSAFE.getInt(base, offset);
            case GET_VOLATILE -> value = UNSAFE.getIntVolatile(base, offset);
            case PUT -> UNSAFE.putInt(base, offset, value);
            case PUT_VOLATILE -> UNSAFE.putIntVolatile(base, offset, value);
            case PUT_ORDERED -> UNSAFE.putIntRelease(base, offset, value);
            case ADD -> value = UNSAFE.getAndAddInt(base, offset, value);
            case SWAP -> value = UNSAFE.getAndSetInt(base, offset, value);
            default -> value = UNSAFE.compareAndSetInt(base, offset, expected, value) ? 1 : 0;
        }
        return value;
    }

    private static long onLong(int operation, Object base, long offset, long value, long expected) {
        switch (operation) {
            case GET -> value = UNSAFE.getLong(base, offset);
            case GET_VOLATILE -> value = UNSAFE.getLongVolatile(base, offset);
            case PUT -> UNSAFE.putLong(base, offset, value);
            case PUT_VOLATILE -> UNSAFE.putLongVolatile(base, offset, value);
            case PUT_ORDERED -> UNSAFE.putLongRelease(base, offset, value);
            case ADD -> value = UNSAFE.getAndAddLong(base, offset, value);
            case SWAP -> value = UNSAFE.getAndSetLong(base, offset, value);
            default -> value = UNSAFE.compareAndSetLong(base, offset, expected, value) ? 1 : 0;
        }
        return value;
    }
}
