// SPDX-License-Identifier: GPL-2.0
// Compiled atomic operations give the right values, also when they overflow, and lose no update.
// kjvm-flags: -Xbatch -XX:CompileThreshold=200
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

public class AtomicSums {
    static long ints(AtomicInteger cell, int amount) {
        long digest = cell.incrementAndGet();
        digest = digest * 31 + cell.getAndAdd(amount) + amount;
        digest = digest * 31 + cell.get() + cell.decrementAndGet();
        digest = digest * 31 + cell.addAndGet(-amount / 3) + cell.getAndIncrement();
        int seen = cell.get();
        return digest * 31 + (cell.compareAndSet(seen + amount % 2, ~seen) ? 1 : 2);
    }

    static long longs(AtomicLong cell, long amount) {
        long digest = cell.incrementAndGet();
        digest = digest * 31 + cell.getAndAdd(amount) + amount;
        digest = digest * 31 + cell.get() + cell.decrementAndGet();
        digest = digest * 31 + cell.addAndGet(-amount / 3) + cell.getAndIncrement();
        long seen = cell.get();
        return digest * 31 + (cell.compareAndSet(seen + (amount % 2 << 40), ~seen) ? 1 : 2);
    }

    public static void main(String[] arguments) throws InterruptedException {
        AtomicInteger narrow = new AtomicInteger(Integer.MAX_VALUE);
        AtomicLong wide = new AtomicLong(Long.MAX_VALUE);
        long digest = 0;
        for (int i = 0; i < 3000; i++) {
            digest = digest * 7 + ints(narrow, i * 0x9e3779b9) + longs(wide, i * 0x9e3779b97f4a7c15L);
        }
        System.out.println(digest + " " + narrow + " " + wide);

        Runnable adder = () -> {
            for (int i = 0; i < 100_000; i++) {
                narrow.incrementAndGet();
                wide.addAndGet(1L << 31);
            }
        };
        Thread other = new Thread(adder);
        other.start();
        adder.run();
        other.join();
        System.out.println(narrow + " " + wide);
    }
}
