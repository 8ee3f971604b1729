// SPDX-License-Identifier: GPL-2.0
// A priority is inherited, capped by the group, and can change while its thread runs.
import java.util.concurrent.CountDownLatch;

public class Priorities {
    public static void main(String[] args) throws InterruptedException {
        ThreadGroup capped = new ThreadGroup("capped");
        capped.setMaxPriority(7);
        for (int priority : new int[] { Thread.MIN_PRIORITY, Thread.MAX_PRIORITY }) {
            CountDownLatch changed = new CountDownLatch(1);
            Thread thread = new Thread(capped, () -> {
                try {
                    changed.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                System.out.println("a child inherits " + new Thread().getPriority());
            });
            thread.start();
            thread.setPriority(priority);
            changed.countDown();
            thread.join();
        }
    }
}
