// SPDX-License-Identifier: GPL-2.0
// Checks that a class loader stays while its classes are in use and is collected with their statics afterwards.
// flags: -Xmx32m
import java.io.*;
import java.lang.ref.*;
import java.util.*;
import java.util.function.IntSupplier;

public class Unloading {
    public static class Plugin implements IntSupplier {
        static final int[] STATE = new int[100_000];
        @Override public int getAsInt() { return ++STATE[99_999]; }
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }
        Class<?> define(byte[] code) { return defineClass("Unloading$Plugin", code, 0, code.length); }
    }

    static IntSupplier load(byte[] code) throws Exception {
        return (IntSupplier) new Loader().define(code).getConstructor().newInstance();
    }

    static boolean collected(List<? extends Reference<?>> references) throws InterruptedException {
        for (int i = 0; i < 600; i++) {
            System.gc();
            if (references.stream().allMatch(r -> r.refersTo(null))) return true;
            Thread.sleep(Math.min(1 + i, 200));
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        byte[] code;
        try (InputStream in = Unloading.class.getResourceAsStream("Unloading$Plugin.class")) {
            code = in.readAllBytes();
        }
        IntSupplier kept = load(code);
        WeakReference<ClassLoader> keptLoader = new WeakReference<>(kept.getClass().getClassLoader());
        List<WeakReference<ClassLoader>> dropped = new ArrayList<>();
        int sum = 0;
        for (int i = 0; i < 250; i++) { // the statics together are three times the heap
            IntSupplier plugin = load(code);
            dropped.add(new WeakReference<>(plugin.getClass().getClassLoader()));
            sum += plugin.getAsInt() + plugin.getAsInt();
            kept.getAsInt();
            plugin = null;
        }
        System.out.println("loaders: " + dropped.size() + ", sum of fresh statics: " + sum);
        System.out.println("dropped loaders collected: " + collected(dropped));
        System.out.println("loader kept by an instance: " + (keptLoader.get() != null) + ", state " + kept.getAsInt());
        kept = null;
        System.out.println("collected once the instance is gone: " + collected(List.of(keptLoader)));
        System.out.println("a new copy starts at: " + load(code).getAsInt());
    }
}
