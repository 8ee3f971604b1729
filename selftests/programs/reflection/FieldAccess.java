// SPDX-License-Identifier: GPL-2.0
// Checks that the checked Unsafe allows all that Field, VarHandle and the buffers need of it.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;

public class FieldAccess extends Outcome {
    static class Instance {
        boolean z; Object before; byte b; char c; volatile short s; int i; volatile long j; float f;
        double d; volatile CharSequence after;
    }

    static class Statics {
        static boolean z; static Object before; static byte b; static char c; static volatile short s;
        static int i; static volatile long j; static float f; static double d;
        static volatile CharSequence after;
    }

    static class Finals { static final Object SHARED = "shared"; final Object own = "own"; }
    record Frozen(int value) { }

    static final Object[] FIRST = {true, "before", (byte) -1, 'c', (short) -2, -3, -4L, .5f, .25, "after"};
    static final Object[] SECOND = {false, 1, (byte) 5, 'd', (short) 6, 7, 1L << 40, 8f, 9d, null};

    static List<Object> contents(Class<?> type, Object holder) throws Exception {
        List<Object> values = new ArrayList<>();
        for (Field field : type.getDeclaredFields())
            values.add(field.get(holder));
        return values;
    }

    static void fields(Class<?> type, Object holder) throws Throwable {
        Field[] fields = type.getDeclaredFields();
        for (int i = 0; i < fields.length; i++)
            fields[i].set(holder, FIRST[i]);
        System.gc();
        show("set", () -> contents(type, holder));

        for (int i = 0; i < fields.length; i++) {
            VarHandle handle = MethodHandles.lookup().unreflectVarHandle(fields[i]);
            Object missed, found;
            if (holder == null) {
                missed = handle.compareAndSet(SECOND[i], SECOND[i]);
                found = handle.compareAndExchange(FIRST[i], SECOND[i]);
            } else {
                missed = handle.compareAndSet(holder, SECOND[i], SECOND[i]);
                found = handle.compareAndExchange(holder, FIRST[i], SECOND[i]);
            }
            System.out.println(missed + " " + found + " " + contents(type, holder));
        }
        attempt("wrong type", () -> type.getDeclaredField("after").set(holder, 1));
    }

    static Object overwrite(Object holder, String name, Object value) throws Exception {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        field.set(holder, value);
        return field.get(holder);
    }

    static void elements() {
        VarHandle bytes = MethodHandles.arrayElementVarHandle(byte[].class);
        byte[] odd = {1, 2, 3, 4, 5};
        show("last byte", () -> new Object[] {(byte) bytes.getAndAdd(odd, 4, (byte) -9), odd});
        VarHandle objects = MethodHandles.arrayElementVarHandle(Object[].class);
        show("element", () -> (Object) objects.getAndSet(new String[] {"old"}, 0, "new"));
        show("wrong element", () -> (Object) objects.getAndSet(new String[1], 0, (Object) 1));
    }

    static void buffers(ByteBuffer buffer) {
        buffer.putLong(1, 0x0102030405060708L).order(ByteOrder.LITTLE_ENDIAN).putChar(9, '\ufffe');
        buffer.putInt(buffer.capacity() - 4, -5);
        show("unaligned", () -> new Object[] {buffer.getShort(9), buffer.getInt(3), buffer.getDouble(2),
                                              buffer.get(buffer.capacity() - 1)});

        long[] longs = new Random(2).longs(3000).toArray();
        int[] ints = new int[5000];
        char[] chars = new char[9001];
        buffer.order(ByteOrder.BIG_ENDIAN).asLongBuffer().put(longs);
        buffer.put(3, buffer, 0, 20000).put(1, buffer, 6, 20000);
        buffer.position(1).asIntBuffer().get(ints);
        buffer.asCharBuffer().get(chars);
        show("swapped", () -> new Object[] {Arrays.hashCode(ints), Arrays.hashCode(chars), buffer.hashCode()});
    }

    public static void main(String[] args) throws Throwable {
        fields(Instance.class, new Instance());
        fields(Statics.class, null);
        show("final", () -> overwrite(new Finals(), "own", "changed"));
        show("static final", () -> overwrite(new Finals(), "SHARED", "changed"));
        show("record", () -> overwrite(new Frozen(1), "value", 2));
        elements();
        buffers(ByteBuffer.allocate(24003));
        buffers(ByteBuffer.allocateDirect(24003));
    }
}
