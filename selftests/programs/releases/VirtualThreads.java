// SPDX-License-Identifier: GPL-2.0
// since: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=4

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads start, sleep, park, are interrupted and end, on a few platform threads. */
public class VirtualThreads {
    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static void sleepers() {
        var sum = new AtomicInteger();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 1; i <= 200; i++) {
                int number = i;
                executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(1));
                    return sum.addAndGet(Thread.currentThread().isVirtual() ? number : 0);
                });
            }
        }
        System.out.println(sum);
    }

    static void manyShareAFewPlatformThreads() throws Exception {
        var local = new ThreadLocal<Integer>();
        var gate = new CountDownLatch(1);
        var intact = new AtomicInteger();
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < 10_000; i++) {
            int number = i;
            threads.add(Thread.startVirtualThread(() -> {
                Thread self = Thread.currentThread();
                local.set(number);
                try {
                    gate.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                if (self == Thread.currentThread() && local.get() == number) {
                    intact.incrementAndGet();
                }
            }));
        }
        threads.forEach(thread -> await(thread, Thread.State.WAITING));
        System.out.println("few: " + (ManagementFactory.getThreadMXBean().getThreadCount() < 20));
        gate.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(intact);
    }

    static void interrupts() throws Exception {
        Thread parked = Thread.ofVirtual().name("parked").start(() -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        await(parked, Thread.State.WAITING);
        System.out.println(parked.isDaemon() + " " + parked.isAlive() + " "
                + Thread.getAllStackTraces().containsKey(parked));
        parked.interrupt();
        parked.join();
        System.out.println(parked.getState() + " " + parked.isAlive());

        Thread sleeping = Thread.startVirtualThread(() -> {
            try {
                Thread.sleep(Duration.ofDays(1));
            } catch (InterruptedException e) {
                System.out.println("woken, and the flag is " + Thread.interrupted());
            }
        });
        await(sleeping, Thread.State.TIMED_WAITING);
        sleeping.interrupt();
        sleeping.join();
    }

    static void handOffs() throws Exception {
        var queue = new SynchronousQueue<Integer>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.submit(() -> {
                for (int i = 1; i <= 2000; i++) {
                    queue.put(i);
                }
                return null;
            });
            System.out.println(executor.submit(() -> {
                int sum = 0;
                for (int i = 1; i <= 2000; i++) {
                    sum += queue.take();
                }
                return sum;
            }).get());
        }
    }

    static class SlowToInitialise {
        static final String VALUE;

        static {
            LockSupport.parkNanos(1_000_000);
            Thread.yield();
            VALUE = "initialised on a virtual thread: " + Thread.currentThread().isVirtual();
        }
    }

    /** In each of these places a virtual thread may be unable to leave its platform thread. */
    static void pinned() throws Exception {
        Object monitor = new Object();
        Thread thread = Thread.startVirtualThread(() -> {
            System.out.println(SlowToInitialise.VALUE);
            StackWalker.getInstance().walk(frames -> {
                Thread.yield();
                return frames.count();
            });
            synchronized (monitor) {
                LockSupport.parkNanos(1_000_000);
                System.out.println(Thread.holdsLock(monitor));
                try {
                    monitor.wait();
                } catch (InterruptedException e) {
                    System.out.println("interrupted in wait: " + Thread.interrupted());
                }
            }
        });
        await(thread, Thread.State.WAITING);
        thread.interrupt();
        thread.join();
    }

    static void continuationsAreOutOfReach() throws Exception {
        Class<?> scope = Class.forName("jdk.internal.vm.ContinuationScope");
        try {
            Class.forName("jdk.internal.vm.Continuation").getConstructor(scope, Runnable.class)
                    .newInstance(null, null);
        } catch (IllegalAccessException e) {
            System.out.println("no new continuation");
        }
        System.out.println(Class.forName("java.lang.VirtualThread").getDeclaredField("cont")
                .trySetAccessible());
        System.out.println(Class.forName("jdk.internal.vm.StackChunk").getDeclaredFields().length);
    }

    public static void main(String[] args) throws Exception {
        sleepers();
        manyShareAFewPlatformThreads();
        interrupts();
        handOffs();
        pinned();
        continuationsAreOutOfReach();
        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> System.out.println(e))
                .start(() -> {
                    Thread.yield();
                    throw new IllegalStateException("uncaught");
                }).join();
    }
}
