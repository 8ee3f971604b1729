// SPDX-License-Identifier: GPL-2.0
// Lookups find, refuse and call every kind of member, and combinators pass every kind of value.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class DirectHandles extends Outcome {
    static final Lookup LOOKUP = lookup();
    static final MethodType TEXT = methodType(String.class);

    interface Speaker {
        String speak();
        default String shout() { return speak().toUpperCase(); }
    }

    static class Animal implements Speaker {
        static long count = 5;
        final int legs;
        double weight;
        Animal(int legs) { this.legs = legs; }
        public String speak() { return "hm"; }
        private String think() { return "food"; }
    }

    static class Dog extends Animal {
        Dog() { super(4); }
        public String speak() { return "woof"; }
        static Lookup own() { return lookup(); }
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        static String get() { return "got"; }
    }

    record Point(int x, double y, String label) { }

    static String many(int a, long b, String c, float d, double e, byte f, char g, short h, boolean i,
            long j, List<?> k, int[] l, int m, long n, String o, double p) {
        return List.of(a, b, c, d, e, f, g, h, i, j, k, l[0], m, n, o, p).toString();
    }

    static int divide(int a, int b) { return a / b; }

    static void members() throws Throwable {
        Dog dog = new Dog();
        MethodHandle speak = LOOKUP.findVirtual(Animal.class, "speak", TEXT);
        MethodHandle shout = LOOKUP.findVirtual(Dog.class, "shout", TEXT);
        MethodHandle lazy = LOOKUP.findStatic(Lazy.class, "get", TEXT);

        show("virtual", () -> (String) speak.invokeExact((Animal) dog));
        show("interface", () -> LOOKUP.findVirtual(Speaker.class, "speak", TEXT).invoke(dog));
        show("default", () -> shout.invoke(dog) + " " + LOOKUP.revealDirect(shout));
        show("private", () -> LOOKUP.findVirtual(Animal.class, "think", TEXT).invoke(dog));
        show("special", () -> Dog.own().findSpecial(Animal.class, "speak", TEXT, Dog.class).invoke(dog));
        show("static, initialised by the call", () -> lazy.invoke());
        show("constructor", () -> ((Animal) LOOKUP.findConstructor(Animal.class,
                methodType(void.class, int.class)).invoke(6)).legs);
        show("an array's clone", () -> publicLookup().findVirtual(int[].class, "clone",
                methodType(Object.class)).invoke(new int[] {1}));
        show("Object's, by an interface", () -> LOOKUP.revealDirect(
                LOOKUP.findVirtual(Speaker.class, "toString", TEXT)));
        show("caller sensitive", () -> LOOKUP.findStatic(Class.class, "forName",
                methodType(Class.class, String.class)).invoke("DirectHandles"));
        show("unreflected", () -> LOOKUP.unreflect(Speaker.class.getMethod("shout")).invoke(dog));
        show("reflected again", () -> reflectAs(java.lang.reflect.Method.class, speak));
        LOOKUP.findSetter(Dog.class, "weight", double.class).invoke(dog, 2.5f);
        LOOKUP.unreflectSetter(Animal.class.getDeclaredField("count")).invoke(-1);
        show("field", () -> LOOKUP.findGetter(Animal.class, "weight", double.class).invoke(dog));
        show("static field", () -> LOOKUP.findStaticGetter(Dog.class, "count", long.class).invoke());
        show("sixteen arguments", () -> {
            for (var method : DirectHandles.class.getDeclaredMethods())
                if (method.getName().equals("many"))
                    return LOOKUP.unreflect(method).invoke(1, 2L, "3", 4f, 5d, (byte) 6, '7', (short) 8,
                            true, 10L, List.of(11), new int[] {12}, 13, 14L, "15", 16d);
            return null;
        });

        show("a null receiver", () -> speak.invoke(null));
        show("a wrong receiver", () -> speak.invoke((Object) "text"));
        show("a wrong type", () -> (Object) speak.invokeExact(dog));
        show("by reflection", () -> MethodHandle.class.getMethod("invoke", Object[].class)
                .invoke(speak, (Object) new Object[] {dog}));
    }

    static void refusals() {
        show("no method", () -> LOOKUP.findVirtual(Dog.class, "fly", TEXT));
        show("no field", () -> LOOKUP.findGetter(Dog.class, "legs", long.class));
        show("no constructor", () -> LOOKUP.findConstructor(Dog.class, methodType(void.class, int.class)));
        show("not static", () -> LOOKUP.findStatic(Dog.class, "speak", TEXT));
        show("static", () -> LOOKUP.findVirtual(Lazy.class, "get", TEXT));
        show("abstract", () -> Dog.own().findSpecial(Speaker.class, "speak", TEXT, Dog.class));
        show("private", () -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show("initialiser", () -> LOOKUP.findStatic(Lazy.class, "<clinit>", methodType(void.class)));
        show("a long name", () -> {
            try {
                return LOOKUP.findStatic(Lazy.class, "x".repeat(70000), TEXT);
            } catch (NoSuchMethodException e) {
                return e.getClass();
            }
        });
    }

    static void combinators() throws Throwable {
        MethodHandle divide = LOOKUP.findStatic(DirectHandles.class, "divide",
                methodType(int.class, int.class, int.class));
        MethodHandle length = LOOKUP.findVirtual(String.class, "length", methodType(int.class));
        MethodHandle zero = dropArguments(constant(int.class, 0), 0, ArithmeticException.class);

        show("bound", () -> insertArguments(divide, 0, 84).invoke(2));
        show("filtered", () -> filterArguments(divide, 0, length, length).invoke("abcdef", "ab"));
        show("permuted", () -> permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10));
        show("caught", () -> catchException(divide, ArithmeticException.class, zero).invoke(1, 0));
        show("spread", () -> divide.invokeWithArguments(9, 3));
        show("an invoker", () -> exactInvoker(divide.type()).invoke(divide, 8, 2));
        show("looped", () -> countedLoop(constant(int.class, 3), constant(int.class, 1000),
                dropArguments(insertArguments(divide, 1, 2), 1, int.class)).invoke());
        show("hot enough to be customised", () -> {
            int sum = 0;
            for (int i = 1; i < 300; i++)
                sum += (int) divide.invokeExact(1000, i);
            return sum;
        });
        show("a record", () -> List.of(new Point(1, -0.0, "p"), new Point(1, 2, "").hashCode(),
                new Point(1, 2, null).equals(new Point(1, 2, null))));
    }

    public static void main(String[] args) throws Throwable {
        members();
        refusals();
        combinators();
    }
}
