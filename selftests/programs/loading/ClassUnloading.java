// SPDX-License-Identifier: GPL-2.0
// A class goes when nothing can reach it, and no sooner; its constraints go with it.
import static classfiles.Scenario.assemble;
import static classfiles.Scenario.show;

import classfiles.Scenario.Loader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;

public class ClassUnloading {
    interface Keeper {
        Object keep(Class<?> type) throws Exception;
    }

    static Object kept;

    static boolean survives(WeakReference<?> reference) {
        System.gc();
        System.gc();
        return reference.get() != null;
    }

    static WeakReference<Class<?>> hold(Class<?> type, Keeper keeper) throws Exception {
        kept = keeper.keep(type);
        return new WeakReference<>(type);
    }

    static WeakReference<Class<?>> ordinary(Keeper keeper) throws Exception {
        return hold(new Loader("own", null).add("A", "").loadClass("A"), keeper);
    }

    static WeakReference<Class<?>> hidden(Keeper keeper, ClassOption... options) throws Exception {
        return hold(MethodHandles.lookup().defineHiddenClass(assemble("H", ""), true, options)
                .lookupClass(), keeper);
    }

    static void check(String title, WeakReference<?> reference) {
        boolean held = survives(reference);
        kept = null;
        System.out.println(title + ": " + held + ", and then " + survives(reference));
    }

    /** A loader that has been asked for the class, and has no other tie to it. */
    static Object initiator(Class<?> type) throws ClassNotFoundException {
        WeakReference<Class<?>> weak = new WeakReference<>(type);
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                return weak.get();
            }
        };
        Class.forName("A", false, loader);
        return loader;
    }

    static WeakReference<Object> inStatic() throws Exception {
        Class<?> type = new Loader("own", null).add("A", "field 9 x L~Object;").loadClass("A");
        Object value = new Object();
        type.getField("x").set(null, value);
        kept = type.getClassLoader();
        return new WeakReference<>(value);
    }

    /** Binds the parent, which never loads a T, to a new child's. */
    static Object bind(Loader parent) throws Exception {
        return new Loader("child", parent).add("T", "")
                .add("Main", "main, make T, invokestatic A.f:(LT;)V, ldc string:bound, areturn")
                .loadClass("Main").getMethod("m").invoke(null);
    }

    public static void main(String[] args) throws Exception {
        check("nothing", ordinary(type -> null));
        check("its loader", ordinary(Class::getClassLoader));
        check("its module", ordinary(Class::getModule));
        check("an instance", ordinary(type -> type.getConstructor().newInstance()));
        check("an empty array", ordinary(type -> Array.newInstance(type, 0, 0)));
        check("a subclass", ordinary(type ->
                new Loader("sub", type.getClassLoader()).add("B", "super A").loadClass("B")));
        check("an initiating loader", ordinary(ClassUnloading::initiator));
        check("a static's value", inStatic());

        check("hidden: nothing", hidden(type -> null));
        check("hidden: its loader", hidden(Class::getClassLoader));
        check("hidden: an instance", hidden(type -> type.getConstructor().newInstance()));
        check("hidden: its array class", hidden(Class::arrayType));
        check("hidden and strong", hidden(type -> null, ClassOption.STRONG));

        Loader parent = new Loader("parent", null).add("A", "method 9 f (LT;)V, return");
        show("one child", () -> bind(parent));
        System.gc();
        show("the next, once that has gone", () -> bind(parent));
    }
}
