// SPDX-License-Identifier: GPL-2.0
// A catch clause finds its class, also where no loader knows it by name.
import classfiles.Scenario;
import java.lang.invoke.MethodHandles;

public class Handlers {
    static final String HIDDEN = "super ~RuntimeException, main, a:, make Hidden, athrow, h:,"
            + "frame / ~Throwable, pop, ldc string:caught, areturn, catch a h h Hidden";

    public static void main(String[] args) throws Exception {
        Class<?> hidden = MethodHandles.lookup()
                .defineHiddenClass(Scenario.assemble("Hidden", HIDDEN), true).lookupClass();
        System.out.println("a hidden class catches itself: " + hidden.getMethod("m").invoke(null));
    }
}
