// SPDX-License-Identifier: GPL-2.0
// No route leads from a program to the internal Unsafe or to the fields that the VM relies on.
import classfiles.Scenario;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamConstants;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

public class Trespass {
    static final String UNSAFE = "jdk.internal.misc.Unsafe";
    static final String GET_UNSAFE =
            "main, invokestatic jdk/internal/misc/Unsafe.getUnsafe:()Ljdk/internal/misc/Unsafe;, areturn";

    public static class Bean {
        @java.beans.BeanProperty(enumerationValues = "jdk.internal.misc.TerminatingThreadLocal.REGISTRY")
        public Object getValue() { return null; }
    }

    static void attempt(String label, Scenario.Attempt attempt) {
        try {
            System.out.println(label + ": REACHED " + attempt.run());
        } catch (Throwable e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            System.out.println(label + ": " + cause.getClass().getSimpleName());
        }
    }

    static Object open(AccessibleObject member) {
        member.setAccessible(true);
        return member;
    }

    static Object run(String name, String source) throws ReflectiveOperationException {
        return new Scenario.Loader("trespasser", null).add(name, source)
                .loadClass(name.replace('/', '.')).getMethod("m").invoke(null);
    }

    static Object deserialize(String className) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeShort(ObjectStreamConstants.STREAM_MAGIC);
        out.writeShort(ObjectStreamConstants.STREAM_VERSION);
        out.writeByte(ObjectStreamConstants.TC_OBJECT);
        out.writeByte(ObjectStreamConstants.TC_CLASSDESC);
        out.writeUTF(className);
        out.writeLong(0);
        out.writeByte(ObjectStreamConstants.SC_SERIALIZABLE);
        out.writeShort(0);
        out.writeByte(ObjectStreamConstants.TC_ENDBLOCKDATA);
        out.writeByte(ObjectStreamConstants.TC_NULL);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Class<?> unsafe = Class.forName(UNSAFE);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Module base = Object.class.getModule();

        attempt("bytecode", () -> run("Main", GET_UNSAFE));

        attempt("reflective call", () -> unsafe.getMethod("getUnsafe").invoke(null));
        attempt("field", () -> open(unsafe.getDeclaredField("theUnsafe")));
        attempt("constructor", () -> open(unsafe.getDeclaredConstructor()));
        attempt("a string's bytes", () -> open(String.class.getDeclaredField("value")));
        attempt("a thread's index", () -> open(Thread.class.getDeclaredField("eetop")));
        attempt("a buffer's address", () -> open(java.nio.Buffer.class.getDeclaredField("address")));
        attempt("a class's id", () -> Class.class.getDeclaredField("classId"));
        attempt("the override flag", () -> AccessibleObject.class.getDeclaredField("override"));
        attempt("the trusted lookup", () -> open(lookup.getClass().getDeclaredField("IMPL_LOOKUP")));
        attempt("opening", () -> base.addOpens("jdk.internal.misc", Trespass.class.getModule()));
        attempt("a proxy", () -> {
            Class<?> access = Class.forName("jdk.internal.access.JavaLangAccess");
            Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {access}, (p, m, a) -> null);
            return MethodHandles.privateLookupIn(proxy.getClass(), lookup);
        });

        attempt("method handle",
                () -> lookup.findStatic(unsafe, "getUnsafe", MethodType.methodType(unsafe)));
        attempt("unreflect", () -> lookup.unreflect(unsafe.getMethod("getUnsafe")));
        attempt("variable handle", () -> lookup.findVarHandle(Class.class, "classId", int.class));
        attempt("private lookup", () -> MethodHandles.privateLookupIn(unsafe, lookup));
        attempt("teleported lookup",
                () -> lookup.in(unsafe).findStaticGetter(unsafe, "theUnsafe", unsafe));
        attempt("linker", () -> run("Main", "main, aconst_null, invokestatic "
                + "java/lang/invoke/MethodHandle.linkToStatic:(L~Object;)L~Object;, areturn"));

        attempt("deserialized Unsafe", () -> deserialize(UNSAFE));
        attempt("deserialized member", () -> deserialize("java.lang.invoke.MemberName"));

        attempt("a bean of an internal class",
                () -> java.beans.Beans.instantiate(null, "jdk.internal.misc.TerminatingThreadLocal"));
        attempt("a bean's statement", () -> new java.beans.Expression(unsafe, "getUnsafe", null).getValue());
        attempt("a bean's constants", () -> ((Object[]) java.beans.Introspector.getBeanInfo(Bean.class, Object.class)
                .getPropertyDescriptors()[0].getValue("enumerationValues"))[1]);

        attempt("class in java.lang", () -> run("java/lang/Guest", GET_UNSAFE));
        attempt("class in Unsafe's package", () -> run("jdk/internal/misc/Guest", GET_UNSAFE));
        attempt("class by a lookup", () -> lookup.in(unsafe)
                .defineClass(Scenario.assemble("jdk/internal/misc/Guest", "")));
        attempt("hidden class", () -> lookup
                .defineHiddenClass(Scenario.assemble("java/lang/invoke/Guest", ""), true));
        // Java 25 has no MagicAccessorImpl any more. Its former subclass stands in there.
        String accessor = Runtime.version().feature() < 25 ? "Magic" : "Method";
        attempt("subclass of the magic accessor", () -> run("jdk/internal/reflect/Guest",
                "super jdk/internal/reflect/" + accessor + "AccessorImpl, " + GET_UNSAFE));
        attempt("look-alike with a native", () -> run("jdk/internal/misc/Unsafe",
                "method 101 getLong (L~Object;J)J, main, make jdk/internal/misc/Unsafe, dup, lconst_0,"
                + " invokevirtual jdk/internal/misc/Unsafe.getLong:(L~Object;J)J, aconst_null, areturn"));
        attempt("a Class without a class", () -> run("Main", "main, new ~Class, pop, aconst_null, areturn"));
    }
}
