// SPDX-License-Identifier: GPL-2.0
// flags: -Xms20m -Xmx20m -Xmn10m
import classfiles.Scenario;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** What lives and what dies, and the pauses in which that is decided. */
@SuppressWarnings("deprecation")
class Liveness extends Suite {
    static Object root;
    static volatile boolean stop;

    static Reference<Object> weak(Object object) {
        return new WeakReference<>(object);
    }

    static boolean survives(Reference<?> reference) {
        System.gc();
        return !reference.refersTo(null);
    }

    static void test_frames_statics_and_constants_are_roots() {
        Object local = new Object();
        expect(survives(weak(local)));
        Reference.reachabilityFence(local);
        expect(survives(weak("a constant")));

        Reference<?> reference = weak(root = new Object());
        expect(survives(reference));
        root = null;
        expect(!survives(reference));
    }

    static Object cycle() {
        Object[] first = new Object[1];
        first[0] = new Object[] { first };
        return first;
    }

    static void test_a_cycle_is_collected() {
        expect(!survives(weak(cycle())));
    }

    static void test_a_soft_reference_is_cleared_only_before_memory_runs_out() {
        Reference<?> soft = new SoftReference<>(new byte[7 * MIB]);
        collectYoung();
        expect(survives(soft));
        sink = new byte[9 * MIB];
        expect(soft.refersTo(null));
    }

    static void test_a_weak_reference_is_cleared_and_queued_by_the_next_collection()
            throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        System.gc();
        Reference<?> weak = new WeakReference<>(new Object(), queue);
        expect(!weak.refersTo(null));
        collectYoung();
        expect(weak.refersTo(null) && queue.remove(30_000) == weak);
    }

    static void test_a_phantom_reference_is_queued_and_a_cleaner_runs() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<?> phantom = new PhantomReference<>(root = new Object(), queue);
        Cleaner.create().register(root, () -> sink = "cleaned");
        expect(survives(phantom) && phantom.get() == null && sink == null);
        root = null;
        System.gc();
        expect(queue.remove(30_000) == phantom);
        await(() -> sink != null);
    }

    static class Phoenix {
        static final AtomicInteger deaths = new AtomicInteger();
        static Thread finalizer;
        final int[] feathers = { 42 };

        @Override
        protected void finalize() {
            finalizer = Thread.currentThread();
            deaths.incrementAndGet();
            sink = this;
        }
    }

    static void test_finalize_runs_once_on_its_own_thread_and_may_resurrect() throws Exception {
        Reference<?> phantom = new PhantomReference<>(new Phoenix(), null);
        expect(survives(phantom));
        await(() -> sink != null);
        expectEqual(Phoenix.finalizer.getName(), "Finalizer");
        expect(Phoenix.finalizer.getPriority() < Thread.MAX_PRIORITY);
        expect(survives(phantom) && ((Phoenix) sink).feathers[0] == 42);
        sink = null;
        await(() -> !survives(phantom));
        expectEqual(Phoenix.deaths.get(), 1);
    }

    static void test_an_object_with_nothing_to_finalize_dies_at_once() {
        expect(!survives(new PhantomReference<>(new Object(), null)));
        expect(!survives(new PhantomReference<>(new Phoenix() {
            @Override
            protected void finalize() {
            }
        }, null)));
    }

    static void test_a_stuck_finalizer_does_not_stop_collection() throws InterruptedException {
        CountDownLatch stuck = new CountDownLatch(1), end = new CountDownLatch(1);
        new Object() {
            @Override
            protected void finalize() throws InterruptedException {
                stuck.countDown();
                end.await();
            }
        };
        System.gc();
        stuck.await();
        test_a_weak_reference_is_cleared_and_queued_by_the_next_collection();
        end.countDown();
    }

    static void test_a_class_lives_by_an_instance_its_loader_or_its_class_object()
            throws Exception {
        Reference<Object> type = weak(root = new Scenario.Loader("own", null)
                .define("A", Scenario.assemble("A", "")));
        expect(survives(type));
        root = ((Class<?>) root).getClassLoader();
        expect(survives(type));
        root = ((Class<?>) type.get()).getConstructor().newInstance();
        expect(survives(type));
        root = null;
        expect(!survives(type));
    }

    static class Lookalike {
        int number;
        long wide;
        Lookalike next;
    }

    /** Each frame and each object has a number that equals a reference into Eden. */
    static void collectBelow(int number, int frames, Lookalike chain) {
        Lookalike own = new Lookalike();
        long wide = own.wide = own.number = number;
        own.next = chain;
        if (frames > 0) {
            collectBelow(number + 8, frames - 1, own);
        } else {
            collectYoung();
            System.gc();
        }
        expect(number == EDEN + 8 * (FRAMES - frames) && wide == number);
        expect(own.number == number && own.wide == number && own.next == chain);
    }

    static final int EDEN = 64 * KIB + 10 * MIB;
    static final int FRAMES = 2000;

    static void test_a_number_is_never_taken_for_a_reference() {
        System.gc();
        Reference<?> covered = weak(new Object());
        collectBelow(EDEN, FRAMES, null);
        expect(covered.refersTo(null));
    }

    static void test_a_running_thread_stops_at_a_safepoint() throws Exception {
        Thread spinner = start(() -> {
            int[] turns = { 0 };
            sink = turns;
            while (!stop) {
                turns[0] = 1;
            }
            turns[0] = 2;
        });
        await(() -> sink != null);
        System.gc();
        stop = true;
        spinner.join();
        expectEqual(((int[]) sink)[0], 2);
    }

    static void test_a_pause_does_not_wait_for_threads_that_sleep_block_or_read() throws Exception {
        Object lock = new Object();
        synchronized (lock) {
            Thread sleeper = start(() -> Thread.sleep(Long.MAX_VALUE));
            Thread parked = start(LockSupport::park);
            Thread reader = start(System.in::read);
            Thread blocked = start(() -> Locks.touch(lock));
            await(() -> sleeper.getState() == Thread.State.TIMED_WAITING
                    && parked.getState() == Thread.State.WAITING
                    && blocked.getState() == Thread.State.BLOCKED
                    && List.of(reader.getStackTrace()).toString().contains("readBytes"));
            expect(!survives(weak(new Object())));
            expect(sleeper.isAlive() && parked.isAlive() && reader.isAlive() && blocked.isAlive());
        }
    }
}
