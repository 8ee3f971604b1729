// SPDX-License-Identifier: GPL-2.0
// Checks thread states, thread locals, uncaught handlers, and shutdown after the last non-daemon thread.
import java.util.concurrent.CountDownLatch;

public class Lifecycle {
    static final ThreadLocal<String> LOCAL = ThreadLocal.withInitial(() -> "initial");
    static final InheritableThreadLocal<Integer> DEPTH = new InheritableThreadLocal<>() {
        @Override protected Integer childValue(Integer parent) { return parent + 1; }
    };

    static void runToEnd(Thread t) {
        t.start();
        try { t.join(); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    static void showLocals() {
        System.out.println(Thread.currentThread().getName() + ": local " + LOCAL.get() + ", depth " + DEPTH.get());
    }

    public static void main(String[] args) throws Exception {
        LOCAL.set("set by main");
        DEPTH.set(0);
        Thread child = new Thread(() -> {
            showLocals();
            LOCAL.set("set by child");
            runToEnd(new Thread(Lifecycle::showLocals, "grandchild"));
            showLocals();
        }, "child");
        System.out.println("before start: " + child.getState() + ", alive " + child.isAlive());
        runToEnd(child);
        System.out.println("after join: " + child.getState() + ", alive " + child.isAlive());
        showLocals();
        try { child.start(); } catch (RuntimeException e) { System.out.println("restart: " + e.getClass().getName()); }

        Thread.setDefaultUncaughtExceptionHandler(
            (t, e) -> System.out.println("default handler: " + t.getName() + " " + e.getClass().getName()));
        Thread own = new Thread(() -> { throw new IllegalStateException("planned"); }, "own");
        own.setUncaughtExceptionHandler((t, e) -> System.out.println("own handler: " + e.getMessage()));
        runToEnd(own);
        runToEnd(new Thread(() -> System.out.println(1 / args.length), "divider"));

        CountDownLatch started = new CountDownLatch(1);
        Thread daemon = new Thread(() -> {
            System.out.println("daemon's child is daemon: " + new Thread().isDaemon());
            started.countDown();
            try { new CountDownLatch(1).await(); } catch (InterruptedException e) { System.out.println("woken"); }
        });
        daemon.setDaemon(true);
        daemon.start();
        started.await();

        Thread removed = new Thread(() -> System.out.println("removed hook ran"));
        Runtime.getRuntime().addShutdownHook(removed);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook: daemon alive " + daemon.isAlive())));
        System.out.println("hook removed: " + Runtime.getRuntime().removeShutdownHook(removed));

        Thread main = Thread.currentThread();
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException e) { return; }
            System.out.println("last thread sees main: " + main.getState());
        }).start();
        throw new UnsupportedOperationException(); // the exit status becomes 1
    }
}
