// SPDX-License-Identifier: GPL-2.0

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** Makes many classes hot in one caller, and drops each. Their numbers are used again. */
public class Unloader {
    public static final class Guest implements IntUnaryOperator {
        static int addend;

        @Override
        public int applyAsInt(int x) {
            return x < 0 ? addend = -x : x + addend;
        }
    }

    static long sum(IntUnaryOperator operator) {
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += operator.applyAsInt(i);
        }
        return sum;
    }

    static WeakReference<Class<?>> visit(byte[] bytes, int round) throws Exception {
        Class<?> guest = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        IntUnaryOperator operator = (IntUnaryOperator) guest.getConstructor().newInstance();
        operator.applyAsInt(-round);
        for (int i = 0; i < 20; i++) {
            if (sum(operator) != 499_500 + 1000L * round) {
                throw new AssertionError("round " + round + " ran another class's code");
            }
        }
        return new WeakReference<>(guest);
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes;
        try (InputStream in = Unloader.class.getResourceAsStream("Unloader$Guest.class")) {
            bytes = in.readAllBytes();
        }
        for (int round = 1; round <= 40; round++) {
            WeakReference<Class<?>> guest = visit(bytes, round);
            System.gc();
            if (guest.get() != null) {
                throw new AssertionError("compiled code keeps the class of round " + round);
            }
        }
        System.out.println("done");
    }
}
