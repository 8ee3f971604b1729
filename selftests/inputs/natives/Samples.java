// SPDX-License-Identifier: GPL-2.0

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Values to call natives with, by type. The first few of a type are plausible, so that a call can
 * get past its early checks. Objects are made anew for each call, which may do anything to them.
 */
final class Samples {
    /** Of every array but the empty ones. It leaves no padding before the next object. */
    static final int LENGTH = 16;

    private static final int BLOCK_SIZE = 64;
    private static final long STATIC_OFFSET = 1L << 30;
    private static final Consumer<AccessibleObject> KEY = key();
    private static final Map<String, Method> METHODS = new HashMap<>();
    private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();
    private static final Object UNSAFE = call(null, "jdk.internal.misc.Unsafe", "getUnsafe");
    private static final Map<Class<?>, List<Callable<?>>> BY_TYPE = new HashMap<>();
    private static final Map<String, String> SUBCLASSES = Map.of(
            "java.lang.StackStreamFactory$AbstractStackWalker",
            "java.lang.StackStreamFactory$StackFrameTraverser",
            "sun.security.provider.SHA2", "sun.security.provider.SHA2$SHA256",
            "sun.security.provider.SHA5", "sun.security.provider.SHA5$SHA512");

    /** What a native may have been given by an earlier one. Renewed after each method. */
    private static final Map<String, Object> handles = new HashMap<>();

    /** The object that follows each array of the current call, and its hash code. */
    private static final List<Object> fences = new ArrayList<>();
    private static int fenceHashes;

    static String file;

    static class Victim implements Cloneable {
        static long number;
        static String text;
        byte small;
        long large;
        String name;
    }

    record Pair(int first, String second) { }

    private Samples() {
    }

    @SuppressWarnings("unchecked")
    private static Consumer<AccessibleObject> key() {
        try {
            return (Consumer<AccessibleObject>) Class.forName("java.lang.MasterKey")
                    .getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this needs the library with MasterKey", e);
        }
    }

    static <T extends AccessibleObject> T open(T member) {
        KEY.accept(member);
        return member;
    }

