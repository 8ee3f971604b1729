// SPDX-License-Identifier: GPL-2.0
// A lambda's class looks as the JDK's does, and converts, fails and serializes in the same ways.
import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class LambdaShapes extends Outcome {
    interface Marker { }
    interface Wide { Object make(String s); }
    interface Narrow { String make(String s); }
    interface Both extends Wide, Narrow { }
    interface Named<T> { T name(T t); }
    interface Stringly { String name(String s); }
    interface Bridged extends Named<String>, Stringly { }
    interface Saved<T, R> extends Function<T, R>, Serializable { }
    interface Mixed { double mix(byte b, short s, char c, int i, long l, float f); }
    interface Finalizing { void finalize(); }

    interface Greeter {
        default String greet() { return "hello"; }
        private String secret() { return "secret"; }
        default Supplier<String> leak() { return this::secret; }
        static String create() { return "created"; }
    }

    interface Eager {
        Object TRACE = trace();
        static Object trace() {
            System.out.println("Eager is initialised, and sees " + eager().twice());
            return null;
        }
        int once();
        default int twice() { return 2 * once(); }
    }

    static class Host implements Greeter { }

    static class Sized extends ArrayList<String> {
        BiConsumer<Integer, Integer> remover() { return this::removeRange; }
        Supplier<String> inherited() { return super::toString; }
        public String toString() { return "overridden"; }
    }

    static Eager eager() { return () -> 21; }
    static Runnable constant() { return () -> { }; }
    static Supplier<Object> capturing(Object o) { return () -> o; }
    static double sum(double a, float b, long c, long d, float e, double f) {
        return a + b + c + d + e + f;
    }
    static long twice(long n) { return 2 * n; }
    @SuppressWarnings("unchecked")
    static <T> T anything(Object o) { return (T) o; }

    static void describe(String label, Object lambda) {
        Class<?> type = lambda.getClass();
        List<Object> members = new ArrayList<>();
        for (Method m : type.getDeclaredMethods())
            members.add(m.getModifiers() + " " + m.getReturnType() + " " + m.getName()
                    + Arrays.toString(m.getParameterTypes()));
        for (Field f : type.getDeclaredFields())
            members.add(f.getModifiers() + " " + f.getType() + " " + f.getName());
        for (Constructor<?> c : type.getDeclaredConstructors())
            members.add(c.getModifiers() + Arrays.toString(c.getParameterTypes()));
        show(label, () -> List.of(type.getName().matches("LambdaShapes\\$\\$Lambda(\\$\\d+)?/0x\\w{16}"),
                type.isHidden(), type.getModifiers(), type.getNestHost(),
                type.getProtectionDomain() == LambdaShapes.class.getProtectionDomain(),
                List.of(type.getInterfaces()), List.of(sorted(members.toArray()))));
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T lambda) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(lambda);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static SerializedLambda form(Saved<?, ?> lambda) throws Exception {
        Method method = lambda.getClass().getDeclaredMethod("writeReplace");
        method.setAccessible(true);
        return (SerializedLambda) method.invoke(lambda);
    }

    static void shapes(long big, String text) {
        describe("plain", constant());
        describe("capturing", (Supplier<String>) () -> text + big);
        describe("marked", (Runnable & Marker) () -> { });
        describe("serializable", (Runnable & Serializable) () -> { });
        describe("covariant", (Both) s -> s);
        describe("bridged", (Bridged) s -> s);
        describe("finalizing", (Finalizing) () -> { });
        show("one instance for a site", () -> constant() == constant());
        show("one for each capture", () -> capturing(text) == capturing(text));
        show("one class for a site", () -> capturing(1).getClass() == capturing(2).getClass());
        show("bridges", () -> ((Named<String>) (Bridged) s -> s + "!").name("x"));
        show("no frame of its own", () -> new Throwable().getStackTrace()[1].getMethodName());
        show("a site that its interface's initialiser runs", () -> eager().twice());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        show("widening", () -> ((Mixed) LambdaShapes::sum).mix((byte) -1, (short) 2, 'a', 4, 5, .5f));
        show("unbox, widen, box", () -> ((Function<Integer, Object>) LambdaShapes::twice).apply(4));
        show("a char", () -> ((ToDoubleFunction<Character>) LambdaShapes::twice).applyAsDouble('a'));
        show("boxing", () -> ((IntFunction<String>) Objects::toString).apply(7));
        show("to a supertype", () -> ((Function<String, Number>) String::length).apply("four"));
        show("a generic result", () -> ((ToIntFunction<Object>) LambdaShapes::anything).applyAsInt(3));
        show("a generic boolean", () -> ((Predicate<Object>) LambdaShapes::anything).test(true));
        attempt("a dropped result", () -> ((LongConsumer) LambdaShapes::twice).accept(1));
        show("pollution", () -> ((Function) (Function<String, ?>) String::length).apply(1));
        show("a wrong result", () -> ((ToIntFunction<Object>) LambdaShapes::anything).applyAsInt(""));
        show("a null box", () -> ((Function<Long, Long>) LambdaShapes::twice).apply(null));
        show("a null receiver", () -> ((Function<String, ?>) String::length).apply(null));
    }

    static void references() {
        Sized list = new Sized();
        Collections.addAll(list, "a", "b", "c");
        show("constructor", () -> ((Function<String, ?>) StringBuilder::new).apply("new"));
        show("array", () -> ((IntFunction<int[]>) int[]::new).apply(2));
        show("default", () -> ((Function<Host, ?>) Host::greet).apply(new Host()));
        show("private in an interface", () -> new Host().leak().get());
        show("static in an interface", () -> ((Supplier<?>) Greeter::create).get());
        show("Object's, by an interface", () -> ((Function<List<?>, ?>) List::toString).apply(list));
        attempt("protected", () -> list.remover().accept(0, 1));
        show("super", () -> list.inherited().get());
        show("variable arity", () -> ((BiFunction<String, String, ?>) Arrays::asList).apply("x", "y"));
    }

    static void serialization(long big, String text) {
        show("captures", () -> copy((Saved<Integer, String>) i -> text + big + i).apply(1));
        show("static", () -> form((Saved<Long, Long>) LambdaShapes::twice));
        show("virtual", () -> form((Saved<Sized, Integer>) Sized::size));
        show("default", () -> form((Saved<Host, String>) Host::greet));
        show("interface", () -> form((Saved<List<?>, Integer>) List::size));
        show("constructor", () -> form((Saved<String, Object>) StringBuilder::new));
        show("a library's", () -> copy(Map.Entry.<Integer, String>comparingByKey())
                .compare(Map.entry(1, ""), Map.entry(2, "")));
    }

    public static void main(String[] args) {
        shapes(1L << 40, "text");
        conversions();
        references();
        serialization(1L << 40, "text");
    }
}
