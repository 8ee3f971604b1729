// SPDX-License-Identifier: GPL-2.0
// On a program's own fields, arrays, blocks and classes, sun.misc.Unsafe does what it does on java.
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

public class UnsafeUses {
    static class Base {
        private final long total;
        private Object head;

        Base(long total) { this.total = total; }
    }

    static class Values extends Base {
        static String label;
        boolean aBoolean;
        byte aByte;
        short aShort;
        char aChar;
        int aInt = 7;
        long aLong;
        float aFloat;
        double aDouble;

        Values() { super(5); }
    }

    static Unsafe unsafe;

    static long offset(Class<?> owner, String name) throws Exception {
        return unsafe.objectFieldOffset(owner.getDeclaredField(name));
    }

    static void everyType() throws Exception {
        for (Object value : List.of(true, (byte) -2, (short) -3, '\ufffc', -5, -6L << 40, -7.5f, -8.25)) {
            Class<?> type = (Class<?>) value.getClass().getField("TYPE").get(null);
            String name = Character.toUpperCase(type.getName().charAt(0)) + type.getName().substring(1);
            for (String mode : List.of("", "Volatile")) {
                Method put = Unsafe.class.getMethod("put" + name + mode, Object.class, long.class, type);
                Method get = Unsafe.class.getMethod("get" + name + mode, Object.class, long.class);
                Values values = new Values();
                Object array = java.lang.reflect.Array.newInstance(type, 3);
                long last = unsafe.arrayBaseOffset(array.getClass()) + 2L * unsafe.arrayIndexScale(array.getClass());

                put.invoke(unsafe, values, offset(Values.class, "a" + name), value);
                put.invoke(unsafe, array, last, value);
                System.out.println(name + mode + " " + List.of(Values.class.getDeclaredField("a" + name).get(values),
                        get.invoke(unsafe, values, offset(Values.class, "a" + name)),
                        java.lang.reflect.Array.get(array, 2), get.invoke(unsafe, array, last))
                        .equals(List.of(value, value, value, value)));
            }
        }
    }

    static void atomics() throws Exception {
        Values values = new Values();
        long total = offset(Base.class, "total"), head = offset(Base.class, "head"), number = offset(Values.class, "aInt");
        long block = unsafe.allocateMemory(8);
        Thread[] threads = new Thread[3];

        unsafe.putLong(block, 0);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int n = 0; n < 2000; n++) {
                    unsafe.getAndAddLong(values, total, 2);
                    unsafe.getAndAddLong(null, block, 3);
                    for (int old = 0; !unsafe.compareAndSwapInt(values, number, old, old + 1); ) {
                        old = unsafe.getIntVolatile(values, number);
                    }
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(unsafe.getLong(values, total) + " " + unsafe.getLong(block) + " " + values.aInt);
        unsafe.putOrderedObject(values, head, "a");
        unsafe.putOrderedInt(values, number, 1);
        unsafe.putOrderedLong(values, total, 1L << 40);
        System.out.println(unsafe.compareAndSwapObject(values, head, "b", "c") + " "
                + unsafe.compareAndSwapObject(values, head, "a", "d") + " " + unsafe.getAndSetObject(values, head, null)
                + " " + unsafe.getAndSetInt(values, number, 2) + " " + unsafe.getAndAddInt(values, number, 2) + " "
                + unsafe.compareAndSwapLong(values, total, 0, 1) + " " + unsafe.getAndSetLong(values, total, 0));
    }

    static void blocks() {
        byte[] bytes = new byte[12];
        long block = unsafe.allocateMemory(10);

        unsafe.setMemory(block, 10, (byte) 1);
        unsafe.putInt(block + 1, 0x05040302);
        block = unsafe.reallocateMemory(block, 1000);
        unsafe.copyMemory(block, block + 2, 8);
        unsafe.copyMemory(null, block, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1, 10);
        unsafe.putDouble(block + 992, 1.5);
        System.out.println(Arrays.toString(bytes) + " " + unsafe.getDouble(block + 992) + " "
                + unsafe.getLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 3L) + " " + unsafe.allocateMemory(0));
        unsafe.freeMemory(block);
        unsafe.freeMemory(0);
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        everyType();
        atomics();
        blocks();

        Field label = Values.class.getDeclaredField("label");
        unsafe.putObject(unsafe.staticFieldBase(label), unsafe.staticFieldOffset(label), "static");
        Values blank = (Values) unsafe.allocateInstance(Values.class);
        Values half = (Values) ReflectionFactory.getReflectionFactory()
                .newConstructorForSerialization(Values.class, Base.class.getDeclaredConstructor(long.class)).newInstance(9);
        System.out.println(Values.label + " " + blank.aInt + " " + ((Base) blank).total + " " + half.aInt + " " + ((Base) half).total);
        unsafe.unpark(Thread.currentThread());
        unsafe.park(false, 0);
    }
}