    private static Object call(Object receiver, String owner, String name, Object... arguments) {
        try {
            if (!METHODS.containsKey(owner + name)) {
                for (Method method : Class.forName(owner).getDeclaredMethods()) {
                    if (method.getName().equals(name)
                            && method.getParameterCount() == arguments.length) {
                        METHODS.put(owner + name, open(method));
                    }
                }
            }
            return METHODS.get(owner + name).invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object read(Object object, Class<?> owner, String name) throws Exception {
        return open(owner.getDeclaredField(name)).get(object);
    }

    static List<Callable<?>> of(Class<?> type) throws Exception {
        if (!BY_TYPE.containsKey(type)) {
            BY_TYPE.put(type, type.isPrimitive() ? primitives(type)
                    : type.isArray() ? arrays(type.getComponentType()) : objects(type));
        }
        return BY_TYPE.get(type);
    }

    private static List<Callable<?>> constants(Object... values) {
        List<Callable<?>> list = new ArrayList<>();
        for (Object value : values) {
            list.add(() -> value);
        }
        return list;
    }

    private static List<Callable<?>> primitives(Class<?> type) {
        return switch (type.getName()) {
            case "boolean" -> constants(false, true);
            case "byte" -> constants((byte) 0, (byte) -1);
            case "char" -> constants('\0', '\uffff');
            case "short" -> constants((short) 0, Short.MIN_VALUE);
            case "float" -> constants(0f, Float.NaN, Float.MAX_VALUE);
            case "double" -> constants(0d, -1d, Double.NaN, Double.MIN_VALUE, -Double.MAX_VALUE,
                    Double.POSITIVE_INFINITY, 0x1p63, 0x1p1000);
            case "int" -> ints();
            default -> longs();
        };
    }

    private static List<Callable<?>> ints() {
        List<Callable<?>> list = constants(0, 1, LENGTH, LENGTH - 1, LENGTH + 1, -1, BLOCK_SIZE + 1,
                0x10000, 1 << 30, Integer.MAX_VALUE, Integer.MAX_VALUE - 7, Integer.MIN_VALUE,
                Integer.MIN_VALUE + 1);
        list.add(() -> read(descriptor(), FileDescriptor.class, "fd"));
        return list;
    }

    /** Addresses, handles and Unsafe's offsets. An array of bytes ends at offset 32. */
    private static List<Callable<?>> longs() {
        List<Callable<?>> list = new ArrayList<>(List.<Callable<?>>of(
                Samples::block, Samples::stream, () -> 16L, () -> block() + BLOCK_SIZE - 1,
                () -> block() + BLOCK_SIZE, () -> block() - 1, Samples::freed, Samples::mapped));
        list.addAll(constants(0L, 1L, -1L, 8L, 12L, 15L, 28L, 31L, 32L, STATIC_OFFSET,
                STATIC_OFFSET + 8, STATIC_OFFSET + 0xffff8, 1L << 31, (1L << 32) - 1,
                (1L << 60) + 16, Long.MAX_VALUE, Long.MIN_VALUE));
        return list;
    }

    private static Object handle(String name, Callable<?> maker) throws Exception {
        if (!handles.containsKey(name)) {
            handles.put(name, maker.call());
        }
        return handles.get(name);
    }

    static void renewHandles() {
        handles.clear();
    }

    private static long allocate() {
        return (Long) call(UNSAFE, "jdk.internal.misc.Unsafe", "allocateMemory", BLOCK_SIZE);
    }

    private static long block() throws Exception {
        return (Long) handle("block", Samples::allocate);
    }

    private static Object freed() throws Exception {
        return handle("freed", () -> {
            long address = allocate();
            call(UNSAFE, "jdk.internal.misc.Unsafe", "freeMemory", address);
            return address;
        });
    }

    /** Read-only. The native has moved to another class since Java 17. */
    private static Object mapped() throws Exception {
        return handle("mapped", () -> Runtime.version().feature() == 17
                ? call(FileChannel.open(Path.of(file)), "sun.nio.ch.FileChannelImpl", "map0",
                        0, 0L, (long) BLOCK_SIZE, false)
                : call(null, "sun.nio.ch.UnixFileDispatcherImpl", "map0",
                        new FileInputStream(file).getFD(), 0, 0L, (long) BLOCK_SIZE, false));
    }

    /** Of the kind that the method under test takes, if it is a Deflater's. */
    private static Object stream() throws Exception {
        return handle("stream", () -> handles.get("owner") == Deflater.class
                ? call(null, Deflater.class.getName(), "init", 6, 0, false)
                : call(null, Inflater.class.getName(), "init", true));
    }

    static void setOwner(Class<?> owner) {
        handles.put("owner", owner);
    }

    private static FileDescriptor descriptor() throws Exception {
        return ((FileInputStream) handle("file", () -> new FileInputStream(file))).getFD();
    }

    private static Object fenced(Class<?> component, int length) {
        Object array = Array.newInstance(component, length);
        Object fence = new Object();
        fences.add(fence);
        fenceHashes += fence.hashCode();
        return array;
    }

    /** A write past an array's end lands in the header of its fence, where the hash code is. */
    static boolean fencesAreIntact() {
        for (Object fence : fences) {
            fenceHashes -= fence.getClass() == Object.class ? fence.hashCode() : 0;
        }
        boolean intact = fenceHashes == 0;
        fences.clear();
        fenceHashes = 0;
        return intact;
    }

    private static Object filled(Class<?> component, int first) throws Exception {
        Object array = fenced(component, LENGTH);
        List<Callable<?>> values = of(component);
        for (int i = 0; i < LENGTH; i++) {
            Array.set(array, i, values.get((first + i) % values.size()).call());
        }
        return array;
    }

    private static List<Callable<?>> arrays(Class<?> component) {
        List<Callable<?>> list = new ArrayList<>(List.<Callable<?>>of(
                () -> fenced(component, LENGTH), () -> filled(component, 0),
                () -> fenced(component, 0), () -> null));
        if (component == Object.class) {
            list.add(() -> fenced(String.class, LENGTH));
            list.add(() -> fenced(Class.class, LENGTH));
        }
        return list;
    }

    /** As a constructor finds it. */
    private static Object blank(Class<?> type) {
        return call(UNSAFE, "jdk.internal.misc.Unsafe", "allocateInstance", type);
    }

    /** Those that reflection hides too. A record's cannot be set, and are left out. */
    private static List<Field> numberFields(Class<?> leaf) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = leaf; type != null; type = type.getSuperclass()) {
            for (Field field : (Field[]) call(type, "java.lang.Class", "getDeclaredFields0", false)) {
                if (!Modifier.isStatic(field.getModifiers()) && !type.isRecord()
                        && (field.getType() == int.class || field.getType() == long.class)) {
                    fields.add(open(field));
                }
            }
        }
        return fields;
    }

    /** Its int and long fields all have one value, as a flaw in the library might leave them. */
    private static Object scrambled(Object object, int value) throws Exception {
        for (Field field : FIELDS.computeIfAbsent(object.getClass(), Samples::numberFields)) {
            field.setInt(object, value);
        }
        return object;
    }

