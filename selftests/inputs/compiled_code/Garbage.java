// SPDX-License-Identifier: GPL-2.0

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Prints the kinds of short-lived object that still cause collections once their code is hot. */
public class Garbage {
    record Point(int x, int y) {}

    static final List<Integer> NUMBERS = new ArrayList<>(List.of(1, 2, 3));
    static int sink;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static void run(IntUnaryOperator work, int count) {
        for (int i = 0; i < count; i++) {
            sink += work.applyAsInt(i);
        }
    }

    static void check(String kind, IntUnaryOperator work) {
        run(work, 50_000);
        System.gc();
        long before = collections();
        run(work, 300_000);
        if (collections() > before) {
            System.out.println(kind);
        }
    }

    public static void main(String[] arguments) {
        check("records", i -> new Point(i, i + 1).y());
        check("boxes", i -> {
            Integer box = i;
            Long wide = (long) i;
            return box + wide.intValue();
        });
        check("iterators", i -> {
            int sum = i;
            for (int number : NUMBERS) {
                sum += number;
            }
            return sum;
        });
        check("lambdas", i -> Optional.of(new Point(i, i)).map(point -> point.x() + i).get());
        check("side paths", i -> {
            Point point = new Point(i, i);
            if (i % 1000 == 0) {
                sink += System.identityHashCode(NUMBERS) + (int) System.nanoTime();
            }
            return point.x();
        });
        check("locks", i -> {
            synchronized (new Object()) {
                return i;
            }
        });
    }
}
