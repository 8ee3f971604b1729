// SPDX-License-Identifier: GPL-2.0

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

/** Prints the microseconds that a fresh VM takes over its first use of the feature named. */
public final class FirstUse {
    private static boolean lambda(int base) {
        IntSupplier next = () -> base + 1;
        return next.getAsInt() == 42;
    }

    private static boolean format() {
        return String.format("%d %.2f", 42, 0.5).equals("42 0.50");
    }

    private static boolean handle() throws Throwable {
        return (int) MethodHandles.lookup().findStatic(Math.class, "max",
                MethodType.methodType(int.class, int.class, int.class)).invokeExact(42, 7) == 42;
    }

    public static void main(String[] arguments) throws Throwable {
        long start = System.nanoTime();
        boolean right = switch (arguments[0]) {
            case "lambda" -> lambda(41);
            case "String.format" -> format();
            case "method handle" -> handle();
            default -> throw new IllegalArgumentException(arguments[0]);
        };
        long end = System.nanoTime();
        if (!right) {
            throw new AssertionError("the result is wrong");
        }
        System.out.println((end - start) / 1000);
    }
}
