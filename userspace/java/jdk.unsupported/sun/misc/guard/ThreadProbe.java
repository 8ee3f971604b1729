// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import java.lang.reflect.Field;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A stand-in for Thread's field threadLocalRandomProbe. Caffeine, and copies of LongAdder, keep a
 * hash code of the current thread there, and have no other way to work. Any number for each thread
 * serves them, so they get one that the JDK never sees.
 */
public final class ThreadProbe {
    /** No field has this offset. */
    static final long OFFSET = 1 << 29;

    private static final ThreadLocal<int[]> CELL = new ThreadLocal<>() {
        @Override
        protected int[] initialValue() {
            return new int[] {ThreadLocalRandom.current().nextInt() | 1};
        }
    };

    private ThreadProbe() {
    }

    static boolean standsFor(Field field) {
        return field.getDeclaringClass() == Thread.class
                && field.getName().equals("threadLocalRandomProbe");
    }

    /** Returns the array whose one element an access means, or null if it means something else. */
    public static int[] at(Object base, long offset) {
        return offset == OFFSET && base == Thread.currentThread() ? CELL.get() : null;
    }
}
