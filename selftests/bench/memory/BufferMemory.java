// SPDX-License-Identifier: GPL-2.0

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Prints the bytes of Eden that are taken when so many live threads have allocated 1,000 small
 * objects between them. Nothing else allocates meanwhile.
 */
public class BufferMemory {
    private static final int OBJECTS = 1000;
    private static final AtomicInteger started = new AtomicInteger(), done = new AtomicInteger();
    private static volatile boolean go;
    private static volatile Object sink;

    private static void work(int objects) {
        while (!go) {
            LockSupport.park();
        }
        // Two that spin for a while are put on different CPUs.
        if (started.incrementAndGet() <= 2) {
            for (long end = System.nanoTime() + 100_000_000; System.nanoTime() < end; ) {
                Thread.onSpinWait();
            }
        }
        for (int i = 0; i < objects; i++) {
            sink = new Object();
        }
        done.incrementAndGet();
        while (true) {
            LockSupport.park();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(arguments[0])];

        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> work(OBJECTS / threads.length));
            threads[i].setDaemon(true);
            threads[i].start();
        }
        System.gc();
        long free = Runtime.getRuntime().freeMemory();
        go = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
        while (done.get() < threads.length) {
            Thread.sleep(10);
        }
        System.out.println(free - Runtime.getRuntime().freeMemory());
    }
}
