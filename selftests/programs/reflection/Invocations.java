// SPDX-License-Identifier: GPL-2.0
// Checks Method.invoke and Constructor.newInstance: conversions, selection, refusals and wrapping.
import java.lang.invoke.*;
import java.lang.reflect.*;

public class Invocations extends Outcome {
    interface Named {
        default String name() { return "default"; }
        private String secret() { return "private in an interface"; }
        static String kind() { return "static in an interface"; }
    }

    static class Base implements Named {
        String who() { return "base"; }
        private String own() { return "base's own"; }
    }

    static class Derived extends Base {
        @Override String who() { return "derived"; }
        @Override public String name() { return "overridden"; }
        String own() { return "derived's own"; }
    }

    static class Echo {
        static boolean of(boolean x) { return x; }
        static byte of(byte x) { return x; }
        static char of(char x) { return x; }
        static short of(short x) { return x; }
        static int of(int x) { return x; }
        static long of(long x) { return x; }
        static float of(float x) { return x; }
        static double of(double x) { return x; }
        static Object of(Number x) { return x; }
        static Object of(CharSequence x) { return x; }
    }

    static class Made {
        final String text;
        Made(long a, Object b, double c, int d) { text = a + " " + b + " " + c + " " + d; }
        Made(int failure) { throw new ArithmeticException("in a constructor"); }
        synchronized boolean locked() { return Thread.holdsLock(this); }
    }

    static class Broken {
        static final int VALUE = Integer.parseInt("broken");
        static void call() { }
    }

    abstract static class Abstract { }
    enum Single { ONE }

    static void nothing() { }
    static void fail() { throw new AssertionError("failed"); }

    static int descend(Method self, int depth) throws Exception {
        return depth == 0 ? 0 : 1 + (int) self.invoke(null, self, depth - 1);
    }

    static Method method(Class<?> type, String name, Class<?>... parameters) throws Exception {
        Method method = type.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    static Object call(Class<?> type, String name, Object receiver) throws Exception {
        return method(type, name).invoke(receiver);
    }

    static void conversions() {
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
                            float.class, double.class, Number.class, CharSequence.class};
        Object[] values = {null, "text", true, (byte) -1, 'x', (short) -2, -16777217, 1L << 62, .1f, .1};
        for (Class<?> type : types)
            for (Object value : values)
                show(type + " of " + value, () -> method(Echo.class, "of", type).invoke(null, value));
    }

    static void selection() {
        for (Object receiver : new Object[] {new Base(), new Derived(), "stranger", null}) {
            show("virtual", () -> call(Base.class, "who", receiver));
            show("private", () -> call(Base.class, "own", receiver));
            show("default", () -> call(Named.class, "name", receiver));
            show("private", () -> call(Named.class, "secret", receiver));
            show("static", () -> call(Named.class, "kind", receiver));
        }
        show("native", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        show("bridge", () -> Comparable.class.getMethod("compareTo", Object.class).invoke("a", "c"));
        show("synchronized", () -> call(Made.class, "locked", new Made(0, 0, 0, 0)));
        show("polymorphic", () -> MethodHandle.class.getMethod("invokeExact", Object[].class)
                .invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
    }

    static void construction() {
        show("wide", () -> Made.class.getDeclaredConstructor(long.class, Object.class, double.class, int.class)
                .newInstance(1, null, 2L, 'a').text);
        show("throws", () -> Made.class.getDeclaredConstructor(int.class).newInstance(1));
        show("too few", () -> Made.class.getDeclaredConstructor(int.class).newInstance());
        show("mismatch", () -> Made.class.getDeclaredConstructor(int.class).newInstance(1L));
        show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        show("enum", () -> {
            Constructor<?> constructor = Single.class.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            return constructor.newInstance("TWO", 1);
        });
    }

    static void failures() throws Exception {
        show("void", () -> call(Invocations.class, "nothing", null));
        show("null arguments", () -> method(Invocations.class, "nothing").invoke(null, (Object[]) null));
        show("too many", () -> method(Invocations.class, "nothing").invoke(null, 1));
        show("initialiser", () -> call(Broken.class, "call", null));
        show("initialiser again", () -> call(Broken.class, "call", null));
        try {
            call(Invocations.class, "fail", null);
        } catch (InvocationTargetException e) {
            show("wrapper", () -> new Object[] {e.getMessage(), e.getCause(), e.getStackTrace()});
            show("cause", () -> e.getCause().getStackTrace());
        }
        Method descend = method(Invocations.class, "descend", Method.class, int.class);
        show("nested", () -> descend(descend, 200));
    }

    public static void main(String[] args) throws Exception {
        conversions();
        selection();
        construction();
        failures();
    }
}
