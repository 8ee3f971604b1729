// SPDX-License-Identifier: GPL-2.0
// sun.misc.Unsafe and the rest of jdk.unsupported refuse whatever is not the program's own.
import java.beans.Expression;
import java.io.ObjectInputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import sun.misc.Signal;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

public class UnsafeLimits {
    static class Own {
        static final String CONSTANT = new String("constant");
        static int count;
        int number;
        int neverAskedFor;
        String text = "text";
    }

    static class OwnList extends ArrayList<String> {
        int own;
    }

    static class OwnStream extends ObjectInputStream {
        OwnStream() throws Exception { }
    }

    static class OwnLatch extends java.util.concurrent.CountDownLatch {
        OwnLatch() { super(1); }
    }

    enum Colour { RED }

    record Point(int x) { }

    interface Action { void run() throws Exception; }

    static Unsafe unsafe;

    static void attempt(String label, Callable<?> attempt) {
        try {
            System.out.println(label + ": REACHED " + attempt.call());
        } catch (Throwable e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            System.out.println(label + ": " + cause.getClass().getSimpleName());
        }
    }

    static void change(String label, Action action) {
        attempt(label, () -> { action.run(); return ""; });
    }

    static long offset(Class<?> owner, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        return Modifier.isStatic(field.getModifiers()) ? unsafe.staticFieldOffset(field)
                : unsafe.objectFieldOffset(field);
    }

    /** Counts the offsets at which any kind of read is allowed. */
    static int readableOffsets(Object base, long from) {
        int count = 0;
        for (long at = from; at < from + 72; at++) {
            long offset = at;
            for (Action read : new Action[] {() -> unsafe.getByte(base, offset), () -> unsafe.getInt(base, offset),
                    () -> unsafe.getLong(base, offset), () -> unsafe.getObject(base, offset)}) {
                try {
                    read.run();
                    count++;
                } catch (Exception refused) {
                    // Only what is allowed counts.
                }
            }
        }
        return count;
    }

    static void fields() throws Exception {
        Own own = new Own();
        long number = offset(Own.class, "number"), text = offset(Own.class, "text");
        long count = offset(Own.class, "count"), constant = offset(Own.class, "CONSTANT");
        offset(OwnList.class, "own");

        attempt("a string's bytes", () -> offset(String.class, "value"));
        attempt("the trusted lookup", () -> offset(MethodHandles.Lookup.class, "IMPL_LOOKUP"));
        attempt("its base", () -> unsafe.staticFieldBase(MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP")));
        attempt("the internal Unsafe", () -> offset(Class.forName("jdk.internal.misc.Unsafe"), "theUnsafe"));
        attempt("a public field of a closed package",
                () -> offset(Class.forName("jdk.internal.misc.Unsafe"), "ADDRESS_SIZE"));
        attempt("the guard's Unsafe", () -> offset(Class.forName("sun.misc.guard.Raw"), "UNSAFE"));
        attempt("a buffer's address", () -> offset(Buffer.class, "address"));
        attempt("a buffer's capacity", () -> offset(Buffer.class, "capacity"));
        attempt("a protected field", () -> offset(java.util.AbstractList.class, "modCount"));
        attempt("a record's field", () -> offset(Point.class, "x"));
        attempt("asked through the library", () -> new Expression(unsafe, "objectFieldOffset",
                new Object[] {String.class.getDeclaredField("value")}).getValue());
        attempt("another thread's probe",
                () -> unsafe.getInt(new Thread(), offset(Thread.class, "threadLocalRandomProbe")));

        System.out.println("readable in a String: " + readableOffsets("string", -8));
        System.out.println("readable in a Field: " + readableOffsets(Own.class.getDeclaredField("text"), -8));
        System.out.println("readable in a Class: " + readableOffsets(Own.class, -8));
        System.out.println("readable in String's statics: " + readableOffsets(String.class, constant));
        System.out.println("readable in Own's statics: " + readableOffsets(Own.class, constant));
        System.out.println("readable in an Own: " + readableOffsets(own, -8));
        System.out.println("readable in an OwnList: " + readableOffsets(new OwnList(), -8));

        change("a number over a reference", () -> unsafe.putInt(own, text, 8));
        change("a reference over a number", () -> unsafe.putObject(own, number, own));
        change("a long over an int", () -> unsafe.putLong(own, number, -1));
        change("a wrong type", () -> unsafe.putObject(own, text, 1));
        change("a wrong type by exchange", () -> unsafe.compareAndSwapObject(own, text, own.text, 1));
        change("a wrong type by swap", () -> unsafe.getAndSetObject(own, text, 1));
        change("an offset that wraps", () -> unsafe.putInt(own, number + (1L << 32), 1));
        change("a static of another class", () -> unsafe.putInt(Integer.class, count, 1));
        change("a static final field", () -> unsafe.putObject(Own.class, constant, ""));
        change("System.out", () -> unsafe.putObject(System.class, offset(System.class, "out"), null));
        change("filling an object", () -> unsafe.setMemory(own, number, 4, (byte) 1));
        change("copying from an object", () -> unsafe.copyMemory(own, text, new int[1], 16, 4));
    }

    static void arrays() {
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        String[] strings = {"a", "b"};

        change("an array's length", () -> unsafe.putInt(new byte[8], base - 4, 99));
        change("an array's padding", () -> unsafe.putByte(new byte[5], base + 5, (byte) 1));
        change("across an array's end", () -> unsafe.getLong(new int[3], base + 8));
        change("the largest offset", () -> unsafe.getLong(new int[3], Long.MAX_VALUE));
        change("a reference from numbers", () -> unsafe.getObject(new int[2], base));
        change("numbers from references", () -> unsafe.getInt(strings, base));
        change("half of two references", () -> unsafe.getObject(strings, base + 2));
        change("past the last reference", () -> unsafe.getObject(strings, base + 8));
        change("a wrong element", () -> unsafe.putObject(strings, base, 1));
        change("copying over references", () -> unsafe.copyMemory(new int[2], base, strings, base, 8));
        change("a negative size", () -> unsafe.setMemory(new byte[8], base, -1, (byte) 0));
        change("an unaligned exchange", () -> unsafe.compareAndSwapLong(new long[2], base + 4, 0, 1));
    }

    static void blocks() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64).putLong(0, 42);
        int reached = 0;
        for (long number = 1; number < 64; number++) {
            long address = number << 32;
            for (Action use : new Action[] {() -> unsafe.getByte(address), () -> unsafe.freeMemory(address),
                    () -> unsafe.setMemory(address, 1, (byte) 0), () -> unsafe.reallocateMemory(address, 8),
                    () -> unsafe.copyMemory(null, address, new byte[1], 16, 1)}) {
                try {
                    use.run();
                    reached++;
                } catch (Exception refused) {
                    // Only what is allowed counts.
                }
            }
        }
        unsafe.invokeCleaner(buffer);
        System.out.println("blocks of others reached: " + reached + ", and the buffer has " + buffer.getLong(0));

        long block = unsafe.allocateMemory(16), freed = unsafe.allocateMemory(16);
        unsafe.freeMemory(freed);
        for (int i = 0; i < 100; i++) {
            unsafe.allocateMemory(16);
        }
        change("address 0", () -> unsafe.getInt(0L));
        change("a kernel address", () -> unsafe.getLong(0xffffffff81000000L));
        change("before a block", () -> unsafe.getByte(block - 1));
        change("across a block's end", () -> unsafe.putLong(block + 9, 0));
        change("a fill that wraps", () -> unsafe.setMemory(block + 8, Long.MAX_VALUE, (byte) 0));
        change("a reference in a block", () -> unsafe.getObject(null, block));
        change("a freed block", () -> unsafe.getByte(freed));
        change("freeing twice", () -> unsafe.freeMemory(freed));
        change("freeing the middle", () -> unsafe.freeMemory(block + 8));
        change("a negative block", () -> unsafe.allocateMemory(-1));
        change("a huge block", () -> unsafe.allocateMemory(1L << 40));
    }

