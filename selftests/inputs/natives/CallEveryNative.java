// SPDX-License-Identifier: GPL-2.0

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;

/**
 * Usage: CallEveryNative LIST CALLS [SEED]
 *
 * <p>Calls each method of the list directly, past the checks of its Java callers, with up to CALLS
 * combinations of {@link Samples}. A call may throw anything. It must not harm the VM, change the
 * object behind an array, or return as if it had used a range that is outside an array.
 */
public final class CallEveryNative {
    /** These believe what they are told, so the library has to be right. */
    private static final Set<String> TRUSTING = Set.of(
            // Ends the VM when the count reaches 0. Its callers are in timers.sh.
            "kjvm/internal/Runner.addKeepers",
            // Has its caller stopped when the time is up. It is tested there too.
            "kjvm/internal/Runner.beginCall");

    /** These may wait for ever. Each is called on a thread that is left to the VM's end. */
    private static final Set<String> WAITING = Set.of(
            "java/lang/ref/Reference.waitForReferencePendingList", "kjvm/Handover.awaitTask",
            "kjvm/net/Carrier.awaitNeed", "kjvm/net/Carrier.next", "kjvm/trace/Tracer.awaitEvents",
            "kjvm/dev/Server.next", "kjvm/internal/StallReporter.awaitStall",
            "java/lang/VirtualThread.takeVirtualThreadListToUnblock",
            "com/sun/management/internal/KernelCollector.awaitRecord");

    /** It is called last. */
    private static final String HALT = "java/lang/Shutdown.halt0";

    private static final int PLAUSIBLE = 3;
    private static final int ARRAY_BASE = 16;
    private static final List<String> faults = new ArrayList<>();
    private static Random random;
    private static int returned;
    private static int thrown;

    private final Method method;
    private final boolean isUnsafeAccess;
    private final List<List<Callable<?>>> choices = new ArrayList<>();

    private CallEveryNative(String owner, String name, String descriptor) throws Exception {
        Class<?> type = Class.forName(owner.replace('/', '.'));
        MethodType signature =
                MethodType.fromMethodDescriptorString(descriptor, ClassLoader.getSystemClassLoader());
        method = Samples.open(type.getDeclaredMethod(name, signature.parameterArray()));
        isUnsafeAccess = owner.endsWith("/Unsafe") && descriptor.startsWith("(Ljava/lang/Object;J")
                && !name.contains("Memory");
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        Samples.renewHandles();
        Samples.setOwner(type);
        choices.add(isStatic ? List.of(() -> "") : Samples.of(type));
        for (Class<?> parameter : signature.parameterList()) {
            choices.add(Samples.of(parameter));
        }
    }

    private long combinations() {
        return choices.stream().mapToLong(List::size).reduce(1, (a, b) -> Math.min(a * b, 1L << 40));
    }

    /** Combination number n, or a random one if n is negative. The receiver comes first. */
    private Object[] pick(long n) throws Exception {
        Object[] values = new Object[choices.size()];
        for (int i = 0; i < values.length; i++) {
            int size = choices.get(i).size();
            boolean plausible = random.nextInt(values.length) > 1;
            int index = n >= 0 ? (int) (n % size)
                    : random.nextInt(plausible ? Math.min(size, PLAUSIBLE) : size);
            values[i] = choices.get(i).get(index).call();
            n = n >= 0 ? n / size : n;
        }
        return values;
    }

    private static int elementSize(Class<?> component) {
        return component == byte.class ? 1 : component == long.class ? 8 : 4;
    }

