// SPDX-License-Identifier: GPL-2.0
// flags: -Xms20m -Xmx20m -Xmn10m -XX:-UseTLAB -XX:-UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -XX:FieldsAllocationStyle=0 -XX:-CompactFields
import kjvm.memory.LockState;
import kjvm.memory.ObjectView;

/** The same with each refinement turned off. */
class PlainLayout extends Suite {
    static void test_without_buffers_each_object_bumps_the_top_by_its_size() {
        System.gc();
        long before = heapUsed();
        for (int i = 1; i <= 100; i++) {
            sink = new long[3];
            expectBetween(heapUsed() - before, i * 40L, i * 40L);
        }
    }

    static void test_compaction_leaves_the_old_generation_one_free_run() {
        Object[] pieces = new Object[128];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = new byte[64 * KIB];
        }
        System.gc();
        for (int i = 0; i < pieces.length; i += 2) {
            pieces[i] = null;
        }
        System.gc();
        sink = new byte[4 * MIB];
        System.gc();
        expectEqual(spaceOf(sink), spaceOf(pieces[1]));
    }

    static void fillAndCheck(int stamp) {
        int[][] ring = new int[1000][];
        for (int i = 0; i < 100_000; i++) {
            int[] old = ring[i % ring.length];
            expect(old == null || old[0] == stamp && old[1] == i - ring.length);
            ring[i % ring.length] = new int[] { stamp, i };
        }
    }

    static void test_threads_that_race_for_the_top_get_room_of_their_own() throws Exception {
        Thread other = start(() -> fillAndCheck(1));
        fillAndCheck(2);
        other.join();
    }

    static void test_style_0_puts_references_first() {
        expectEqual(Layout.layoutOf(new Layout.Mixed()), "r12 j16 d24 i32 f36 c40 s42 z44 b45 48");
    }

    static void test_without_compact_fields_the_gap_stays() {
        expectEqual(Layout.layoutOf(new Layout.Gapped()), "j16 s24 b26 32");
    }

    static void test_without_biased_locking_a_first_lock_is_lightweight() {
        Object object = new Object();
        expectEqual(ObjectView.of(object).lockState(), LockState.UNLOCKED);
        synchronized (object) {
            expectEqual(ObjectView.of(object).lockState(), LockState.LIGHTWEIGHT);
        }
    }
}
