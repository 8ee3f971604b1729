// SPDX-License-Identifier: GPL-2.0
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import kjvm.memory.ObjectView;
import kjvm.memory.Space;

/**
 * Cases that share a VM. The arguments are a subclass and those of its methods that are to run.
 * Prints "ok CASE", or a stack trace whose lines start with "CASE: ".
 */
public class Suite {
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;

    static volatile Object sink;

    interface Action {
        void run() throws Throwable;
    }

    interface Condition {
        boolean holds() throws Exception;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            try {
                Class.forName(arguments[0]).getDeclaredMethod("test_".concat(name)).invoke(null);
                System.out.println("ok ".concat(name));
            } catch (InvocationTargetException e) {
                System.out.println(name + ": " + e.getCause());
                for (StackTraceElement frame : e.getCause().getStackTrace()) {
                    System.out.println(name + ":     at " + frame);
                }
            }
            sink = null;
        }
    }

    static void expect(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    static void expectEqual(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError(actual + ", not " + expected);
        }
    }

    static void expectBetween(long actual, long least, long most) {
        if (actual < least || actual > most) {
            throw new AssertionError(actual + ", not from " + least + " to " + most);
        }
    }

    /** Returns the message. */
    static String expectThrown(Class<? extends Throwable> type, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            expectEqual(thrown.getClass(), type);
            return thrown.getMessage();
        }
        throw new AssertionError("no " + type);
    }

    static void await(Condition condition) throws Exception {
        for (int i = 0; !condition.holds(); i++) {
            expect(i < 3000);
            Thread.sleep(10);
        }
    }

    static Thread start(Action action) {
        return start(0, action);
    }

    /** A failure in the thread is one of the whole suite. */
    static Thread start(long stackSize, Action action) {
        Thread thread = new Thread(null, () -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace();
                System.exit(1);
            }
        }, "helper", stackSize);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Space spaceOf(Object object) {
        return ObjectView.of(object).space();
    }

    /** Fills Eden with garbage until it is collected, once. */
    static void collectYoung() {
        Runtime runtime = Runtime.getRuntime();
        long free;
        do {
            free = runtime.freeMemory() - runtime.totalMemory();
            sink = new byte[16 * KIB];
        } while (runtime.freeMemory() - runtime.totalMemory() <= free);
        sink = null;
    }

    static MemoryPoolMXBean pool(String name) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals(name)) {
                return pool;
            }
        }
        throw new AssertionError("no pool " + name);
    }

    static long heapUsed() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static long metaspaceUsed() {
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    static long fullCollections() {
        return ManagementFactory.getGarbageCollectorMXBeans().get(1).getCollectionCount();
    }
}
