// SPDX-License-Identifier: GPL-2.0
// A hidden class has no name that finds it, may join a nest, and is checked like any other.
import static classfiles.Scenario.assemble;
import static classfiles.Scenario.show;
import static java.lang.invoke.MethodHandles.Lookup.ClassOption.NESTMATE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;

public class HiddenClasses {
    sealed interface Closed permits Open { }

    record Open() implements Closed { }

    private static Object secret() {
        return "secret";
    }

    public static Object caller() {
        return new Throwable().getStackTrace()[1].getMethodName();
    }

    static Class<?> define(String source, Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(assemble("H", source), false, options)
                .lookupClass();
    }

    static Object run(Class<?> type) throws Exception {
        return type.getMethod("m").invoke(null);
    }

    static String masked(String name) {
        return name.replaceAll("0x[0-9a-f]{16}", "0x#");
    }

    public static void main(String[] args) throws Exception {
        Class<?> first = define("main, ldc class:H, areturn");
        show("name", () -> masked(first.getName()));
        show("descriptor", () -> masked(first.descriptorString()));
        show("name of its array", () -> masked(first.arrayType().getName()));
        show("names differ", () -> !define("").getName().equals(first.getName()));
        show("by that name", () -> Class.forName(first.getName()));
        show("by its file's name", () -> Class.forName("H"));
        show("this_class is itself", () -> run(first) == first);
        show("another constant is not", () -> run(define("main, ldc twin:H, areturn")));
        show("own members", () -> run(define("says 2 f, main, make H, call H.f, areturn")));

        String spy = "main, scall HiddenClasses.secret, areturn";
        show("nestmate", () -> run(define(spy, NESTMATE)));
        show("its host", () -> define("", NESTMATE).getNestHost());
        show("no nestmate", () -> run(define(spy)));
        show("nor by its own claim",
                () -> run(define("class { NestHost class:HiddenClasses }, " + spy)));

        show("verified", () -> define("main, iconst_0, areturn"));
        show("not permitted", () -> define("implements HiddenClasses$Closed"));
        show("missing supertype", () -> define("super Gone"));
        show("left out of stack traces",
                () -> run(define("main, scall HiddenClasses.caller, areturn")).equals("m"));

        byte[] loud = assemble("H", "method 8 <clinit> ()V, print initialised, return");
        show("lazy", () -> MethodHandles.lookup().defineHiddenClass(loud, false) != null);
        show("eager", () -> MethodHandles.lookup().defineHiddenClass(loud, true) != null);
        show("class data", () -> MethodHandles.classData(MethodHandles.lookup()
                .defineHiddenClassWithClassData(assemble("H", ""), "data", true), "_",
                String.class));
    }
}
