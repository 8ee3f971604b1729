// SPDX-License-Identifier: GPL-2.0
// Checks ReentrantLock with conditions, atomic updates and a CyclicBarrier under contention.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class LocksAndAtomics {
    static final int THREADS = 4;
    record Link(int value, Link next) {}

    static final ReentrantLock lock = new ReentrantLock();
    static final Condition[] myTurn = new Condition[THREADS];
    static final StringBuilder order = new StringBuilder();
    static final AtomicLong sum = new AtomicLong();
    static final AtomicIntegerArray buckets = new AtomicIntegerArray(5);
    static final AtomicReference<Link> stack = new AtomicReference<>();
    static final LongAdder adder = new LongAdder();
    static int turn;

    static void takeTurn(int id) throws InterruptedException {
        lock.lock();
        try {
            while (turn != id) myTurn[id].await();
            order.append((char) ('a' + id));
            turn = (turn + 3) % THREADS;
            myTurn[turn].signal();
        } finally {
            lock.unlock();
        }
    }

    static Void work(int id, CyclicBarrier barrier) throws Exception {
        for (int round = 0; round < 5; round++) {
            takeTurn(id);
            for (int i = 0; i < 500; i++) {
                sum.addAndGet((1L << 32) + i);
                buckets.incrementAndGet(i * i % 5);
                adder.add(id);
                Link top;
                do top = stack.get(); while (!stack.compareAndSet(top, new Link(i, top)));
            }
            barrier.await();
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(myTurn, i -> lock.newCondition());
        CyclicBarrier barrier = new CyclicBarrier(THREADS,
            () -> System.out.println("round: sum " + sum + ", adder " + adder + ", buckets " + buckets));
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            tasks.add(new FutureTask<>(() -> work(id, barrier)));
            new Thread(tasks.get(i)).start();
        }
        for (FutureTask<Void> task : tasks) task.get();
        int links = 0, total = 0;
        for (Link l = stack.get(); l != null; l = l.next(), links++) total += l.value();
        System.out.println("stack: " + links + " links, total " + total);
        System.out.println("turn order: " + order);

        lock.lock();
        lock.lock();
        FutureTask<Boolean> rival = new FutureTask<>(() -> lock.tryLock(5, TimeUnit.MILLISECONDS));
        new Thread(rival).start();
        System.out.println("rival got the lock: " + rival.get());
        while (myTurn[0].await(2, TimeUnit.MILLISECONDS)) Thread.yield();
        System.out.println("holds after a timed-out await: " + lock.getHoldCount());
    }
}
