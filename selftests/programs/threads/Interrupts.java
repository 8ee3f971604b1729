// SPDX-License-Identifier: GPL-2.0
// Checks the state, exception and interrupt flag of a thread interrupted in each way of blocking.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Interrupts {
    interface Blocker { void block() throws Exception; }

    static final long LONG_MS = 600_000;

    static void awaitState(Thread t, Thread.State state) throws InterruptedException {
        while (t.isAlive() && t.getState() != state) Thread.sleep(1);
    }

    static String outcome(Blocker blocker) {
        String result = "returned";
        try { blocker.block(); } catch (Exception e) { result = e.getClass().getSimpleName(); }
        return result + ", flag " + Thread.interrupted();
    }

    static void check(String label, Thread.State state, Blocker blocker) throws Exception {
        String[] result = new String[1];
        Thread t = new Thread(() -> result[0] = outcome(blocker));
        t.start();
        awaitState(t, state);
        t.interrupt();
        t.join();
        System.out.println(label + " while " + state + ": " + result[0]);
        Thread.currentThread().interrupt();
        if (!label.equals("join")) System.out.println(label + " beforehand: " + outcome(blocker));
        Thread.interrupted();
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        Thread main = Thread.currentThread();
        check("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(LONG_MS));
        check("wait", Thread.State.WAITING, () -> { synchronized (monitor) { while (true) monitor.wait(); } });
        check("timed wait", Thread.State.TIMED_WAITING,
              () -> { synchronized (monitor) { while (true) monitor.wait(LONG_MS); } });
        check("join", Thread.State.WAITING, main::join);
        check("park", Thread.State.WAITING,
              () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); });
        check("queue take", Thread.State.WAITING, new LinkedBlockingQueue<String>()::take);
        check("latch", Thread.State.TIMED_WAITING, () -> new CountDownLatch(1).await(LONG_MS, TimeUnit.MILLISECONDS));
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        check("lockInterruptibly", Thread.State.WAITING, lock::lockInterruptibly);

        Thread entering = new Thread(() -> {
            synchronized (monitor) {
                System.out.println("entered monitor, flag " + Thread.currentThread().isInterrupted());
            }
        });
        synchronized (monitor) {
            entering.start();
            awaitState(entering, Thread.State.BLOCKED);
            entering.interrupt();
            entering.join(5);
            System.out.println("monitor entry survives interrupt: " + entering.isAlive());
        }
        entering.join();
        System.out.println("final state: " + entering.getState());
    }
}
