// SPDX-License-Identifier: GPL-2.0
// since: 21

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads start, sleep, park, are interrupted and end. */
public class VirtualThreads {
    public static void main(String[] args) throws Exception {
        var sum = new AtomicInteger();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 1; i <= 20; i++) {
                int number = i;
                executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(1));
                    return sum.addAndGet(Thread.currentThread().isVirtual() ? number : 0);
                });
            }
        }
        System.out.println(sum);

        Thread parked = Thread.ofVirtual().name("parked").start(() -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        while (parked.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        System.out.println(parked.isDaemon() + " "
                + Thread.getAllStackTraces().containsKey(parked));
        parked.interrupt();
        parked.join();
        System.out.println(parked.getState() + " " + Thread.currentThread().getState());
    }
}
