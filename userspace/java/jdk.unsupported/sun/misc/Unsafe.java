// SPDX-License-Identifier: GPL-2.0
package sun.misc;

import static sun.misc.guard.Raw.ADD;
import static sun.misc.guard.Raw.COMPARE_AND_SET;
import static sun.misc.guard.Raw.GET;
import static sun.misc.guard.Raw.GET_VOLATILE;
import static sun.misc.guard.Raw.PUT;
import static sun.misc.guard.Raw.PUT_ORDERED;
import static sun.misc.guard.Raw.PUT_VOLATILE;
import static sun.misc.guard.Raw.SWAP;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.reflect.Reflection;
import sun.misc.guard.Access;
import sun.misc.guard.Block;
import sun.misc.guard.Fields;
import sun.misc.guard.Raw;
import sun.misc.guard.Reach;
import sun.misc.guard.ThreadProbe;
import sun.reflect.ReflectionFactory;

/**
 * Takes the place of the JDK's class, and checks every use with the package sun.misc.guard.
 *
 * <p>Unlike on java, this package is not open. If it were, a program could define a class in it,
 * and that class could use the JDK's internal Unsafe. Libraries still get at {@link #theUnsafe} and
 * the constructor by reflection, because those are public here. Some call setAccessible() on each
 * field in turn, so every field must be public.
 */
public final class Unsafe {
    public static final Unsafe theUnsafe = new Unsafe();

    public static final int INVALID_FIELD_OFFSET = -1;
    public static final int ADDRESS_SIZE = Long.BYTES;

    public static final int ARRAY_BOOLEAN_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_BYTE_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_SHORT_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_CHAR_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_INT_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_LONG_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_FLOAT_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_DOUBLE_BASE_OFFSET = Raw.ARRAY_BASE;
    public static final int ARRAY_OBJECT_BASE_OFFSET = Raw.ARRAY_BASE;

    public static final int ARRAY_BOOLEAN_INDEX_SCALE = theUnsafe.arrayIndexScale(boolean[].class);
    public static final int ARRAY_BYTE_INDEX_SCALE = theUnsafe.arrayIndexScale(byte[].class);
    public static final int ARRAY_SHORT_INDEX_SCALE = theUnsafe.arrayIndexScale(short[].class);
    public static final int ARRAY_CHAR_INDEX_SCALE = theUnsafe.arrayIndexScale(char[].class);
    public static final int ARRAY_INT_INDEX_SCALE = theUnsafe.arrayIndexScale(int[].class);
    public static final int ARRAY_LONG_INDEX_SCALE = theUnsafe.arrayIndexScale(long[].class);
    public static final int ARRAY_FLOAT_INDEX_SCALE = theUnsafe.arrayIndexScale(float[].class);
    public static final int ARRAY_DOUBLE_INDEX_SCALE = theUnsafe.arrayIndexScale(double[].class);
    public static final int ARRAY_OBJECT_INDEX_SCALE = theUnsafe.arrayIndexScale(Object[].class);

    static {
        // Protobuf uses this field if it exists, and does not expect to be refused its offset.
        Reflection.registerFieldsToFilter(Buffer.class, Set.of("address"));
    }

    public Unsafe() {
    }

    /** Libraries try this first, and expect it to fail as it does on java. */
    public static Unsafe getUnsafe() {
        throw new SecurityException("Unsafe");
    }

    private static jdk.internal.misc.Unsafe internal() {
        return jdk.internal.misc.Unsafe.getUnsafe();
    }

    // Offsets

    public long objectFieldOffset(Field field) {
        return Fields.grant(field, false);
    }

    public long staticFieldOffset(Field field) {
        return Fields.grant(field, true);
    }

    public Object staticFieldBase(Field field) {
        Fields.grant(field, true);
        return field.getDeclaringClass();
    }

    public int arrayBaseOffset(Class<?> arrayClass) {
        arrayIndexScale(arrayClass); // This refuses a class that is not an array class.
        return Raw.ARRAY_BASE;
    }

    public int arrayIndexScale(Class<?> arrayClass) {
        return internal().arrayIndexScale(arrayClass);
    }

    // References

    public Object getObject(Object base, long offset) {
        return getObjectVolatile(base, offset);
    }

    public Object getObjectVolatile(Object base, long offset) {
        Access.checkReference(base, offset, false, null);
        return internal().getReferenceVolatile(base, offset);
    }

    public void putObject(Object base, long offset, Object value) {
        putOrderedObject(base, offset, value);
    }

    public void putOrderedObject(Object base, long offset, Object value) {
        Access.checkReference(base, offset, true, value);
        internal().putReferenceRelease(base, offset, value);
    }

    public void putObjectVolatile(Object base, long offset, Object value) {
        Access.checkReference(base, offset, true, value);
        internal().putReferenceVolatile(base, offset, value);
    }

    public Object getAndSetObject(Object base, long offset, Object value) {
        Access.checkReference(base, offset, true, value);
        return internal().getAndSetReference(base, offset, value);
    }

    public boolean compareAndSwapObject(Object base, long offset, Object expected, Object value) {
        Access.checkReference(base, offset, true, value);
        return internal().compareAndSetReference(base, offset, expected, value);
    }

