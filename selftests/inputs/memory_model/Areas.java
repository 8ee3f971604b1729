// SPDX-License-Identifier: GPL-2.0
// flags: -Xms6m -Xmx24m -XX:MaxMetaspaceSize=12m -XX:MaxDirectMemorySize=4m
import classfiles.Scenario;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import kjvm.memory.Space;

/** What the threads share: the heap, Metaspace, the strings and direct memory. */
class Areas extends Suite {
    static final List<Object> kept = new ArrayList<>();
    static int mostKept;

    /** Returns the error's message. */
    static String exhaust(Action growth) {
        return expectThrown(OutOfMemoryError.class, () -> {
            try {
                while (kept.size() < 1000) {
                    growth.run();
                }
            } finally {
                mostKept = kept.size();
                kept.clear();
            }
        });
    }

    static void test_the_heap_is_two_thirds_old_and_the_rest_eight_to_one_to_one() {
        expectBetween(pool("Tenured Gen").getUsage().getMax(), 16 * MIB, 16 * MIB);
        expectBetween(pool("Eden Space").getUsage().getMax(), 6500 * KIB, 6700 * KIB);
        expectBetween(pool("Survivor Space").getUsage().getMax(), 760 * KIB, 840 * KIB);
    }

    static void test_the_heap_grows_to_its_maximum_and_shrinks_to_its_start() {
        Runtime runtime = Runtime.getRuntime();
        for (int i = 0; i < 20 * 16; i++) {
            kept.add(new byte[64 * KIB]);
        }
        expectBetween(runtime.totalMemory(), 20 * MIB, 24 * MIB);
        kept.clear();
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        expectBetween(runtime.totalMemory(), 5 * MIB, 7 * MIB);
    }

    static void test_a_full_heap_has_its_own_error_and_recovers() {
        expectEqual(exhaust(() -> kept.add(new byte[64 * KIB])), "Java heap space");
        expectBetween(mostKept, 20 * 16, 24 * 16);
        sink = new byte[8 * MIB];
    }

    static void fillToTheLastByte() {
        while (true) {
            sink = new Object[] { sink };
        }
    }

    static void test_an_error_has_a_stack_trace_though_no_byte_is_free() {
        for (int i = 0; i < 21 * 16; i++) {
            kept.add(new byte[64 * KIB]);
        }
        try {
            fillToTheLastByte();
        } catch (OutOfMemoryError e) {
            sink = null;
            kept.clear();
            expectEqual(e.getMessage(), "Java heap space");
            expectEqual(e.getStackTrace()[0].getMethodName(), "fillToTheLastByte");
        }
    }

    static Class<?> define(byte[] file) {
        return new Scenario.Loader("own", null).define("A", file);
    }

    static void test_a_full_metaspace_has_its_own_error_and_recovers() {
        byte[] file = Scenario.assemble("A", "constant utf8:(x*60000)");
        System.gc();
        long heap = heapUsed();
        sink = define(file);
        expectEqual(exhaust(() -> kept.add(define(file))), "Metaspace");
        expectBetween(mostKept, 20, 12 * MIB / file.length);
        expectBetween(heapUsed(), 0, heap + MIB);
        sink = define(file);
    }

    static void test_the_symbols_of_a_dead_class_are_reclaimed() {
        byte[] file = Scenario.assemble("A", "field 1 (x*60000) I");
        metaspaceUsed();
        System.gc();
        long before = metaspaceUsed();
        for (int i = 0; i < 20; i++) {
            kept.add(define(file));
        }
        expect(metaspaceUsed() > before + 20 * 60000);
        kept.clear();
        System.gc();
        expectBetween(metaspaceUsed(), 0, before + 60000);
    }

    static String literal() {
        return "a literal that is resolved late";
    }

    static void test_a_literal_is_the_interned_string_and_lives_in_the_heap() {
        String built = new StringBuilder("a literal that ").append("is resolved late").toString();
        expect(built.intern() == built && literal() == built);
        expect(new String(built).intern() == built);
        expect(spaceOf(literal()) != Space.OLD);
        System.gc();
        expectEqual(spaceOf(literal()), Space.OLD);
    }

    static void test_a_dead_interned_string_is_reclaimed() {
        String live = Long.toString(1L << 40).intern();
        WeakReference<String> dead = new WeakReference<>(Long.toString(1L << 41).intern());
        System.gc();
        expect(dead.get() == null && Long.toString(1L << 40).intern() == live);
        String again = Long.toString(1L << 41);
        expect(again.intern() == again);
    }

    static void test_full_direct_memory_has_its_own_error_and_dead_buffers_free_it() {
        System.gc();
        long heap = heapUsed();
        for (int i = 0; i < 3; i++) {
            kept.add(ByteBuffer.allocateDirect(MIB + KIB));
        }
        expectBetween(heapUsed(), 0, heap + MIB / 2);
        expect(exhaust(() -> kept.add(ByteBuffer.allocateDirect(MIB)))
                .contains("direct buffer memory"));
        expectEqual(mostKept, 3);
        sink = ByteBuffer.allocateDirect(3 * MIB);
    }
}
