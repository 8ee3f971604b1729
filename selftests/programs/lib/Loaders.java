// SPDX-License-Identifier: GPL-2.0
// Checks that user class loaders and hidden classes give separate types and statics, and walks the stack.
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.function.IntSupplier;

public class Loaders {
    public static class Ticket implements IntSupplier {
        static int issued;
        public int getAsInt() { return ++issued; }
    }

    static class Isolated extends ClassLoader {
        Isolated(String name) { super(name, null); }
        Class<?> define(String name, byte[] code) { return defineClass(name, code, 0, code.length); }
    }

    static IntSupplier create(Class<?> type) throws Exception { return (IntSupplier) type.getConstructor().newInstance(); }

    static void refused(String label, java.util.concurrent.Callable<Object> action) {
        try {
            action.call();
            System.out.println(label + ": accepted");
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static void walk(int depth) {
        if (depth > 0) {
            walk(depth - 1);
            return;
        }
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        walker.forEach(f -> System.out.println("frame: " + f.getMethodName() + f.getDescriptor() + " line " + f.getLineNumber()));
        System.out.println("caller: " + walker.getCallerClass().getName());
    }

    public static void main(String[] args) throws Exception {
        String name = "Loaders$Ticket";
        byte[] code;
        try (InputStream in = Loaders.class.getResourceAsStream(name + ".class")) {
            code = in.readAllBytes();
        }
        Isolated red = new Isolated("red"), blue = new Isolated("blue");
        Class<?> first = red.define(name, code), second = blue.define(null, code);
        System.out.println("names: " + first.getName() + " " + second.getName() + " same " + (first == second));
        System.out.println("loaders: " + first.getClassLoader().getName() + " " + second.getClassLoader().getName()
                + " " + String.class.getClassLoader());
        IntSupplier a = create(first), b = create(second);
        System.out.println("statics: " + a.getAsInt() + " " + a.getAsInt() + " " + b.getAsInt() + " " + Ticket.issued);
        System.out.println("instances: " + (a instanceof Ticket) + " " + first.isInstance(a) + " " + first.isInstance(b));
        System.out.println("lookup by name: " + (Class.forName(name, false, blue) == second));
        System.out.println("array loader: " + Class.forName("[[L" + name + ";", false, red).getClassLoader().getName());
        refused("cast across loaders", () -> (Ticket) a);
        refused("defined twice", () -> red.define(name, code));
        refused("wrong name", () -> red.define("Other", code));
        refused("truncated", () -> new Isolated("short").define(name, Arrays.copyOf(code, code.length / 2)));
        refused("not visible", () -> red.loadClass("Loaders"));
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(code, true).lookupClass();
        System.out.println("hidden: " + hidden.isHidden() + " " + hidden.getName().startsWith(name + "/") + " " + hidden.getCanonicalName());
        System.out.println("hidden statics: " + create(hidden).getAsInt() + " " + Ticket.issued);
        refused("hidden by name", () -> Class.forName(hidden.getName()));
        walk(2);
    }
}
