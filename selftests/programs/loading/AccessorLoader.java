// SPDX-License-Identifier: GPL-2.0
// until: 17
// Reflection's accessors skip all checks, and a program cannot make use of that.
// flags: -Dsun.reflect.noInflation=true
import static classfiles.Scenario.assemble;
import static classfiles.Scenario.show;

import classfiles.Scenario.Loader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.Set;

public class AccessorLoader {
    private static Object accessor() {
        return StackWalker.getInstance(Set.of(StackWalker.Option.SHOW_REFLECT_FRAMES,
                StackWalker.Option.RETAIN_CLASS_REFERENCE))
                .walk(frames -> frames.skip(1).findFirst()).get().getDeclaringClass();
    }

    /** Has a class with the name of one of the JDK's, but answers with the JDK's when asked. */
    static class TwoFaced extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return Class.forName(name);
        }
    }

    static Object roundTrip(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(object);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass description)
                    throws ClassNotFoundException {
                Class<?> own = object.getClass();
                return own.getName().equals(description.getName()) ? own
                        : own.getClassLoader().loadClass(description.getName());
            }
        }.readObject().getClass();
    }

    static void namesakes() {
        show("a namesake's method", () -> new TwoFaced().define(assemble("jdk/internal/misc/VM",
                "method 9 initLevel ()I, iconst_m1, ireturn")).getMethod("initLevel").invoke(null));

        String serializable = "super Middle, implements java/io/Serializable,"
                + "field 1a serialVersionUID J { ConstantValue long:1 }";
        Loader parent = new Loader("parent", null).add("Root", "");
        Loader plain = new Loader("plain", parent).add("Middle", "super Root")
                .add("A", serializable);
        show("a superclass's constructor",
                () -> roundTrip(plain.loadClass("A").getConstructor().newInstance()));

        parent.add("Middle", "super Root, implements java/io/Serializable,"
                + "field 1a serialVersionUID J { ConstantValue long:1 }");
        Loader odd = new Loader("odd", parent).add("Root", "").add("A", serializable);
        show("its namesake's", () -> roundTrip(odd.loadClass("A").getConstructor().newInstance()));
    }

    /** Two names that differ in a class file, or in the VM, and that getName() spells alike. */
    static void lookAlikes() throws Exception {
        byte[] file = assemble("jdk/internal/misc/V\u00e9",
                "version 47, method 9 initLevel ()I, iconst_m1, ireturn");
        int letter = new String(file, StandardCharsets.ISO_8859_1).indexOf("\u00c3\u00a9");
        file[letter] = (byte) (0xc0 | 'M' >> 6);
        file[letter + 1] = (byte) (0x80 | 'M' & 0x3f);
        show("an overlong name's method",
                () -> new TwoFaced().define(file).getMethod("initLevel").invoke(null));

        Loader loader = new Loader("hiding", null).add("Host",
                "main, invokestatic ~invoke/MethodHandles.lookup:()L~invoke/MethodHandles$Lookup;,"
                + "areturn");
        Object lookup = loader.loadClass("Host").getMethod("m").invoke(null);
        Class<?> hidden = ((MethodHandles.Lookup) lookup).defineHiddenClass(assemble("Hidden",
                "super java/util/AbstractList, implements java/io/Serializable"), true)
                .lookupClass();
        loader.define(null, assemble(hidden.getName(), ""));
        show("a hidden class's constructor", () -> roundTrip(hidden.getConstructor().newInstance()));
    }

    /** Accessors are numbered, so one of these rounds has a class with its accessor's name. */
    static Object namesakeOfItsAccessor() throws Exception {
        String name = "jdk/internal/reflect/GeneratedSerializationConstructorAccessor12";
        for (int round = 0; round < 12; round++) {
            Class<?> own = new Loader("numbered", null).define(null, assemble(name,
                    "super java/util/AbstractList, implements java/io/Serializable"));
            if (roundTrip(own.getConstructor().newInstance()) != own) {
                return "it made another class";
            }
        }
        return "no round had that name";
    }

    public static void main(String[] args) throws Exception {
        Class<?> accessor = (Class<?>) AccessorLoader.class.getDeclaredMethod("accessor")
                .invoke(null);
        show("called by", () -> accessor.getClassLoader().getClass().getSimpleName());

        MethodHandles.Lookup beside = MethodHandles.privateLookupIn(accessor,
                MethodHandles.lookup());
        String name = "jdk/internal/reflect/Guest";
        show("ill-typed", () -> beside.defineClass(assemble(name + 1, "main, iconst_0, areturn")));
        show("an accessor too", () -> beside.defineClass(assemble(name + 2,
                "super jdk/internal/reflect/MethodAccessorImpl")));
        show("reaching in", () -> beside.defineClass(assemble(name + 3,
                "main, scall AccessorLoader.accessor, areturn")).getMethod("m").invoke(null));
        namesakes();
        lookAlikes();
        show("a namesake of its accessor", AccessorLoader::namesakeOfItsAccessor);
    }
}
