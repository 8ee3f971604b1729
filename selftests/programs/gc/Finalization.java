// SPDX-License-Identifier: GPL-2.0
// Checks finalization with one resurrection, Cleaner actions, and the freeing of direct buffers.
// flags: -Xmx16m -XX:MaxDirectMemorySize=4m
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

public class Finalization {
    static final AtomicInteger finalized = new AtomicInteger(), cleanedSum = new AtomicInteger();
    static volatile Phoenix risen;
    static Object sink;

    static class Phoenix {
        final int[] feathers = {3, 5, 8};

        @Override @SuppressWarnings("deprecation") protected void finalize() {
            finalized.incrementAndGet();
            risen = this;
        }
    }

    static boolean eventually(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 600; i++) {
            System.gc();
            for (int j = 0; j < 400; j++) sink = new byte[50_000];
            if (condition.getAsBoolean()) return true;
            Thread.sleep(Math.min(1 + i, 200));
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        Phoenix bird = new Phoenix();
        WeakReference<Phoenix> weak = new WeakReference<>(bird);
        ReferenceQueue<Phoenix> queue = new ReferenceQueue<>();
        PhantomReference<Phoenix> phantom = new PhantomReference<>(bird, queue);
        bird = null;
        System.out.println("resurrected: " + eventually(() -> risen != null));
        System.out.println("feathers: " + (risen.feathers[0] + risen.feathers[1] + risen.feathers[2]));
        System.out.println("weak cleared: " + (weak.get() == null) + ", phantom intact: " + phantom.refersTo(risen));
        risen = null;
        System.out.println("phantom queued: " + eventually(() -> queue.poll() == phantom));
        System.out.println("finalize calls: " + finalized + ", risen again: " + (risen != null));

        Cleaner cleaner = Cleaner.create();
        Object kept = new Object();
        Cleaner.Cleanable manual = cleaner.register(kept, () -> cleanedSum.addAndGet(100_000));
        for (int i = 1; i <= 100; i++) {
            int id = i;
            cleaner.register(new byte[100_000], () -> cleanedSum.addAndGet(id));
        }
        System.out.println("cleaned: " + eventually(() -> cleanedSum.get() >= 5050) + ", sum " + cleanedSum);
        manual.clean();
        manual.clean();
        System.out.println("after cleaning by hand twice: " + cleanedSum);
        Reference.reachabilityFence(kept);

        long total = 0;
        for (int i = 0; i < 12; i++) { // dropped buffers must be freed to make room
            ByteBuffer buffer = ByteBuffer.allocateDirect(1_000_000);
            total += buffer.putLong(999_992, i).getLong(999_992) + buffer.getLong(0);
        }
        System.out.println("direct total: " + total);
        try {
            System.out.println("over the limit: " + ByteBuffer.allocateDirect(5_000_000).capacity());
        } catch (OutOfMemoryError e) {
            System.out.println("over the limit: " + e.getClass().getName());
        }
    }
}
