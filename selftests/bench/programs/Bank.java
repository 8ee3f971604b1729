// SPDX-License-Identifier: GPL-2.0

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Locks and atomics: transfers between accounts, on one thread and then on two at once. */
public final class Bank extends Workload {
    static final class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }

        synchronized long balance() {
            return balance;
        }
    }

    private static final int ACCOUNTS = 256;

    private final Account[] accounts = new Account[ACCOUNTS];
    private final AtomicLong turnover = new AtomicLong();
    private final ConcurrentHashMap<Integer, Integer> large = new ConcurrentHashMap<>();
    private final ReentrantLock auditLock = new ReentrantLock();
    private long audited;

    private void transfer(int from, int to, int amount) {
        synchronized (accounts[Math.min(from, to)]) {
            synchronized (accounts[Math.max(from, to)]) {
                accounts[from].add(-amount);
                accounts[to].add(amount);
            }
        }
        turnover.addAndGet(amount);
        if (amount > 75) {
            large.merge(from, 1, Integer::sum);
            audit(amount);
        }
    }

    private void audit(int amount) {
        auditLock.lock();
        try {
            audited += amount;
        } finally {
            auditLock.unlock();
        }
    }

    private void teller(int first, int count) {
        for (int i = first; i < first + count; i++) {
            transfer(i * 31 % ACCOUNTS, i / 3 * 17 % ACCOUNTS, i % 101);
        }
    }

    @Override
    long round() {
        for (int i = 0; i < ACCOUNTS; i++) {
            accounts[i] = new Account();
        }
        turnover.set(audited = 0);
        large.clear();

        teller(0, 24_000);
        Thread other = new Thread(() -> teller(24_000, 6000));
        other.start();
        teller(30_000, 6000);
        try {
            other.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }

        long digest = mix(mix(turnover.get(), audited), large.hashCode());
        long total = 0;
        for (Account account : accounts) {
            total += account.balance();
            digest = mix(digest, account.balance());
        }
        require(total == 0, "money is neither made nor lost");
        return digest;
    }

    public static void main(String[] arguments) {
        new Bank().measure(arguments, 340776719);
    }
}
