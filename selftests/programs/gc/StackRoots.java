// SPDX-License-Identifier: GPL-2.0
// Checks references held only in deep frames of threads that sleep, wait, block or allocate.
// flags: -Xmx32m
import java.util.*;
import java.util.concurrent.*;

public class StackRoots {
    interface Pause { void run() throws InterruptedException; }

    static final Object gate = new Object(), held = new Object();
    static final CountDownLatch atBottom = new CountDownLatch(7), release = new CountDownLatch(1);
    static volatile Object sink;

    static long descend(int depth, Pause pause) throws InterruptedException {
        if (depth == 0) {
            atBottom.countDown();
            try { pause.run(); } catch (InterruptedException e) { return 2; }
            return 1;
        }
        long wide = depth * 0x1_0000_0008L;
        int[] local = {depth, depth * depth};
        Object boxed = Long.valueOf(wide);
        // The first argument stays on the operand stack for the whole inner call.
        return mix(new long[] {wide + 1}, descend(depth - 1, pause)) + local[1] + (Long) boxed;
    }

    static long mix(long[] pending, long below) { return below * 31 + pending[0]; }

    static void allocate() throws InterruptedException {
        atBottom.await();
        for (int i = 0; i < 1500; i++) sink = new byte[30_000];
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        Map<String, Pause> pauses = new LinkedHashMap<>();
        for (int i = 0; i < 3; i++) pauses.put("allocator " + i, StackRoots::allocate);
        pauses.put("sleeper", () -> Thread.sleep(3_600_000));
        pauses.put("waiter", () -> { synchronized (gate) { while (release.getCount() > 0) gate.wait(); } });
        pauses.put("parked", release::await);
        pauses.put("blocked", () -> { synchronized (held) { sink = null; } });

        Map<String, FutureTask<Long>> tasks = new LinkedHashMap<>();
        Map<String, Thread> threads = new HashMap<>();
        synchronized (held) {
            pauses.forEach((name, pause) -> {
                int depth = 400 + 10 * tasks.size();
                tasks.put(name, new FutureTask<>(() -> descend(depth, pause)));
                threads.put(name, new Thread(tasks.get(name)));
                threads.get(name).start();
            });
            for (int i = 0; i < 3; i++) tasks.get("allocator " + i).get();
        }
        release.countDown();
        synchronized (gate) { gate.notifyAll(); }
        threads.get("sleeper").interrupt();
        for (var entry : tasks.entrySet()) System.out.println(entry.getKey() + ": " + entry.getValue().get());
    }
}
