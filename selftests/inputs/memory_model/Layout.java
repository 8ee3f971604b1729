// SPDX-License-Identifier: GPL-2.0
// flags: -Xms20m -Xmx20m -Xmn10m
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kjvm.memory.FieldView;
import kjvm.memory.LockState;
import kjvm.memory.ObjectView;

/** Making objects and laying them out, with the default flags; and the view that shows it. */
class Layout extends Suite {
    static class Mixed {
        static int shared;
        Object r;
        boolean z;
        char c;
        int i;
        long j;
        byte b;
        short s;
        float f;
        double d;
    }

    static class Derived extends Mixed {
        Object rr;
        int ii;
    }

    static class Gapped {
        long j;
        short s;
        byte b;
    }

    static final List<String> events = new ArrayList<>();

    static String layoutOf(Object object) {
        StringBuilder text = new StringBuilder();
        for (FieldView field : ObjectView.of(object).fields()) {
            text.append(field.name()).append(field.offset()).append(' ');
        }
        return text.append(ObjectView.of(object).size()).toString();
    }

    static class Base {
        Base() {
            events.add(getClass().getName() + " has " + ((Late) this).value);
        }
    }

    static class Late extends Base {
        static {
            events.add("initialised");
        }

        int value = 7;

        Late(boolean argument) {
            events.add("constructed with " + value);
        }
    }

    static void test_new_initialises_the_class_and_zeroes_before_the_constructor_runs() {
        sink = new Late(events.add("argument"));
        expectEqual(events, List.of("initialised", "argument", "Layout$Late has 0",
                "constructed with 7"));
    }

    static void test_a_buffer_is_taken_whole_and_serves_many_objects() {
        System.gc();
        int steps = 0;
        for (long used = heapUsed(), i = 0; i < 10_000; i++) {
            sink = new Object();
            steps += heapUsed() != used ? 1 : 0;
            used = heapUsed();
        }
        expectBetween(steps, 1, 100);
    }

    static void test_a_buffer_is_zeroed_at_its_refill() {
        byte[] zeros = new byte[1000], ones = new byte[1000];
        Arrays.fill(ones, (byte) -1);
        for (int i = 0; i < 20_000; i++) {
            byte[] fresh = new byte[1000];
            expect(i % 50 != 0 || Arrays.equals(fresh, zeros));
            System.arraycopy(ones, 0, fresh, 0, fresh.length);
        }
    }

    static void test_buffers_belong_to_cpus_and_not_to_threads() throws InterruptedException {
        start(() -> { }).join();
        System.gc();
        long before = heapUsed();
        for (int i = 0; i < 100; i++) {
            start(() -> sink = new Object()).join();
        }
        // A buffer has 32 KiB here, and a Thread with what belongs to it under one.
        int cpus = Runtime.getRuntime().availableProcessors();
        expectBetween(heapUsed() - before, 1, (100 + 32 * (cpus + 1)) * KIB);
    }

    static void test_a_header_has_twelve_bytes_and_a_reference_four() {
        expectEqual(layoutOf(new Object()), "16");
        expectEqual(layoutOf(Integer.valueOf(1)), "value12 16");
        expectEqual(layoutOf(new long[0]), "16");
        expectEqual(layoutOf(new byte[9]), "32");
        expectEqual(layoutOf(new Object[100]), "416");
    }

    static void test_a_hash_has_31_bits_and_stays_when_its_object_moves() {
        int bits = 0;
        for (int i = 0; i < 100; i++) {
            bits |= new Object().hashCode();
        }
        expectEqual(bits, Integer.MAX_VALUE);

        Object object = new Object();
        expect(ObjectView.of(object).identityHash().isEmpty());
        int hash = object.hashCode();
        collectYoung();
        expectEqual(ObjectView.of(object).identityHash().getAsInt(), hash);
        System.gc();
        expectEqual(object.hashCode(), hash);
    }

    static void test_fields_go_by_width_and_the_superclass_is_first() {
        expectEqual(layoutOf(new Mixed()), "i12 j16 d24 f32 c36 s38 z40 b41 r44 48");
        expectEqual(layoutOf(new Derived()), "i12 j16 d24 f32 c36 s38 z40 b41 r44 ii48 rr52 56");
    }

    static void test_small_fields_fill_the_gap_before_a_long() {
        expectEqual(layoutOf(new Gapped()), "s12 b14 j16 24");
    }

    static void test_a_view_prints_every_byte_and_no_address() {
        ObjectView gapped = ObjectView.of(new Gapped());
        expectEqual(gapped.toString(), """
                Layout$Gapped: 24 bytes in EDEN
                offset  size
                     0     8  (mark: STATE, age 0, no hash)
                     8     4  (class)
                    12     2  short Layout$Gapped.s
                    14     1  byte Layout$Gapped.b
                    15     1  (gap)
                    16     8  long Layout$Gapped.j""".replace("STATE", gapped.lockState().name()));
        expect(ObjectView.of(new char[3]).toString().endsWith("""
                    12     4  (length: 3)
                    16     6  (elements)
                    22     2  (padding)\
                """));
        expectThrown(NullPointerException.class, () -> ObjectView.of(null));
    }

    static void test_the_api_is_a_named_module_that_reflection_cannot_enter() throws Exception {
        Module module = ObjectView.class.getModule();
        expectEqual(module.getName(), "kjvm");
        expect(module.getClassLoader() == null && !module.isOpen("kjvm.memory"));
        expectEqual(LockState.class.getPackage().getName(), "kjvm.memory");

        Method inside = ObjectView.class.getDeclaredMethod("headerOf", Object.class);
        expectThrown(InaccessibleObjectException.class, () -> inside.setAccessible(true));
        expectThrown(IllegalAccessException.class, () -> inside.invoke(null, module));
        expectThrown(IllegalAccessException.class,
                () -> MethodHandles.privateLookupIn(ObjectView.class, MethodHandles.lookup()));
        expectThrown(IllegalCallerException.class,
                () -> module.addOpens("kjvm.memory", Layout.class.getModule()));
        expectThrown(ClassNotFoundException.class, () -> Class.forName("kjvm.memory.Absent"));
    }
}
