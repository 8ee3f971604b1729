// SPDX-License-Identifier: GPL-2.0
// VarHandles reach fields, statics, arrays and views of every width, atomically.
import static java.lang.invoke.MethodHandles.*;

import java.lang.invoke.VarHandle;
import java.nio.*;
import java.util.List;

public class Variables extends Outcome {
    boolean z; byte b; char c; short s; int i; long j; float f; double d; String l;
    static boolean sz; static byte sb; static char sc; static short ss; static int si;
    static long sj; static float sf; static double sd; static String sl;
    final int fixed = 1;

    static final Object[][] KINDS = {
        {"z", boolean.class, true}, {"b", byte.class, (byte) -3}, {"c", char.class, 'x'},
        {"s", short.class, (short) -300}, {"i", int.class, 1 << 20}, {"j", long.class, -1L << 40},
        {"f", float.class, 1.5f}, {"d", double.class, -2.5}, {"l", String.class, "text"},
    };

    static void everyWidth() throws Throwable {
        Variables v = new Variables();
        for (Object[] kind : KINDS) {
            Class<?> type = (Class<?>) kind[1];
            VarHandle field = lookup().findVarHandle(Variables.class, (String) kind[0], type);
            VarHandle shared = lookup().findStaticVarHandle(Variables.class, "s" + kind[0], type);
            show(type.getName(), () -> new Object[] {
                field.compareAndSet(v, field.get(v), kind[2]), shared.getAndSet(kind[2])});
        }
        show("fields", () -> List.of(v.z, v.b, v.c, v.s, v.i, v.j, v.f, v.d, v.l));
        show("statics", () -> List.of(sz, sb, sc, ss, si, sj, sf, sd, sl));
    }

    static void arrays() {
        VarHandle longs = arrayElementVarHandle(long[].class);
        VarHandle objects = arrayElementVarHandle(Object[].class);
        VarHandle view = byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        VarHandle buffer = byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        ByteBuffer direct = ByteBuffer.allocateDirect(16);
        long[] numbers = {1, 2};
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8};

        show("element", () -> new Object[] {(long) longs.getAndBitwiseOr(numbers, 1, 5L), numbers});
        show("past the end", () -> (long) longs.get(numbers, 2));
        attempt("a wrong element", () -> objects.set(new String[1], 0, 1));
        show("view", () -> (int) view.get(bytes, 1));
        show("misaligned", () -> (int) view.getVolatile(bytes, 1));
        attempt("a dropped result", () -> { buffer.getAndAdd(direct, 8, 258L); });
        show("buffer", () -> direct.get(9));
    }

    static void contention() throws Throwable {
        VarHandle counter = lookup().findVarHandle(Variables.class, "j", long.class);
        Variables v = new Variables();
        Thread[] threads = new Thread[4];
        for (int n = 0; n < threads.length; n++) {
            threads[n] = new Thread(() -> {
                for (int k = 0; k < 2000; k++)
                    counter.getAndAdd(v, 1L);
            });
            threads[n].start();
        }
        for (Thread thread : threads)
            thread.join();
        show("contended", () -> v.j);
        show("as a method handle", () -> counter.toMethodHandle(VarHandle.AccessMode.GET).invoke(v));
        show("a wrong holder", () -> (long) counter.get("text"));
        show("a wrong type", () -> (int) counter.get(v));
        attempt("final", () -> lookup().findVarHandle(Variables.class, "fixed", int.class).set(v, 2));
    }

    public static void main(String[] args) throws Throwable {
        everyWidth();
        arrays();
        contention();
    }
}
