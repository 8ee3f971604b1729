// SPDX-License-Identifier: GPL-2.0
// since: 21
// flags: -Xmx32m -Djdk.virtualThreadScheduler.parallelism=2

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** A virtual thread's frames survive while it is not mounted, and others can look at them. */
public class VirtualStacks {
    static volatile Object garbage;
    static volatile boolean spinning;

    static <T> T onVirtualThread(Callable<T> work) throws Exception {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            return executor.submit(work).get();
        }
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    /** Every kind of value is live in every frame, in locals and among the operands. */
    static long mix(int depth, byte b, char c, long wide, float f, double d, String text, int[] box) {
        if (depth == 0) {
            garbage = new byte[20_000];
            Thread.yield();
            return 1;
        }
        try {
            long below = wide + mix(depth - 1, (byte) (b - 7), (char) (c * 3), wide * -0x9e3779b9L,
                    f * -1.5f, d / -3, "t" + depth, new int[] { -depth });
            if (depth % 5 == 0) {
                Thread.yield();
                throw new ArithmeticException(Long.toString(below));
            }
            return below * 31 + b + c + Float.floatToIntBits(f) + Double.doubleToLongBits(d);
        } catch (ArithmeticException e) {
            return e.getMessage().hashCode() + text.hashCode() + box[0] + wide;
        }
    }

    static void values() throws Exception {
        var results = new ArrayList<Future<Long>>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200; i++) {
                int seed = i;
                results.add(executor.submit(() -> {
                    long sum = 0;
                    for (int depth = 0; depth < 40; depth += 1 + seed % 13) {
                        sum += mix(depth, (byte) seed, 'x', seed, seed, seed, "", new int[1]);
                    }
                    return sum;
                }));
            }
        }
        long sum = 0;
        for (Future<Long> result : results) {
            sum = sum * 31 + result.get();
        }
        System.out.println(sum);
    }

    /** Returns how many frames fit on the stack. */
    static int overflow() {
        try {
            return overflow() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    static int descend(int depth) {
        if (depth == 0) {
            Thread.yield();
            System.gc();
            Thread.yield();
            return 0;
        }
        return descend(depth - 1) + 1;
    }

    static void deepStacks() throws Exception {
        System.out.println(onVirtualThread(() -> descend(2000)));
        System.out.println(onVirtualThread(() -> {
            return overflow() > 1000 && descend(1000) == 1000 && overflow() > 1000;
        }));
    }

    public static String parkBriefly(int a, long b, String c, int d, int e, double f) {
        LockSupport.parkNanos(1000);
        return "" + a + b + c + d + e + f;
    }

    static void indirectCalls() throws Exception {
        Class<?>[] types = { int.class, long.class, String.class, int.class, int.class, double.class };
        var handle = MethodHandles.lookup().findStatic(VirtualStacks.class, "parkBriefly",
                MethodType.methodType(String.class, types));
        System.out.println(onVirtualThread(() -> {
            try {
                return (String) handle.invokeExact(1, 2L, "3", 4, 5, 6.0) + " " + VirtualStacks.class
                        .getMethod("parkBriefly", types).invoke(null, 6, 5L, "4", 3, 2, 1.0);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }));
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(e -> e.getClassName() + "." + e.getMethodName()).toList();
    }

    static void parkAtDepth(int depth) {
        if (depth > 0) {
            parkAtDepth(depth - 1);
        } else {
            LockSupport.park();
        }
    }

    static void spin() {
        spinning = true;
        while (spinning) {
            continue;
        }
    }

    static void showOwnStack() {
        Thread.yield();
        System.out.println(names(new Throwable().getStackTrace()));
        System.out.println(names(Thread.currentThread().getStackTrace()));
        List<String> walked = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
        System.out.println(walked);
    }

    static void traces() throws Exception {
        Thread.startVirtualThread(VirtualStacks::showOwnStack).join();

        Thread parked = Thread.startVirtualThread(() -> parkAtDepth(100));
        await(parked, Thread.State.WAITING);
        StackTraceElement[] trace = parked.getStackTrace();
        System.out.println(trace.length + " " + Arrays.stream(trace).distinct().toList());
        LockSupport.unpark(parked);
        parked.join();
        System.out.println(parked.getStackTrace().length);

        Thread running = Thread.startVirtualThread(VirtualStacks::spin);
        while (!spinning) {
            Thread.yield();
        }
        System.out.println(names(running.getStackTrace()));
        for (StackTraceElement[] other : Thread.getAllStackTraces().values()) {
            if (names(other).contains("java.lang.VirtualThread.runContinuation")) {
                System.out.println("its carrier is in " + names(other).get(0));
            }
        }
        spinning = false;
        running.join();
    }

    /** Nothing but the frame of parkHere() refers to this class while its thread is parked. */
    public static class Unloadable {
        public static Runnable launcher() {
            return () -> parkHere();
        }

        static void parkHere() {
            LockSupport.park();
            System.out.println("back in " + Unloadable.class.getName());
        }
    }

    static Runnable first;

    static WeakReference<Class<?>> loadAgain() throws Exception {
        byte[] bytes = VirtualStacks.class.getResourceAsStream("VirtualStacks$Unloadable.class")
                .readAllBytes();
        Class<?> copy = new ClassLoader(null) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
        first = (Runnable) copy.getMethod("launcher").invoke(null);
        return new WeakReference<>(copy);
    }

    static Runnable takeFirst() {
        Runnable taken = first;
        first = null;
        return taken;
    }

    static void unloading() throws Exception {
        WeakReference<Class<?>> copy = loadAgain();
        Thread thread = Thread.startVirtualThread(() -> takeFirst().run());
        await(thread, Thread.State.WAITING);
        System.gc();
        System.out.println("kept by a frame: " + !copy.refersTo(null));
        LockSupport.unpark(thread);
        thread.join();
        while (!copy.refersTo(null)) {
            System.gc();
        }
        System.out.println("unloaded afterwards");
    }

    public static void main(String[] args) throws Exception {
        values();
        deepStacks();
        indirectCalls();
        traces();
        unloading();
    }
}
