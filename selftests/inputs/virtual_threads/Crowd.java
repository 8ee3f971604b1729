// SPDX-License-Identifier: GPL-2.0

import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads in large numbers, and at the limits of memory. The first argument says which. */
public class Crowd {
    static final AtomicInteger FINISHED = new AtomicInteger();
    static volatile boolean released;

    static void await(Thread thread) {
        while (thread.getState() != Thread.State.WAITING) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static void parkUntilReleased() {
        while (!released) {
            LockSupport.park();
        }
        FINISHED.incrementAndGet();
    }

    static void release(Thread... threads) throws InterruptedException {
        released = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(FINISHED + " finished");
    }

    static void measure(int count) throws InterruptedException {
        Thread[] threads = new Thread[count];
        long before = usedHeap();
        for (int i = 0; i < count; i++) {
            threads[i] = Thread.startVirtualThread(Crowd::parkUntilReleased);
        }
        for (Thread thread : threads) {
            await(thread);
        }
        System.out.println((usedHeap() - before) / count + " bytes each");
        System.out.println(ManagementFactory.getThreadMXBean().getPeakThreadCount() + " threads");
        release(threads);
    }

    static int yieldAtTheLimit() {
        try {
            return yieldAtTheLimit() + 1;
        } catch (StackOverflowError e) {
            Thread.yield();
            return 0;
        }
    }

    static void overflow() throws InterruptedException {
        Thread.startVirtualThread(() -> {
            Thread.yield();
            System.out.println(yieldAtTheLimit() > 1000 ? "survived" : "too shallow");
        }).join();
    }

    static Object[] hoard;

    /** The heap is too full for the thread's frames, so it fails to yield, but goes on. */
    static void yieldInAFullHeap(int depth) {
        if (depth > 0) {
            yieldInAFullHeap(depth - 1);
            return;
        }
        try {
            while (true) {
                hoard = new Object[] { hoard, new byte[1000] };
            }
        } catch (OutOfMemoryError full) {
            try {
                Thread.yield();
            } catch (OutOfMemoryError e) {
                hoard = null;
                System.out.println("no room to yield");
            }
        }
        Thread.yield();
    }

    static void exhaust() throws InterruptedException {
        Thread.startVirtualThread(() -> {
            Thread.yield();
            yieldInAFullHeap(3000);
            System.out.println("went on");
        }).join();
    }

    static void pin() throws InterruptedException {
        Thread.startVirtualThread(() -> {
            synchronized (Crowd.class) {
                LockSupport.parkNanos(1_000_000);
            }
        }).join();
    }

    static class Treasure {
    }

    static void guard() {
        Treasure treasure = new Treasure();
        parkUntilReleased();
        System.out.println(treasure);
    }

    /** Keeps threads parked, waiting, blocked and yielding, and prints how often they yield. */
    static void bustle() throws InterruptedException {
        var yields = new AtomicLong();
        Thread[] guards = new Thread[100];
        for (int i = 0; i < guards.length; i++) {
            guards[i] = Thread.startVirtualThread(Crowd::guard);
        }
        for (Thread guard : guards) {
            await(guard);
        }
        for (int i = 0; i < 4; i++) {
            Thread.startVirtualThread(() -> {
                while (true) {
                    synchronized (yields) {
                        try {
                            yields.wait(yields.incrementAndGet() % 2 + 20);
                        } catch (InterruptedException e) {
                            return;
                        }
                    }
                    Thread.yield();
                }
            });
        }
        System.out.println("ready");
        while (true) {
            for (long seen = yields.get(); yields.get() == seen;) {
                Thread.sleep(10);
            }
            System.out.println("progress");
            Thread.sleep(100);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "measure" -> measure(Integer.parseInt(args[1]));
            case "overflow" -> overflow();
            case "exhaust" -> exhaust();
            case "pin" -> pin();
            default -> bustle();
        }
    }
}