    // Primitive values

    public boolean getBoolean(Object base, long offset) {
        return Access.apply(GET, base, offset, 1, 0, 0) != 0;
    }

    public void putBoolean(Object base, long offset, boolean value) {
        Access.apply(PUT, base, offset, 1, value ? 1 : 0, 0);
    }

    public boolean getBooleanVolatile(Object base, long offset) {
        return Access.apply(GET_VOLATILE, base, offset, 1, 0, 0) != 0;
    }

    public void putBooleanVolatile(Object base, long offset, boolean value) {
        Access.apply(PUT_VOLATILE, base, offset, 1, value ? 1 : 0, 0);
    }

    public byte getByte(Object base, long offset) {
        return (byte) Access.apply(GET, base, offset, 1, 0, 0);
    }

    public void putByte(Object base, long offset, byte value) {
        Access.apply(PUT, base, offset, 1, value, 0);
    }

    public byte getByteVolatile(Object base, long offset) {
        return (byte) Access.apply(GET_VOLATILE, base, offset, 1, 0, 0);
    }

    public void putByteVolatile(Object base, long offset, byte value) {
        Access.apply(PUT_VOLATILE, base, offset, 1, value, 0);
    }

    public short getShort(Object base, long offset) {
        return (short) Access.apply(GET, base, offset, 2, 0, 0);
    }

    public void putShort(Object base, long offset, short value) {
        Access.apply(PUT, base, offset, 2, value, 0);
    }

    public short getShortVolatile(Object base, long offset) {
        return (short) Access.apply(GET_VOLATILE, base, offset, 2, 0, 0);
    }

    public void putShortVolatile(Object base, long offset, short value) {
        Access.apply(PUT_VOLATILE, base, offset, 2, value, 0);
    }

    public char getChar(Object base, long offset) {
        return (char) Access.apply(GET, base, offset, 2, 0, 0);
    }

    public void putChar(Object base, long offset, char value) {
        Access.apply(PUT, base, offset, 2, value, 0);
    }

    public char getCharVolatile(Object base, long offset) {
        return (char) Access.apply(GET_VOLATILE, base, offset, 2, 0, 0);
    }

    public void putCharVolatile(Object base, long offset, char value) {
        Access.apply(PUT_VOLATILE, base, offset, 2, value, 0);
    }

    public int getInt(Object base, long offset) {
        int[] probe = ThreadProbe.at(base, offset);

        return probe != null ? probe[0] : (int) Access.apply(GET, base, offset, 4, 0, 0);
    }

    public void putInt(Object base, long offset, int value) {
        int[] probe = ThreadProbe.at(base, offset);

        if (probe != null) {
            probe[0] = value;
        } else {
            Access.apply(PUT, base, offset, 4, value, 0);
        }
    }

    public int getIntVolatile(Object base, long offset) {
        return (int) Access.apply(GET_VOLATILE, base, offset, 4, 0, 0);
    }

    public void putIntVolatile(Object base, long offset, int value) {
        Access.apply(PUT_VOLATILE, base, offset, 4, value, 0);
    }

    public long getLong(Object base, long offset) {
        return Access.apply(GET, base, offset, 8, 0, 0);
    }

    public void putLong(Object base, long offset, long value) {
        Access.apply(PUT, base, offset, 8, value, 0);
    }

    public long getLongVolatile(Object base, long offset) {
        return Access.apply(GET_VOLATILE, base, offset, 8, 0, 0);
    }

    public void putLongVolatile(Object base, long offset, long value) {
        Access.apply(PUT_VOLATILE, base, offset, 8, value, 0);
    }

    public float getFloat(Object base, long offset) {
        return Float.intBitsToFloat((int) Access.apply(GET, base, offset, 4, 0, 0));
    }

    public void putFloat(Object base, long offset, float value) {
        Access.apply(PUT, base, offset, 4, Float.floatToRawIntBits(value), 0);
    }

    public float getFloatVolatile(Object base, long offset) {
        return Float.intBitsToFloat((int) Access.apply(GET_VOLATILE, base, offset, 4, 0, 0));
    }

    public void putFloatVolatile(Object base, long offset, float value) {
        Access.apply(PUT_VOLATILE, base, offset, 4, Float.floatToRawIntBits(value), 0);
    }

    public double getDouble(Object base, long offset) {
        return Double.longBitsToDouble(Access.apply(GET, base, offset, 8, 0, 0));
    }

    public void putDouble(Object base, long offset, double value) {
        Access.apply(PUT, base, offset, 8, Double.doubleToRawLongBits(value), 0);
    }

    public double getDoubleVolatile(Object base, long offset) {
        return Double.longBitsToDouble(Access.apply(GET_VOLATILE, base, offset, 8, 0, 0));
    }

    public void putDoubleVolatile(Object base, long offset, double value) {
        Access.apply(PUT_VOLATILE, base, offset, 8, Double.doubleToRawLongBits(value), 0);
    }

    public void putOrderedInt(Object base, long offset, int value) {
        Access.apply(PUT_ORDERED, base, offset, 4, value, 0);
    }

