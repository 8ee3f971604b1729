// SPDX-License-Identifier: GPL-2.0
// Checks that a class raced for by several threads is initialised once, and a volatile hand-off.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class InitRace {
    static final int THREADS = 5;
    static final AtomicInteger arrived = new AtomicInteger(), runs = new AtomicInteger();

    static void linger() {
        runs.incrementAndGet();
        while (arrived.get() < THREADS) Thread.yield();
        for (int i = 0; i < 50; i++) Thread.yield();
    }

    static class Table {
        static int[] squares = new int[100];
        static {
            linger();
            for (int i = 0; i < 100; i++) squares[i] = i * i;
        }
    }

    static class Broken {
        static int value = 1;
        static {
            linger();
            if (value == 1) throw new IllegalStateException();
        }
    }

    static void race(String label, Callable<Object> use) throws InterruptedException {
        arrived.set(0);
        runs.set(0);
        Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            threads[i] = new Thread(() -> {
                String outcome;
                arrived.incrementAndGet();
                try { outcome = String.valueOf(use.call()); } catch (Throwable e) { outcome = e.getClass().getSimpleName(); }
                outcomes.merge(outcome, 1, Integer::sum);
            });
            threads[i].start();
        }
        for (Thread t : threads) t.join();
        System.out.println(label + ": initialiser runs " + runs + ", outcomes " + outcomes);
    }

    static volatile int turn;
    static long payload = 1; // published only by the writes to turn

    static void play(int side) {
        for (int step = side; step < 400; step += 2) {
            while (turn != step) Thread.yield();
            payload = payload * 31 + step;
            turn = step + 1;
        }
    }

    public static void main(String[] args) throws Exception {
        race("table", () -> Arrays.stream(Table.squares).sum());
        race("broken", () -> Broken.value);
        race("broken again", () -> Broken.value);
        Thread partner = new Thread(() -> play(1));
        partner.start();
        play(0);
        partner.join();
        System.out.println("hand-off: turn " + turn + ", payload " + payload);
    }
}
