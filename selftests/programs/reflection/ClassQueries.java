// SPDX-License-Identifier: GPL-2.0
// Checks what java.lang.Class says of every kind of class, and how it finds one by name.
import java.lang.reflect.*;
import java.util.*;

public class ClassQueries extends Outcome {
    private static final class Member implements Runnable, Cloneable { public void run() { } }
    protected abstract class Inner<T extends Comparable<T>> extends ArrayList<T> { class Innermost { } }
    enum Colour { RED { }, GREEN }
    @interface Marker { }
    sealed interface Shape permits Circle, Polygon { }
    record Circle(double radius, List<String> labels) implements Shape { }
    non-sealed static class Polygon implements Shape { }
    record Empty() { }
    static class Lazy { static { System.out.println("Lazy is initialised"); } }

    static final Object IN_INITIALISER = new Object() { };
    final Object inConstructor;

    ClassQueries(int unused) {
        inConstructor = new Object() { };
    }

    static void describe(Class<?> type) {
        System.out.println("== " + type.toGenericString());
        show("names", () -> new Object[] {type.getName(), type.getSimpleName(), type.getCanonicalName(),
                                          type.descriptorString(), type.getName() == type.getName().intern()});
        show("kind", () -> new Object[] {type.getModifiers(), type.isInterface(), type.isArray(),
                                         type.isPrimitive(), type.isEnum(), type.isRecord(), type.isHidden(),
                                         type.isMemberClass(), type.isLocalClass(), type.isAnonymousClass()});
        show("supertypes", () -> new Object[] {type.getSuperclass(), type.getInterfaces(),
                                               type.getGenericSuperclass(), type.getComponentType()});
        show("outside", () -> new Object[] {type.getDeclaringClass(), type.getEnclosingClass(),
                                            type.getEnclosingMethod(), type.getEnclosingConstructor()});
        show("inside", () -> sorted(type.getDeclaredClasses()));
        show("nest", () -> new Object[] {type.getNestHost(), type.getNestMembers().length,
                                         type.isNestmateOf(ClassQueries.class)});
        show("permits", () -> type.getPermittedSubclasses());
        show("components", () -> type.getRecordComponents());
        show("origin", () -> new Object[] {type.getSigners(), type.getModule().getName(),
                                           type.getProtectionDomain().getCodeSource() == null,
                                           type.desiredAssertionStatus()});
        show("members", () -> new Object[] {type.getDeclaredFields(), sorted(type.getDeclaredConstructors()),
                                            type.getDeclaredMethods().length, type.getMethods().length});
    }

    static void assignability() {
        Class<?>[] types = {Object.class, Cloneable.class, java.io.Serializable.class, Member.class,
                            int.class, long.class, void.class, int[].class, long[].class, Object[].class,
                            Cloneable[].class, Member[].class, int[][].class, Member[][].class};
        Object[] values = {null, 1, new Member(), new int[0], new Member[0], new int[0][]};
        for (Class<?> to : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> from : types)
                row.append(to.isAssignableFrom(from) ? 'x' : '.');
            for (Object value : values)
                row.append(to.isInstance(value) ? 'i' : '-');
            System.out.println(row + " " + to);
        }
        show("from null", () -> Object.class.isAssignableFrom(null));
    }

    static void byName() {
        ClassLoader application = ClassQueries.class.getClassLoader();
        for (String name : new String[] {null, "", "int", "java/lang/String", "java.lang.String", "[I", "[V",
                                         "[[Ljava.lang.String;", "[Ljava.lang.String", "Ljava.lang.String;",
                                         "no.Such", "[Lno.Such;", "a..b", "ClassQueries$Lazy",
                                         "[LClassQueries$Lazy;", "[".repeat(256) + "I"}) {
            show("application", () -> Class.forName(name, false, application));
            show("boot", () -> Class.forName(name, false, null));
        }
        for (int length : new int[] {40000, 70000}) {
            try {
                Class.forName("x".repeat(length), false, null);
            } catch (ClassNotFoundException e) {
                System.out.println("no class has a name of " + length);
            }
        }
        show("array initialises nothing", () -> Class.forName("[LClassQueries$Lazy;"));
        show("initialised", () -> Class.forName("ClassQueries$Lazy"));
    }

    public static void main(String[] args) {
        class Local { }
        for (Class<?> type : new Class<?>[] {
                ClassQueries.class, Member.class, Inner.class, Inner.Innermost.class, Colour.class,
                Colour.RED.getClass(), Marker.class, Shape.class, Circle.class, Polygon.class, Empty.class,
                Local.class, IN_INITIALISER.getClass(), new ClassQueries(0).inConstructor.getClass(),
                int.class, void.class, int[].class, Member[][].class, Inner[].class, Shape[].class,
                Object.class, Map.Entry.class})
            describe(type);
        assignability();
        byName();
    }
}