    public int getAndAddInt(Object base, long offset, int delta) {
        return (int) Access.apply(ADD, base, offset, 4, delta, 0);
    }

    public int getAndSetInt(Object base, long offset, int value) {
        return (int) Access.apply(SWAP, base, offset, 4, value, 0);
    }

    public boolean compareAndSwapInt(Object base, long offset, int expected, int value) {
        return Access.apply(COMPARE_AND_SET, base, offset, 4, value, expected) != 0;
    }

    public void putOrderedLong(Object base, long offset, long value) {
        Access.apply(PUT_ORDERED, base, offset, 8, value, 0);
    }

    public long getAndAddLong(Object base, long offset, long delta) {
        return Access.apply(ADD, base, offset, 8, delta, 0);
    }

    public long getAndSetLong(Object base, long offset, long value) {
        return Access.apply(SWAP, base, offset, 8, value, 0);
    }

    public boolean compareAndSwapLong(Object base, long offset, long expected, long value) {
        return Access.apply(COMPARE_AND_SET, base, offset, 8, value, expected) != 0;
    }

    public void setMemory(Object base, long offset, long bytes, byte value) {
        Access.fill(base, offset, bytes, value);
    }

    public void copyMemory(Object from, long fromOffset, Object to, long toOffset, long bytes) {
        Access.copy(from, fromOffset, to, toOffset, bytes);
    }

    // Memory outside the heap

    public long allocateMemory(long bytes) {
        return Block.allocate(bytes);
    }

    public long reallocateMemory(long address, long bytes) {
        return Block.reallocate(address, bytes);
    }

    public void freeMemory(long address) {
        Block.free(address);
    }

    public void setMemory(long address, long bytes, byte value) {
        setMemory(null, address, bytes, value);
    }

    public void copyMemory(long from, long to, long bytes) {
        copyMemory(null, from, null, to, bytes);
    }

    public byte getByte(long address) {
        return getByte(null, address);
    }

    public void putByte(long address, byte value) {
        putByte(null, address, value);
    }

    public short getShort(long address) {
        return getShort(null, address);
    }

    public void putShort(long address, short value) {
        putShort(null, address, value);
    }

    public char getChar(long address) {
        return getChar(null, address);
    }

    public void putChar(long address, char value) {
        putChar(null, address, value);
    }

    public int getInt(long address) {
        return getInt(null, address);
    }

    public void putInt(long address, int value) {
        putInt(null, address, value);
    }

    public long getLong(long address) {
        return getLong(null, address);
    }

    public void putLong(long address, long value) {
        putLong(null, address, value);
    }

    public float getFloat(long address) {
        return getFloat(null, address);
    }

    public void putFloat(long address, float value) {
        putFloat(null, address, value);
    }

    public double getDouble(long address) {
        return getDouble(null, address);
    }

    public void putDouble(long address, double value) {
        putDouble(null, address, value);
    }

    public long getAddress(long address) {
        return getLong(null, address);
    }

    public void putAddress(long address, long value) {
        putLong(null, address, value);
    }

    public int addressSize() {
        return ADDRESS_SIZE;
    }

    public int pageSize() {
        return internal().pageSize();
    }

    /**
     * Leaves the memory to be freed when the buffer is collected. If it were freed now, the buffer
     * would still have its address, and could reach the next block to get that address.
     */
    public void invokeCleaner(ByteBuffer buffer) {
        if (!buffer.isDirect()) {
            throw new IllegalArgumentException("buffer is non-direct");
        }
    }

    // Classes

    /** Skips the program's constructors, but runs that of a superclass in the class library. */
    public Object allocateInstance(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationException(type.getName());
        }
        Reach.checkOpen(type);
        if (Reach.libraryBase(type) == Object.class) {
            return internal().allocateInstance(type);
        }
        try {
            return ReflectionFactory.getReflectionFactory()
                    .newConstructorForSerialization(type, Object.class.getConstructor())
                    .newInstance();
        } catch (InvocationTargetException e) {
            throwException(e.getCause());
            return null;
        } catch (NoSuchMethodException | IllegalAccessException e) {
            throw new InternalError(e);
        }
    }

    public boolean shouldBeInitialized(Class<?> type) {
        return internal().shouldBeInitialized(type);
    }

    public void ensureClassInitialized(Class<?> type) {
        internal().ensureClassInitialized(type);
    }

    // Threads

    public void throwException(Throwable exception) {
        internal().throwException(exception);
    }

    public void park(boolean isAbsolute, long time) {
        if (isAbsolute) {
            LockSupport.parkUntil(time);
        } else if (time == 0) {
            LockSupport.park();
        } else {
            LockSupport.parkNanos(time);
        }
    }

    public void unpark(Object thread) {
        if (thread instanceof Thread sleeper) {
            LockSupport.unpark(sleeper);
        }
    }

    public void loadFence() {
        internal().loadFence();
    }

    public void storeFence() {
        internal().storeFence();
    }

    public void fullFence() {
        internal().fullFence();
    }

    public int getLoadAverage(double[] loads, int count) {
        return internal().getLoadAverage(loads, count);
    }
}
