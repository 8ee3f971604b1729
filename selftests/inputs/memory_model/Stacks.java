// SPDX-License-Identifier: GPL-2.0
// flags: -Xss128k -Xmx8m --memory-limit 32m -XX:ThreadLimit=24
import classfiles.Scenario;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** What belongs to one thread: its program counter and its two stacks. */
class Stacks extends Suite {
    static int depth;

    static int line() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    static void stayAt(boolean first, int[] line) throws InterruptedException {
        if (first) {
            Thread.sleep(Long.MAX_VALUE - (line[0] = line()));
        } else {
            Thread.sleep(Long.MAX_VALUE - (line[0] = line()));
        }
    }

    static void test_each_thread_has_a_program_counter_but_none_in_a_native() throws Exception {
        int[][] lines = new int[2][1];
        Thread[] threads = { start(() -> stayAt(true, lines[0])),
                             start(() -> stayAt(false, lines[1])) };
        for (int i = 0; i < threads.length; i++) {
            Thread thread = threads[i];
            await(() -> thread.getState() == Thread.State.TIMED_WAITING);
            StackTraceElement[] frames = thread.getStackTrace();
            expect(frames[0].toString().endsWith("/java.lang.Thread.sleep(Native Method)"));
            expectEqual(frames[1].getLineNumber(), lines[i][0]);
        }
        expect(lines[0][0] != lines[1][0]);
    }

    static Object run(String code) throws ReflectiveOperationException {
        byte[] file = Scenario.assemble("Main", "version 49, main, locals 4, " + code);
        return new Scenario.Loader("frames", null).define("Main", file).getMethod("m").invoke(null);
    }

    static void test_a_frame_has_two_slots_for_a_long_and_holds_return_addresses()
            throws Exception {
        String box = ", lload_0, invokestatic ~Long.valueOf:(J)L~Long;, areturn";
        expectEqual(run("lconst_1, lstore_0, jsr s, jsr s" + box
                + ", s: astore_2, lload_0, lload_0, ladd, lstore_0, ret 2"), 4L);
        expectThrown(VerifyError.class, () -> run("lconst_1, lstore_0, iconst_0, istore_1" + box));
    }

    static void descend() {
        depth++;
        descend();
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        start(stackSize, () -> expectThrown(StackOverflowError.class, Stacks::descend)).join();
        return depth;
    }

    static void test_a_stack_overflows_at_its_size() throws Exception {
        int usual = depthWith(0);
        expectBetween(usual, 128 * KIB / 128, 128 * KIB / 16);
        expectBetween(depthWith(512 * KIB), usual * 4L, usual * 6L);
    }

    static void test_a_stack_that_cannot_grow_is_an_out_of_memory_error() throws Exception {
        start(64 * MIB, () -> expectThrown(OutOfMemoryError.class, Stacks::descend)).join();
        expect(depthWith(0) > 0);
    }

    static void test_a_thread_that_cannot_be_had_is_an_out_of_memory_error() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        expect(expectThrown(OutOfMemoryError.class, () -> {
            while (threads.size() < 24) {
                threads.add(start(end::await));
            }
        }).startsWith("unable to create native thread"));
        end.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        await(() -> {
            try {
                return depthWith(0) > 0;
            } catch (OutOfMemoryError notGoneYet) {
                return false;
            }
        });
    }

    static void reflect() throws Throwable {
        try {
            Stacks.class.getDeclaredMethod("reflect").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void test_recursion_through_natives_overflows_too() {
        expectThrown(StackOverflowError.class, Stacks::reflect);
        expectThrown(StackOverflowError.class, () -> new ClassLoader() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return Class.forName(name, false, this);
            }
        }.loadClass("Absent"));
    }
}
