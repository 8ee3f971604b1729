// SPDX-License-Identifier: GPL-2.0
// A catch clause finds its class whatever happened when it was first tried.
import classfiles.Scenario;
import java.lang.invoke.MethodHandles;

public class Handlers {
    static class Signal extends RuntimeException { }

    static final RuntimeException SIGNAL = new Signal();

    /** The clause is first tried where the stack has no room for a class loader. */
    static final String DEEP = """
        version 49, static (L~Throwable;)V,
        a: aload_0, invokestatic Deep.m:(L~Throwable;)V, b: return,
        full: pop, c: aload_0, athrow, caught: pop, return,
        catch a b full ~StackOverflowError, catch c caught caught Handlers$Signal""";

    static final String HIDDEN = """
        super ~RuntimeException, main, a: make Hidden, athrow,
        h: frame / Hidden, pop, ldc string:caught, areturn, catch a h h Hidden""";

    public static void main(String[] args) {
        Scenario.show("after a full stack", () ->
            new Scenario.Loader("deep", Handlers.class.getClassLoader()).add("Deep", DEEP)
                .loadClass("Deep").getMethod("m", Throwable.class).invoke(null, SIGNAL));
        Scenario.show("a hidden class catches itself", () ->
            MethodHandles.lookup().defineHiddenClass(Scenario.assemble("Hidden", HIDDEN), true)
                .lookupClass().getMethod("m").invoke(null));
    }
}