    /** Knows (byte[], int offset, int length), and Unsafe's (Object, long offset). */
    private boolean isOutsideArray(Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();
        if (isUnsafeAccess && arguments[1] instanceof Long offset && arguments[0] != null
                && arguments[0].getClass().isArray()) {
            long size = (long) Array.getLength(arguments[0])
                    * elementSize(arguments[0].getClass().getComponentType());
            return offset < ARRAY_BASE || offset >= ARRAY_BASE + (size + 7 & -8);
        }
        for (int i = 0; Modifier.isNative(method.getModifiers()) && i + 2 < types.length; i++) {
            if (types[i] == byte[].class && arguments[i] instanceof byte[] array
                    && arguments[i + 1] instanceof Integer offset
                    && arguments[i + 2] instanceof Integer length
                    && (offset < 0 || length < 0 || (long) offset + length > array.length)) {
                return true;
            }
        }
        return false;
    }

    private void fault(String what, Object[] arguments) {
        faults.add(method + " " + what + ": " + Arrays.stream(arguments).map(value ->
                value == null || value instanceof Number ? value : value.getClass()).toList());
    }

    /** With the receiver locked and an interrupt pending, waits get to their end at once. */
    private void call(Object receiver, Object[] arguments) throws IllegalAccessException {
        Thread.currentThread().interrupt();
        try {
            synchronized (receiver) {
                method.invoke(receiver, arguments);
            }
            returned++;
            if (isOutsideArray(arguments)) {
                fault("accepts a range outside its array", arguments);
            }
        } catch (InvocationTargetException e) {
            thrown++;
            if (e.getCause() instanceof UnsatisfiedLinkError
                    && e.getCause().getMessage().startsWith("'")) {
                fault("is missing", arguments);
            }
        }
        Thread.interrupted();
    }

    private void callAside(Object receiver, Object[] arguments) {
        Thread thread = new Thread(() -> {
            try {
                method.invoke(receiver, arguments);
            } catch (ReflectiveOperationException refused) {
                // That is as good as waiting.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void callMany(int most, boolean waits) throws Exception {
        long all = combinations();
        int calls = 0;
        for (int i = 0; i < Math.min(all, most) || calls == 0 && i < 100; i++) {
            Object[] values = pick(all <= most ? i % all : -1);
            Object[] arguments = Arrays.copyOfRange(values, 1, values.length);
            if (values[0] != null && waits) {
                callAside(values[0], arguments);
            } else if (values[0] != null) {
                call(values[0], arguments);
            }
            calls += values[0] == null ? 0 : 1;
            if (!Samples.fencesAreIntact()) {
                fault("writes past an array", arguments);
            }
        }
        if (calls == 0) {
            faults.add(method + " has no receiver among the samples");
        }
    }

    /** The natives will write to every descriptor. A closed standard stream takes it quietly. */
    private static void closeStandardStreams() throws Exception {
        new FileInputStream(FileDescriptor.in).close();
        new FileOutputStream(FileDescriptor.out).close();
        new FileOutputStream(FileDescriptor.err).close();
    }

    public static void main(String[] arguments) throws Exception {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        int most = Integer.parseInt(arguments[1]);
        int methods = 0;
        random = new Random(arguments.length > 2 ? Long.parseLong(arguments[2]) : 1);
        Samples.file = arguments[0];
        closeStandardStreams();
        for (String line : lines) {
            String[] words = line.split(" ");
            String name = words[1] + "." + words[2];
            if (name.equals(HALT) || TRUSTING.contains(name)) {
                continue;
            }
            try {
                boolean waits = WAITING.contains(name);
                new CallEveryNative(words[1], words[2], words[3]).callMany(waits ? 4 : most, waits);
                methods++;
            } catch (Exception | LinkageError e) {
                // The class of an absent feature may refuse to be initialised, and so bar the way.
                if (!String.valueOf(e.getCause()).contains("UnsupportedOperationException")) {
                    faults.add(name + " cannot be called: " + e + ", from " + e.getCause());
                }
            }
        }
        System.gc();
        PrintStream out = new PrintStream(new FileOutputStream("/dev/stdout"));
        faults.forEach(out::println);
        out.println(methods + " methods, " + returned + " calls returned, " + thrown + " threw, "
                + faults.size() + " faults");
        Runtime.getRuntime().halt(faults.isEmpty() ? 0 : 1);
    }
}