    static void constructors() throws Exception {
        ReflectionFactory factory = ReflectionFactory.getReflectionFactory();
        var ofObject = Object.class.getConstructor();
        Runnable lambda = () -> { };

        for (Class<?> type : new Class<?>[] {String.class, Class.class, MethodHandles.Lookup.class,
                Class.forName("jdk.internal.misc.Unsafe"), Colour.class, OwnLatch.class, OwnStream.class,
                lambda.getClass(), Runnable.class, int[].class, int.class}) {
            String name = type.isHidden() ? "a lambda" : type.getSimpleName();
            attempt("allocating " + name, () -> unsafe.allocateInstance(type));
            attempt("deserializing " + name, () -> factory.newConstructorForSerialization(type, ofObject));
        }
        // An ArrayList whose constructor had been skipped would have no array, and add() would fail.
        System.out.println("the library's constructor has run: "
                + ((OwnList) unsafe.allocateInstance(OwnList.class)).add("") + " "
                + ((OwnList) factory.newConstructorForSerialization(OwnList.class, ofObject).newInstance()).add("") + " "
                + ((OwnList) factory.newConstructorForSerialization(OwnList.class).newInstance()).add(""));
        attempt("an unrelated constructor",
                () -> factory.newConstructorForSerialization(Own.class, ArrayList.class.getConstructor()));
        attempt("a private constructor", () -> factory.newConstructorForSerialization(
                Runtime.class, Runtime.class.getDeclaredConstructor()));
        attempt("a serializable class", () -> factory.newConstructorForSerialization(ArrayList.class));
        attempt("readObject", () -> factory.readObjectForSerialization(ArrayList.class));
        attempt("writeReplace", () -> factory.writeReplaceForSerialization(java.time.Duration.class));
    }

    static void module() throws Exception {
        for (String name : new String[] {"sun.misc.Unsafe", "sun.misc.Signal", "sun.reflect.ReflectionFactory",
                "sun.misc.guard.Raw"}) {
            Class<?> type = Class.forName(name);
            attempt("a lookup in " + name, () -> MethodHandles.privateLookupIn(type, MethodHandles.lookup()));
            for (Field field : type.getDeclaredFields()) {
                if (field.trySetAccessible() && field.getType() != int.class) {
                    System.out.println("open: " + field);
                }
            }
        }
        attempt("the private method", () -> Unsafe.class.getDeclaredMethod("internal").invoke(null));
        attempt("the guard", () -> Class.forName("sun.misc.guard.Block").getMethod("allocate", long.class).invoke(null, 1));
        attempt("getUnsafe", Unsafe::getUnsafe);
        attempt("a signal", () -> Signal.handle(new Signal("INT"), signal -> { }));
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        fields();
        arrays();
        blocks();
        constructors();
        module();
    }
}
