// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The fields of one class whose offsets the program has been given. Any other offset is forged.
 *
 * <p>The offsets are the real ones, since libraries sort them, and pack them into a few bits.
 */
public final class Fields {
    /** A field that may be read. Its size is 0 if it holds a reference. */
    record Granted(Field field, Class<?> type, int size, boolean writable) {
    }

    private static final ClassValue<Fields> OF_CLASS = new ClassValue<>() {
        @Override
        protected Fields computeValue(Class<?> type) {
            return new Fields();
        }
    };

    private final Map<Long, Granted> statics = new ConcurrentHashMap<>();

    /** By offset, with the inherited fields that have been used. Changed under this one's lock. */
    private volatile Granted[] instance = {};

    private Fields() {
    }

    /** Checks that the program may have the field, and returns its offset. */
    public static long grant(Field field, boolean isStatic) {
        Class<?> owner = field.getDeclaringClass();
        Class<?> type = field.getType();

        if (owner.isHidden() || owner.isRecord()) {
            throw new UnsupportedOperationException("can't get field offset on a "
                    + (owner.isHidden() ? "hidden" : "record") + " class: " + field);
        }
        if (Modifier.isStatic(field.getModifiers()) != isStatic) {
            throw new IllegalArgumentException(
                    field + (isStatic ? " is not static" : " is static"));
        }
        if (ThreadProbe.standsFor(field)) {
            return ThreadProbe.OFFSET;
        }
        Reach.checkReadable(field);

        long offset = isStatic ? Raw.UNSAFE.staticFieldOffset(field)
                : Raw.UNSAFE.objectFieldOffset(field);
        int size = type.isPrimitive() ? Raw.UNSAFE.arrayIndexScale(type.arrayType()) : 0;
        Granted granted = new Granted(field, type, size, Reach.isWritable(field));

        if (isStatic) {
            OF_CLASS.get(owner).statics.put(offset, granted);
        } else {
            OF_CLASS.get(owner).add((int) offset, granted);
        }
        return offset;
    }

    private synchronized void add(int offset, Granted granted) {
        Granted[] table = offset < instance.length ? instance : Arrays.copyOf(instance, 2 * offset);

        table[offset] = granted;
        instance = table;
    }

    private Granted at(long offset) {
        Granted[] table = instance;

        return offset >= 0 && offset < table.length ? table[(int) offset] : null;
    }

    private static Granted find(Object base, long offset) {
        if (base instanceof Class<?> owner) {
            return OF_CLASS.get(owner).statics.get(offset);
        }
        Class<?> type = base.getClass();
        Fields own = OF_CLASS.get(type);
        Granted granted = own.at(offset);

        while (granted == null && (type = type.getSuperclass()) != null) {
            granted = OF_CLASS.get(type).at(offset);
            if (granted != null) {
                own.add((int) offset, granted);
            }
        }
        return granted;
    }

    /** Checks an access of {@code size} bytes, or 0 for a reference. Returns the field's type. */
    static Class<?> check(Object base, long offset, int size, boolean writing) {
        Granted granted = find(base, offset);

        if (granted == null) {
            throw new IllegalArgumentException("Unsafe has not given out the offset " + offset
                    + " for a " + (base instanceof Class<?> owner
                            ? "static field of " + owner.getName()
                            : "field of " + base.getClass().getName()));
        }
        if (granted.size != size) {
            throw new IllegalArgumentException("cannot use " + granted.field + " as "
                    + (size == 0 ? "a reference" : "a value of " + size + " bytes"));
        }
        if (writing && !granted.writable) {
            throw new SecurityException("kjvm does not let Unsafe change " + granted.field);
        }
        return granted.type;
    }
}
