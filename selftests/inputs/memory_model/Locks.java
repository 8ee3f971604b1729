// SPDX-License-Identifier: GPL-2.0
// flags: -Xms20m -Xmx20m -Xmn10m -XX:BiasedLockingStartupDelay=0 -XX:FieldsAllocationStyle=2
import static kjvm.memory.LockState.BIASABLE;
import static kjvm.memory.LockState.BIASED;
import static kjvm.memory.LockState.INFLATED;
import static kjvm.memory.LockState.LIGHTWEIGHT;
import static kjvm.memory.LockState.UNLOCKED;

import java.util.function.Supplier;
import kjvm.memory.LockState;
import kjvm.memory.ObjectView;

/** The states of the mark word. Revocations are counted by class, so each case has its own. */
class Locks extends Suite {
    static void expectState(Object object, LockState state) {
        expectEqual(ObjectView.of(object).lockState(), state);
    }

    static void touch(Object object) {
        synchronized (object) {
            sink = object;
        }
    }

    static void test_the_first_thread_to_lock_keeps_the_bias() {
        Object object = new Object() { };
        expectState(object, BIASABLE);
        touch(object);
        expectState(object, BIASED);
        expect(!Thread.holdsLock(object));
    }

    static void test_a_second_thread_revokes_the_bias() throws InterruptedException {
        Object object = new Object() { };
        touch(object);
        start(() -> {
            synchronized (object) {
                expectState(object, LIGHTWEIGHT);
            }
        }).join();
        expectState(object, UNLOCKED);
    }

    static void test_a_hash_revokes_the_bias_and_the_lock_stays_held() {
        Object object = new Object() { };
        synchronized (object) {
            synchronized (object) {
                expectState(object, BIASED);
                object.hashCode();
            }
            expectState(object, LIGHTWEIGHT);
        }
        expectState(object, UNLOCKED);
    }

    static void test_contention_inflates_a_lock_and_idleness_deflates_it() throws Exception {
        Object object = new Object() { };
        Thread other;
        synchronized (object) {
            other = start(() -> touch(object));
            await(() -> other.getState() == Thread.State.BLOCKED);
            expectState(object, INFLATED);
            expect(sink == null);
        }
        other.join();
        expectState(object, UNLOCKED);
    }

    static void expectSurvival(Object object, LockState state, int hash) {
        int age = ObjectView.of(object).age();
        collectYoung();
        expectState(object, state);
        expectEqual(ObjectView.of(object).age(), age + 1);
        expectEqual(ObjectView.of(object).identityHash().orElse(0), hash);
    }

    static void test_hash_age_and_state_survive_the_collectors_mark() throws Exception {
        System.gc();
        Object object = new Object() { };
        touch(object);
        expectSurvival(object, BIASED, 0);
        int hash = object.hashCode();
        expectSurvival(object, UNLOCKED, hash);
        synchronized (object) {
            expectSurvival(object, LIGHTWEIGHT, hash);
            object.wait(1);
            expectSurvival(object, INFLATED, hash);
            System.gc();
            expectState(object, INFLATED);
        }
        expectState(object, UNLOCKED);
        expectEqual(object.hashCode(), hash);
    }

    static Object[] biasedToThisThread(int count, Supplier<Object> maker) {
        Object[] objects = new Object[count];
        for (int i = 0; i < count; i++) {
            touch(objects[i] = maker.get());
        }
        return objects;
    }

    static void touchElsewhere(Object[] objects, int from, int to) throws InterruptedException {
        start(() -> {
            for (int i = from; i < to; i++) {
                touch(objects[i]);
            }
        }).join();
    }

    static void test_the_twentieth_revocation_rebiases_the_class_but_no_held_lock()
            throws InterruptedException {
        Object[] objects = biasedToThisThread(30, () -> new Object() { });
        synchronized (objects[29]) {
            touchElsewhere(objects, 0, 19);
            expectState(objects[18], UNLOCKED);
            expectState(objects[25], BIASED);
            touchElsewhere(objects, 19, 21);
            expectState(objects[19], BIASED);
            expectState(objects[20], BIASED);
            expectState(objects[25], BIASABLE);
            expectState(objects[29], BIASED);
        }
    }

    static void test_the_fortieth_revocation_ends_biasing_for_the_class() throws Exception {
        Supplier<Object> maker = () -> new Object() { };
        touchElsewhere(biasedToThisThread(20, maker), 0, 20);
        Object[] objects = biasedToThisThread(22, maker);
        touchElsewhere(objects, 0, 19);
        expectState(maker.get(), BIASABLE);
        synchronized (objects[21]) {
            touchElsewhere(objects, 19, 20);
            expectState(objects[21], LIGHTWEIGHT);
        }
        expectState(objects[20], UNLOCKED);
        expectState(maker.get(), UNLOCKED);
        expectState(new Object() { }, BIASABLE);
    }

    static class Counter {
        int count;
    }

    static void countUp(Counter[] counters) {
        for (Counter counter : counters) {
            for (int i = 0; i < 200; i++) {
                synchronized (counter) {
                    counter.count++;
                }
            }
        }
    }

    static void test_a_lock_excludes_while_it_changes_state() throws InterruptedException {
        Counter[] counters = new Counter[100];
        for (int i = 0; i < counters.length; i++) {
            counters[i] = new Counter();
        }
        Thread[] others = { start(() -> countUp(counters)), start(() -> countUp(counters)) };
        countUp(counters);
        others[0].join();
        others[1].join();
        for (Counter counter : counters) {
            expectEqual(counter.count, 600);
        }
    }

    static void test_style_2_puts_references_next_to_those_of_the_superclass() {
        expect(Layout.layoutOf(new Layout.Derived()).endsWith(" r44 rr48 ii52 56"));
    }
}
