// SPDX-License-Identifier: GPL-2.0
// Checks contended and re-entered monitors, wait/notifyAll on a bounded buffer, and monitor misuse.
import java.util.*;

public class Monitors {
    static class Buffer {
        private final ArrayDeque<Integer> items = new ArrayDeque<>();
        boolean overfilled;

        synchronized void put(int value) throws InterruptedException {
            while (items.size() == 3) wait();
            items.add(value);
            overfilled |= items.size() > 3;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            synchronized (this) { // wait must give up both holds
                while (items.isEmpty()) wait();
            }
            notifyAll();
            return items.remove();
        }
    }

    interface Job { void run(int id) throws Exception; }

    static long total;

    static synchronized void add(int amount) {
        long seen = total;
        if (amount % 500 == 0) Thread.yield();
        total = seen + amount;
    }

    static void inParallel(int count, Job job) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(new Thread(() -> {
                try { job.run(id); } catch (Exception e) { System.out.println("failed: " + e.getClass().getName()); }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread t : threads) t.join();
    }

    public static void main(String[] args) throws Exception {
        inParallel(4, id -> { for (int i = 1; i <= 5000; i++) add(i); });
        System.out.println("contended total: " + total);

        Buffer buffer = new Buffer();
        int[] timesTaken = new int[600];
        inParallel(6, id -> {
            for (int i = 0; i < 200; i++) {
                if (id < 3) buffer.put(id * 200 + i);
                else timesTaken[buffer.take()]++;
            }
        });
        System.out.println("taken exactly once: " + Arrays.stream(timesTaken).filter(n -> n == 1).count());
        System.out.println("overfilled: " + buffer.overfilled);

        Object lock = new Object();
        Thread blocked = new Thread(() -> { synchronized (lock) { total = -1; } });
        try {
            synchronized (lock) {
                blocked.start();
                while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
                System.out.println("rival: " + blocked.getState() + ", held here: " + Thread.holdsLock(lock));
                throw new IllegalStateException();
            }
        } catch (IllegalStateException e) {
            blocked.join();
            System.out.println("after throw held: " + Thread.holdsLock(lock) + ", rival wrote: " + total);
        }
        inParallel(1, id -> lock.wait());
        inParallel(1, id -> lock.notify());
        inParallel(1, id -> { synchronized (lock) { lock.wait(-1); } });
    }
}
