// SPDX-License-Identifier: GPL-2.0
// Checks method handle lookup, exact and adapted invocation, basic combinators, and VarHandles on fields.
import java.lang.invoke.*;
import java.util.List;
import static java.lang.invoke.MethodType.methodType;

public class Handles {
    static class Counter {
        static String label = "start";
        volatile long value;
        Counter(long value) { this.value = value; }
        long plus(int n) { return value + n; }
    }

    static class Doubler extends Counter {
        Doubler() { super(100); }
        long plus(int n) { return 2 * super.plus(n); }
    }

    interface Action { Object run() throws Throwable; }

    static String join(String a, long b) { return a + "/" + b; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable t) {
            System.out.println(label + ": " + t.getClass().getName());
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle join = lookup.findStatic(Handles.class, "join", methodType(String.class, String.class, long.class));
        MethodHandle plus = lookup.findVirtual(Counter.class, "plus", methodType(long.class, int.class));
        Counter counter = (Counter) lookup.findConstructor(Counter.class, methodType(void.class, long.class)).invokeExact(7L);
        show("type", join::type);
        show("exact", () -> (String) join.invokeExact("a", 1L << 40));
        show("inexact", () -> (String) join.invokeExact("a", 1));
        show("adapted", () -> join.invoke("b", Integer.valueOf(2)));
        show("bad cast", () -> join.invoke((Object) 1, 2));
        show("virtual", () -> (long) plus.invokeExact(counter, 1) + " " + (long) plus.invokeExact((Counter) new Doubler(), 1));
        show("null receiver", () -> (long) plus.invokeExact((Counter) null, 1));
        show("interface", () -> lookup.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        show("getter", () -> (long) lookup.findGetter(Counter.class, "value", long.class).invokeExact(counter));
        show("inserted", () -> (String) MethodHandles.insertArguments(join, 1, 9L).invokeExact("c"));
        show("filtered", () -> (String) MethodHandles.filterArguments(join, 1, plus.bindTo(counter)).invokeExact("d", 3));
        show("permuted", () -> (String) MethodHandles.permuteArguments(join,
                methodType(String.class, long.class, String.class), 1, 0).invokeExact(4L, "e"));
        show("missing", () -> lookup.findStatic(Handles.class, "join", methodType(void.class)));
        show("no access", () -> MethodHandles.publicLookup().findStatic(Handles.class, "join", join.type()));
        VarHandle value = lookup.findVarHandle(Counter.class, "value", long.class);
        show("compareAndSet", () -> value.compareAndSet(counter, 7L, 8L) + " " + value.compareAndSet(counter, 7L, 9L));
        show("getAndAdd", () -> (long) value.getAndAdd(counter, 1L << 33) + " " + (long) value.getAcquire(counter));
        VarHandle label = lookup.findStaticVarHandle(Counter.class, "label", String.class);
        show("static exchange", () -> (String) label.getAndSet("end") + " " + Counter.label);
        show("unsupported mode", () -> (String) label.getAndAdd("more"));
    }
}
