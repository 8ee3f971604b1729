// SPDX-License-Identifier: GPL-2.0
// until: 21

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import sun.reflect.ReflectionFactory;

/**
 * A constructor for serialization is called from unverified code that finds its classes by name.
 * It must not run if a class loader gives one of those names another meaning.
 */
public class AccessorNames {
    public static class Box { }

    public static class Base {
        public Base() {
            System.out.println("Base() runs");
        }

        public Base(Box box) {
            System.out.println("Base(Box) runs");
        }
    }

    public static class Middle extends Base { }

    public static class Plain extends Middle { }

    /** The loader below gives this class the name of Base, which is also its superclass's. */
    public static class Twin extends Middle { }

    public static class Heir extends Twin { }

    /** Defines the classes that end in one of its names by itself, and shares the others. */
    static class Loader extends ClassLoader {
        final String names;

        Loader(String names) {
            this.names = names;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);

            if (known != null) {
                return known;
            }
            if (!name.matches("AccessorNames.(" + names + ")")) {
                return AccessorNames.class.getClassLoader().loadClass(name);
            }
            try (var in = AccessorNames.class.getResourceAsStream(name.replace("$Base", "$Twin") + ".class")) {
                byte[] bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                        .replace("$Twin", "$Base").getBytes(StandardCharsets.ISO_8859_1);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static void construct(String what, Class<?> type, Constructor<?> constructor, Object... arguments)
            throws ReflectiveOperationException {
        System.out.print(what + ": ");
        try {
            ReflectionFactory.getReflectionFactory().newConstructorForSerialization(type, constructor)
                    .newInstance(arguments);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass().getName());
        } catch (LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Constructor<?> withBox = Base.class.getConstructor(Box.class);
        Loader ownBoxes = new Loader("Plain|Box");

        construct("a shared parameter class", new Loader("Plain").loadClass("AccessorNames$Plain"),
                withBox, new Box());
        construct("a namesake of the parameter class", ownBoxes.loadClass("AccessorNames$Plain"),
                withBox, ownBoxes.loadClass("AccessorNames$Box").getConstructor().newInstance());
        construct("a shared superclass", new Loader("Plain").loadClass("AccessorNames$Plain"),
                Base.class.getConstructor());
        construct("a namesake among the superclasses",
                new Loader("Heir|Base").loadClass("AccessorNames$Heir"), Base.class.getConstructor());
    }
}
