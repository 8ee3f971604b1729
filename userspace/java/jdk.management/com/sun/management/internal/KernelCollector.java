// SPDX-License-Identifier: GPL-2.0
package com.sun.management.internal;

import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryUsage;
import java.lang.reflect.Constructor;
import javax.management.NotificationFilter;
import javax.management.NotificationListener;
import sun.management.ManagementFactoryHelper;

/** A collector's bean. It makes each GcInfo from the VM's record of a recent collection. */
final class KernelCollector extends GarbageCollectorExtImpl {
    /* A record's numbers. The usage of each pool before the collection follows, and then after. */
    private static final int ID = 0;
    private static final int START = 1;
    private static final int END = 2;
    private static final int POOLS = 3;
    private static final int USAGE_LENGTH = 4;

    private static final long LATEST = Long.MAX_VALUE;

    private record Collection(String cause, GcInfo info) {
    }

    private final boolean young;

    /** Started for the first listener. Guarded by this bean's lock. */
    private Thread notifier;

    private KernelCollector(String name, boolean young) {
        super(name);
        this.young = young;
    }

    /** The VM calls this. */
    private static GarbageCollectorMXBean create(String name, boolean young) {
        return new KernelCollector(name, young);
    }

    @Override
    public GcInfo getLastGcInfo() {
        Collection last = collection(LATEST);

        return last == null ? null : last.info;
    }

    @Override
    public synchronized void addNotificationListener(NotificationListener listener,
            NotificationFilter filter, Object handback) {
        super.addNotificationListener(listener, filter, handback);
        if (notifier == null) {
            Collection last = collection(LATEST);
            long seen = last == null ? 0 : last.info.getId();
            Thread thread = new Thread(null, () -> notifyAfter(seen), "GC Notifier", 0, false);

            thread.setDaemon(true);
            thread.start();
            notifier = thread;
        }
    }

    private void notifyAfter(long seen) {
        for (;;) {
            awaitRecord(young, ++seen);
            try {
                Collection next = collection(seen);

                seen = next.info.getId();
                createGCNotification(System.currentTimeMillis(), getName(),
                        young ? "end of minor GC" : "end of major GC", next.cause, next.info);
            } catch (RuntimeException | OutOfMemoryError e) {
                // A listener that throws, or a full heap, costs one notification, not the thread.
            }
        }
    }

    /** Returns the recorded collection whose ID is nearest, or null if there has been none. */
    private Collection collection(long id) {
        String[] pools = ManagementFactoryHelper.getAllMemoryPoolNames();
        long[] numbers = new long[POOLS + 2 * pools.length * USAGE_LENGTH];
        String cause = readRecord(young, id, numbers);

        if (cause == null) {
            return null;
        }
        try {
            Constructor<GcInfo> constructor = GcInfo.class.getDeclaredConstructor(
                    GcInfoBuilder.class, long.class, long.class, long.class, MemoryUsage[].class,
                    MemoryUsage[].class, Object[].class);

            constructor.setAccessible(true);
            return new Collection(cause, constructor.newInstance(new GcInfoBuilder(this, pools),
                    numbers[ID], numbers[START], numbers[END], usages(numbers, 0, pools.length),
                    usages(numbers, pools.length, pools.length), new Object[0]));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static MemoryUsage[] usages(long[] numbers, int first, int count) {
        MemoryUsage[] usages = new MemoryUsage[count];

        for (int i = 0; i < count; i++) {
            int at = POOLS + (first + i) * USAGE_LENGTH;

            usages[i] = new MemoryUsage(numbers[at], numbers[at + 1], numbers[at + 2],
                    numbers[at + 3]);
        }
        return usages;
    }

    /** Fills in the numbers and returns the cause, or returns null. */
    private static native String readRecord(boolean young, long id, long[] numbers);

    /** Waits until the collection with this ID has ended. */
    private static native void awaitRecord(boolean young, long id);
}
