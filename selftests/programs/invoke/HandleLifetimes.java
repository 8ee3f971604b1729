// SPDX-License-Identifier: GPL-2.0
// A method handle keeps its target's class loaded, and no longer than it lives itself.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.ref.WeakReference;

public class HandleLifetimes extends Outcome {
    public static class Template {
        static int calls;
        public static int next() { return ++calls; }
    }

    static WeakReference<Class<?>> weak;
    static MethodHandle handle;

    static void define() throws Throwable {
        byte[] file = HandleLifetimes.class.getResourceAsStream("HandleLifetimes$Template.class")
                .readAllBytes();
        MethodHandles.Lookup hidden = MethodHandles.lookup().defineHiddenClass(file, true);
        weak = new WeakReference<>(hidden.lookupClass());
        handle = hidden.findStatic(hidden.lookupClass(), "next", methodType(int.class));
    }

    public static void main(String[] args) throws Throwable {
        define();
        for (int i = 0; i < 3; i++) {
            System.gc();
            show("call", () -> (int) handle.invokeExact());
        }
        show("loaded", () -> weak.get() != null);
        handle = null;
        System.gc();
        show("unloaded", () -> weak.get() == null);
    }
}