    private static Object memberName(boolean ofField) throws Exception {
        MethodHandle handle = ofField
                ? MethodHandles.lookup().findStaticGetter(Victim.class, "text", String.class)
                : MethodHandles.lookup().findVirtual(Pair.class, "first",
                        MethodType.methodType(int.class));
        return call(read(handle, Class.forName("java.lang.invoke.DirectMethodHandle"), "member"),
                "java.lang.invoke.MemberName", "clone");
    }

    /** Proper objects that are nobody else's. */
    private static final List<Callable<?>> PROPER = List.of(
            () -> new String(file.toCharArray()), () -> new String(new char[0]),
            () -> new String("java.lang.\u20ac\0\ud800".toCharArray()),
            () -> new String("[[I".toCharArray()), () -> "x".repeat(0x10001),
            Thread::new, () -> new ClassLoader(null) { }, () -> new NullPointerException(),
            () -> new File(file), () -> new File("/"), Samples::descriptor,
            () -> new FileInputStream(descriptor()), () -> new FileOutputStream(descriptor()),
            () -> new RandomAccessFile(file, "r"), () -> FileChannel.open(Path.of(file)),
            () -> ByteBuffer.allocateDirect(BLOCK_SIZE), () -> ByteBuffer.allocate(BLOCK_SIZE),
            () -> Pair.class.getDeclaredMethod("first"),
            () -> Victim.class.getDeclaredConstructor(),
            () -> Victim.class.getDeclaredField("text"), () -> Victim.class.getDeclaredField("large"),
            () -> memberName(true), () -> memberName(false),
            () -> MethodHandles.constant(int.class, 1),
            () -> MethodHandles.arrayElementVarHandle(Victim[].class),
            () -> new MutableCallSite(MethodType.methodType(void.class)),
            () -> new WeakReference<>(new Victim()), () -> new PhantomReference<>(new Victim(), null),
            () -> new ClassLoader(null) { }.getUnnamedModule(),
            () -> StackWalker.getInstance().walk(frames -> frames.findFirst()).get());

    private static final List<Class<?>> PROPER_TYPES = new ArrayList<>();

    private static List<Callable<?>> anyObjects() {
        return List.of(() -> fenced(byte.class, LENGTH), Victim::new, () -> Victim.class,
                () -> null, () -> fenced(long.class, LENGTH), () -> fenced(Object.class, LENGTH),
                () -> fenced(String.class, LENGTH), () -> fenced(int.class, 0), () -> new int[1][1],
                () -> new String(new char[1]), Thread::new, Error::new, () -> Long.valueOf("1000"),
                () -> Pair.class.getDeclaredMethod("first"),
                () -> scrambled(Victim.class.getDeclaredField("large"), -1));
    }

    private static List<Callable<?>> objects(Class<?> type) throws Exception {
        if (type == Object.class) {
            return anyObjects();
        }
        if (type == Class.class) {
            return constants(Victim.class, int[].class, Pair.class, null, int.class, void.class,
                    Pair[][].class, Runnable.class, Number.class, Object.class, Class.class,
                    PROPER.get(0).getClass(), Array.newInstance(int.class, new int[255]).getClass());
        }
        for (int i = PROPER_TYPES.size(); i < PROPER.size(); i++) {
            PROPER_TYPES.add(PROPER.get(i).call().getClass());
        }
        List<Callable<?>> list = new ArrayList<>();
        Class<?> concrete = Class.forName(SUBCLASSES.getOrDefault(type.getName(), type.getName()),
                false, ClassLoader.getSystemClassLoader());
        for (int i = 0; i < PROPER.size(); i++) {
            if (type.isAssignableFrom(PROPER_TYPES.get(i))) {
                list.add(PROPER.get(i));
                concrete = Modifier.isAbstract(concrete.getModifiers()) ? PROPER_TYPES.get(i)
                        : concrete;
            }
        }
        if (!Modifier.isAbstract(concrete.getModifiers())) {
            Class<?> made = concrete;
            Callable<?> base = list.isEmpty() || !isExpendable(type) ? () -> blank(made) : list.get(0);
            list.add(() -> blank(made));
            for (int value : new int[] {-1, 1, Integer.MAX_VALUE}) {
                list.add(() -> scrambled(base.call(), value));
            }
        }
        list.add(() -> null);
        return list;
    }

    /** The library keeps a hold on the proper objects of these types, and would use them later. */
    private static boolean isExpendable(Class<?> type) {
        return type != FileDescriptor.class && !Buffer.class.isAssignableFrom(type)
                && !type.getName().endsWith("Handle");
    }
}
