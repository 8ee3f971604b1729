// SPDX-License-Identifier: GPL-2.0
// Checks what triggers class and interface initialisation, its order, and what follows a failed initialiser.
public class InitOrder {
    static int note(String what, int value) {
        System.out.println("  init " + what);
        return value;
    }

    interface Plain { int P = note("Plain", 1); }
    interface WithDefault { int D = note("WithDefault", 2); default void run() {} }
    interface Derived extends WithDefault { int E = note("Derived", 3); }

    static class Base {
        static int inherited = note("Base", 4);
        int field = note("Base field", 5);
        Base() { System.out.println("  Base() sees " + peek()); }
        int peek() { return field; }
    }

    static class Child extends Base implements Plain, Derived {
        static final String CONSTANT = "folded";
        static { note("Child", 0); }
        int own = note("Child field", 6);
        Child() { System.out.println("  Child() sees " + peek()); }
        int peek() { return own; }
    }

    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    static class Broken {
        static int value = 1 / note("Broken", 0);
    }

    static class BrokenChild extends Broken {
        static { note("BrokenChild", 0); }
    }

    static void step(String label, java.util.function.Supplier<Object> action) {
        System.out.println(label);
        try {
            System.out.println("  result " + action.get());
        } catch (ExceptionInInitializerError e) {
            System.out.println("  " + e.getClass().getName() + " from " + e.getCause().getClass().getName());
        } catch (LinkageError e) {
            System.out.println("  " + e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        Object text = "text";
        step("constant", () -> Child.CONSTANT);
        step("array", () -> new Child[2][2].length);
        step("class literal", () -> Child.class.getName());
        step("instanceof", () -> text instanceof Child);
        step("inherited static", () -> Child.inherited);
        step("first instance", () -> new Child().own);
        step("second instance", () -> new Child().field);
        step("interface field through class", () -> Child.P);
        step("subinterface field", () -> Derived.E);
        step("cycle", () -> Ping.value + " " + Pong.value);
        step("failing", () -> Broken.value);
        step("failing again", () -> Broken.value = 3);
        step("subclass of failed", BrokenChild::new);
        step("array of failed", () -> new Broken[3].length);
    }
}
