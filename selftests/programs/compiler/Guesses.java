// SPDX-License-Identifier: GPL-2.0
// When something happens that compiled code was not made for, the program goes on as if it had been
// interpreted all along: with the same side effects, exceptions and stack traces.
// kjvm-flags: -Xbatch -XX:CompileThreshold=200
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

public class Guesses {
    static final int WARM = 2000;
    static final MutableCallSite SITE = new MutableCallSite(find("twice"));
    static final MethodHandle DYNAMIC = SITE.dynamicInvoker();
    static final VarHandle COUNT;
    static volatile boolean stop;
    int count;

    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(Guesses.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(Guesses.class, name,
                    MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int twice(int x) {
        return 2 * x;
    }

    static int negate(int x) {
        return -x;
    }

    static int throughHandles(Object holder, int x) throws Throwable {
        COUNT.getAndAdd(holder, x);
        return (int) DYNAMIC.invokeExact(x);
    }

    static void fill(int[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            values[i] = i + 1;
        }
    }

    static int sumOfFirst(int[] values, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) {
            if (values == null) {
                break;
            }
            sum += values[0]++;
        }
        return sum;
    }

    static int aliased(Guesses a, Guesses b, int[] x, int[] y) {
        a.count = 1;
        b.count = 2;
        x[0] = 3;
        y[0] = 4;
        return a.count * 10 + x[0];
    }

    static int apply(IntUnaryOperator operator, int x) {
        return operator.applyAsInt(x);
    }

    static int inner(Object value) {
        return ((Comparable<?>) value).hashCode() % 2;
    }

    static int outer(Object[] values, Object value) {
        values[0] = value;
        return inner(value) + (value instanceof CharSequence ? 1 : 0);
    }

    static int depth(int n) {
        return n == 0 ? Thread.currentThread().getStackTrace().length : depth(n - 1);
    }

    static int endless(int n) {
        return endless(n + 1) + 1;
    }

    static void trace(String label, Outcome.Value value) {
        try {
            System.out.println(label + ": " + value.get());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName() + " at "
                    + Arrays.stream(e.getStackTrace()).filter(at -> at.getClassName().equals("Guesses"))
                            .map(at -> at.getMethodName() + ":" + at.getLineNumber()).limit(2).toList());
        }
    }

    static void loops() {
        int[] values = new int[8];
        for (int i = 0; i < WARM; i++) {
            fill(values, 0, 8);
            sumOfFirst(values, 3);
        }
        Arrays.fill(values, 0);
        Outcome.attempt("past the end", () -> fill(values, 5, 10));
        Outcome.attempt("before the start", () -> fill(values, -1, 2));
        Outcome.attempt("no turn", () -> fill(null, 3, 3));
        System.out.println(Arrays.toString(values) + " " + sumOfFirst(null, 3));
    }

    static void calls() throws Throwable {
        IntUnaryOperator[] operators = {x -> x + 1, x -> x * 2, x -> x - 3, x -> x ^ 4, x -> -x};
        Guesses holder = new Guesses();
        long digest = 0;
        for (int i = 0; i < 5 * WARM; i++) {
            if (i == 3 * WARM) {
                SITE.setTarget(find("negate"));
            }
            digest = digest * 31 + apply(operators[i % (1 + i / WARM)], i) + throughHandles(holder, i);
            digest += outer(new Object[1], "text") + depth(i % 100) - depth(0);
            digest += aliased(new Guesses(), new Guesses(), new int[1], new int[1]);
        }
        int[] shared = new int[1];
        System.out.println(digest + " " + holder.count + " " + aliased(holder, holder, shared, shared));
        trace("wrong holder", () -> throughHandles("text", 1));
        trace("no operator", () -> apply(null, 1));
        trace("other class", () -> outer(new Object[1], 3));
        trace("not comparable", () -> outer(new Object[1], holder));
        trace("wrong element", () -> outer(new Integer[1], "text"));
        trace("null", () -> outer(new Integer[1], null));
        trace("overflow", () -> endless(0));
    }

    public static void main(String[] arguments) throws Throwable {
        loops();
        calls();
        Thread spinner = new Thread(() -> {
            while (!stop) {
                // Only the volatile field ends this loop.
            }
        });
        spinner.start();
        Thread.sleep(50);
        System.gc();
        stop = true;
        spinner.join();
    }
}
