// SPDX-License-Identifier: GPL-2.0
// One thread sees another's state and stack, and a thread's own stack size is honoured.
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class Inspection {
    static final Object LOCK = new Object();

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
        StackTraceElement top = thread.getStackTrace()[0];
        System.out.println(state + " in " + top.getMethodName() + ", native " + top.isNativeMethod());
    }

    static void stages() {
        try {
            synchronized (LOCK) {
                LOCK.wait();
            }
        } catch (InterruptedException e) {
            while (!Thread.interrupted()) {
                LockSupport.parkNanos(Long.MAX_VALUE);
            }
        }
    }

    static int descend(int levels) {
        return levels == 0 ? 0 : descend(levels - 1) + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread thread = new Thread(Inspection::stages, "watched");
        synchronized (LOCK) {
            thread.start();
            awaitState(thread, Thread.State.BLOCKED);
        }
        awaitState(thread, Thread.State.WAITING);
        // Here Java 21 and later show a frame that they hide everywhere else. kjvm hides it.
        System.out.println(Arrays.stream(Thread.getAllStackTraces().get(thread))
                .map(StackTraceElement::getMethodName).filter(name -> !name.equals("runWith"))
                .distinct().toList());
        thread.interrupt();
        awaitState(thread, Thread.State.TIMED_WAITING);
        thread.interrupt();
        thread.join();
        System.out.println(thread.getState() + " " + thread.getStackTrace().length);

        Thread deep = new Thread(null, () -> System.out.println(descend(100_000)), "deep", 32 << 20);
        deep.start();
        deep.join();
    }
}
