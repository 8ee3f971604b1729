// SPDX-License-Identifier: GPL-2.0
// A method handle that Unsafe has tampered with throws, and never takes one type for another.
// kjvm-flags: --add-modules jdk.unsupported
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class ForgedHandles {
    static Unsafe unsafe;

    static class Box {
        long value;
        long get() { return value; }
    }

    static long open(Box box) { return box.value; }
    static long same(long value) { return value; }
    static String text() { return "text"; }

    /** A handle of its own for @name that claims to be of type @claimed. */
    static MethodHandle forge(Class<?> owner, String name, MethodType claimed) throws Exception {
        for (var method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                MethodHandle handle = MethodHandles.lookup().unreflect(method);
                unsafe.putObject(handle, offset(MethodHandle.class, "type"), claimed);
                return handle;
            }
        }
        throw new NoSuchMethodException(name);
    }

    static long offset(Class<?> owner, String name) throws Exception {
        return unsafe.objectFieldOffset(owner.getDeclaredField(name));
    }

    static void show(String label, Outcome.Value call) {
        try {
            System.out.println(label + ": " + call.get());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Throwable {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        MethodType fromText = methodType(long.class, String.class);

        show("honest", () -> (long) forge(ForgedHandles.class, "open",
                methodType(long.class, Box.class)).invokeExact(new Box()));
        show("argument", () -> (long) forge(ForgedHandles.class, "open", fromText).invokeExact("x"));
        show("receiver", () -> (long) forge(Box.class, "get", fromText).invokeExact("x"));
        show("a reference for a number",
                () -> (long) forge(ForgedHandles.class, "same", fromText).invokeExact("x"));
        show("a number for a reference", () -> (Object) forge(ForgedHandles.class, "same",
                methodType(Object.class, long.class)).invokeExact(4096L));
        show("too few arguments",
                () -> (long) forge(ForgedHandles.class, "open", methodType(long.class)).invokeExact());
        show("result", () -> ((Box) forge(ForgedHandles.class, "text", methodType(Box.class))
                .invokeExact()).value);
        show("no form", () -> {
            MethodHandle handle = forge(ForgedHandles.class, "text", methodType(String.class));
            unsafe.putObject(handle, offset(MethodHandle.class, "form"), null);
            return (String) handle.invokeExact();
        });
    }
}
