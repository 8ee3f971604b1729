// SPDX-License-Identifier: GPL-2.0
// since: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// kjvm-flags: -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A virtual thread leaves its platform thread while it holds, enters or waits at a monitor. There
 * are only two platform threads, so most of these cases would otherwise never end.
 */
public class VirtualMonitors {
    interface Work {
        void run() throws InterruptedException;
    }

    static List<Thread> start(Thread.Builder builder, int count, Work work) {
        var threads = new ArrayList<Thread>();
        while (threads.size() < count) {
            threads.add(builder.start(() -> {
                try {
                    work.run();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
        }
        return threads;
    }

    static List<Thread> start(int count, Work work) {
        return start(Thread.ofVirtual(), count, work);
    }

    static void await(List<Thread> threads, Thread.State state) {
        for (Thread thread : threads) {
            while (thread.getState() != state) {
                Thread.yield();
            }
        }
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void showTop(Thread thread) {
        System.out.println(Arrays.stream(thread.getStackTrace()).limit(3)
                .map(StackTraceElement::getMethodName).toList());
    }

    static void parkWhileHolding() throws InterruptedException {
        var gate = new CountDownLatch(1);
        var held = new AtomicInteger();
        List<Thread> threads = start(300, () -> {
            Object outer = new Object();
            Object inner = new Object();
            synchronized (outer) {
                synchronized (inner) {
                    synchronized (outer) {
                        gate.await();
                    }
                    inner.notify();
                }
                if (Thread.holdsLock(outer) && !Thread.holdsLock(inner)) {
                    held.incrementAndGet();
                }
            }
        });
        await(threads, Thread.State.WAITING);
        System.gc();
        gate.countDown();
        join(threads);
        System.out.println(held);
    }

    static int count;

    static synchronized void add() {
        int seen = count;
        Thread.yield();
        count = seen + 1;
    }

    static void block() throws InterruptedException {
        List<Thread> threads;
        synchronized (VirtualMonitors.class) {
            threads = start(300, VirtualMonitors::add);
            await(threads, Thread.State.BLOCKED);
            showTop(threads.get(0));
            System.gc();
        }
        Work adding = () -> {
            for (int i = 0; i < 100; i++) {
                add();
            }
        };
        threads.addAll(start(20, adding));
        threads.addAll(start(Thread.ofPlatform(), 2, adding));
        join(threads);
        System.out.println(count);
    }

    static boolean open;

    static void waitAndNotify() throws InterruptedException {
        Object monitor = new Object();
        List<Thread> threads = start(600, () -> {
            synchronized (monitor) {
                synchronized (monitor) {
                    while (!open) {
                        monitor.wait();
                    }
                }
                monitor.notify();
            }
        });
        await(threads, Thread.State.WAITING);
        showTop(threads.get(0));
        System.gc();
        synchronized (monitor) {
            open = true;
            monitor.notifyAll();
            await(threads, Thread.State.BLOCKED);
        }
        join(threads);
    }

    static void timeOutsAndInterrupts() throws InterruptedException {
        Object monitor = new Object();
        var interrupted = new AtomicInteger();
        List<Thread> threads = start(50, () -> {
            synchronized (monitor) {
                monitor.wait(1);
                try {
                    while (true) {
                        monitor.wait();
                    }
                } catch (InterruptedException e) {
                    if (Thread.holdsLock(monitor) && !Thread.interrupted()) {
                        interrupted.incrementAndGet();
                    }
                }
            }
        });
        await(threads, Thread.State.WAITING);
        synchronized (monitor) {
            threads.forEach(Thread::interrupt);
            await(threads, Thread.State.BLOCKED);
        }
        join(threads);
        System.out.println(interrupted);
    }

    static void boundedBuffer() throws InterruptedException {
        var buffer = new ArrayDeque<Integer>();
        var sum = new AtomicInteger();
        Work producer = () -> {
            for (int i = 1; i <= 200; i++) {
                synchronized (buffer) {
                    while (buffer.size() == 2) {
                        buffer.wait(i % 2);
                    }
                    buffer.add(i);
                    buffer.notifyAll();
                }
            }
        };
        Work consumer = () -> {
            for (int i = 1; i <= 200; i++) {
                synchronized (buffer) {
                    while (buffer.isEmpty()) {
                        buffer.wait(i % 2);
                    }
                    sum.addAndGet(buffer.remove());
                    buffer.notifyAll();
                }
            }
        };
        List<Thread> threads = start(4, producer);
        threads.addAll(start(4, consumer));
        threads.addAll(start(Thread.ofPlatform(), 1, producer));
        threads.addAll(start(Thread.ofPlatform(), 1, consumer));
        join(threads);
        System.out.println(sum);
    }

    static void scopedValues() throws InterruptedException {
        ScopedValue<Thread> owner = ScopedValue.newInstance();
        var right = new AtomicInteger();
        join(start(100, () -> ScopedValue.where(owner, Thread.currentThread()).run(() -> {
            for (int i = 0; i < 5 && owner.get() == Thread.currentThread(); i++) {
                right.incrementAndGet();
                add();
            }
        })));
        join(start(10, () -> right.addAndGet(owner.isBound() ? 1 : 0)));
        System.out.println(right);
    }

    public static void main(String[] args) throws InterruptedException {
        parkWhileHolding();
        block();
        waitAndNotify();
        timeOutsAndInterrupts();
        boundedBuffer();
        scopedValues();
    }
}
