// SPDX-License-Identifier: GPL-2.0
// until: 17
// Thread.stop() ends another thread whatever that is doing, and its monitors are released.
// A thread that has been joined is counted nowhere.
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({ "deprecation", "removal" })
public class Stopping {
    static final Object LOCK = new Object();
    static volatile long work;

    interface Activity {
        void run() throws Exception;
    }

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void spin() {
        for (;;) {
            work++;
        }
    }

    static Thread start(String name, Thread.State state, Activity activity) throws Exception {
        var begun = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                work = 0;
                begun.countDown();
                activity.run();
                System.out.println(name + " went on");
            } catch (Throwable e) {
                System.out.println(name + ": " + (e.getCause() != null ? e.getCause() : e));
            }
        });

        thread.start();
        begun.await();
        while (thread.getState() != state || (state == Thread.State.RUNNABLE && work == 0)) {
            Thread.sleep(1);
        }
        return thread;
    }

    static void stop(String name, Thread.State state, Activity activity) throws Exception {
        Thread thread = start(name, state, activity);

        thread.stop();
        thread.join();
    }

    static void countAfterJoin() throws Exception {
        var bean = ManagementFactory.getThreadMXBean();
        int all = bean.getThreadCount(), daemons = bean.getDaemonThreadCount();
        int active = Thread.activeCount(), late = 0;

        for (int round = 0; round < 200; round++) {
            Thread thread = new Thread(() -> { });

            thread.setDaemon(round % 2 == 0);
            thread.start();
            thread.join();
            if (bean.getThreadCount() > all || bean.getDaemonThreadCount() > daemons
                    || Thread.activeCount() != active || bean.getAllThreadIds().length > all
                    || Thread.getAllStackTraces().containsKey(thread)) {
                late++;
            }
        }
        System.out.println("counted after join(): " + late);
    }

    public static void main(String[] args) throws Exception {
        stop("looping", Thread.State.RUNNABLE, () -> {
            synchronized (LOCK) {
                spin();
            }
        });
        stop("recursing", Thread.State.RUNNABLE, () -> fibonacci((int) ++work + 80));
        stop("reflecting", Thread.State.RUNNABLE,
                () -> Stopping.class.getMethod("spin").invoke(null));
        stop("sleeping", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        stop("parked", Thread.State.WAITING, () -> {
            for (;;) {
                LockSupport.park();
            }
        });
        stop("waiting", Thread.State.WAITING, () -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        });

        Thread blocked;

        synchronized (LOCK) {
            blocked = start("blocked", Thread.State.BLOCKED, () -> {
                synchronized (LOCK) {
                    spin();
                }
            });
            blocked.stop();
        }
        blocked.join();
        blocked.stop();

        Thread unborn = new Thread(() -> System.out.println("it ran"));

        unborn.stop();
        unborn.start();
        unborn.join();
        synchronized (LOCK) {
            System.out.println("the lock is free");
        }
        countAfterJoin();
    }
}
