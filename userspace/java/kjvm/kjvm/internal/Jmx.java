// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Set;
import javax.management.MBeanServer;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import kjvm.OneAtATime;

/**
 * The VM's side of {@code kjvm jmx}. The other side is the package kjvm.cli.jmx.
 *
 * <p>A request is a serialized array: the name of a method of {@link MBeanServerConnection}, or of
 * one of {@link JmxSession}'s operations, and then an array of the arguments. A reply is a boolean
 * that says whether the method threw, and then its exception or its result.
 */
final class Jmx {
    /** The platform's beans and the caches of serialization keep about half of this. */
    private static final int ROOM_MIB = 2;
    private static final int LARGEST_REPLY_MIB = 16;

    private static final Set<String> PLATFORM_DOMAINS = Set.of("JMImplementation",
            "com.sun.management", "java.lang", "java.nio", "java.util.logging");

    private static MBeanServer server;
    private static Method[] methods;

    static {
        Jmx.class.getModule().addReads(ModuleLayer.boot().findModule("java.management").get());
    }

    /** Fails early, so that a huge value does not fill the program's heap with its copy. */
    private static final class Reply extends OutputStream {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);

        @Override
        public void write(int value) throws IOException {
            write(new byte[] { (byte) value }, 0, 1);
        }

        @Override
        public void write(byte[] more, int from, int count) throws IOException {
            if (count > (LARGEST_REPLY_MIB << 20) - bytes.size()) {
                throw new IOException("it has more than " + LARGEST_REPLY_MIB + " MiB");
            }
            bytes.write(more, from, count);
        }
    }

    private Jmx() {
    }

    static byte[] answer(byte[] bytes) throws Exception {
        start();
        Object[] request = (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes))
                .readObject();
        Object result;

        try {
            result = perform((String) request[0], (Object[]) request[1]);
        } catch (InvocationTargetException e) {
            return encode(true, e.getCause());
        } catch (Exception e) {
            return encode(true, e);
        }
        return encode(false, result);
    }

    /**
     * A class whose initialisation runs out of memory can never be used again, by the program
     * either. So do not begin unless there is room.
     */
    private static synchronized void start() throws Questions.Refusal {
        if (server != null) {
            return;
        }
        if (!hasRoom()) {
            System.gc();
        }
        if (!hasRoom()) {
            throw new Questions.Refusal(Questions.TOO_LARGE, "JMX needs " + ROOM_MIB
                    + " MiB of free heap; start the VM with a larger -Xmx");
        }
        methods = MBeanServerConnection.class.getMethods();
        server = ManagementFactory.getPlatformMBeanServer();
    }

    private static boolean hasRoom() {
        Runtime runtime = Runtime.getRuntime();

        return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() >= ROOM_MIB << 20;
    }

    private static Object perform(String name, Object[] arguments) throws Exception {
        for (Method method : methods) {
            if (method.getName().equals(name) && accepts(method, arguments)) {
                return invoke(method, arguments);
            }
        }
        return JmxSession.perform(server, name, arguments);
    }

    /** The program's own beans are callbacks like any other. The platform's need no turn. */
    private static Object invoke(Method method, Object[] arguments) throws Exception {
        if (!Turns.enabled || arguments.length == 0 || !(arguments[0] instanceof ObjectName bean)
                || PLATFORM_DOMAINS.contains(bean.getDomain())) {
            return method.invoke(server, arguments);
        }
        synchronized (OneAtATime.lock()) {
            return method.invoke(server, arguments);
        }
    }

    private static boolean accepts(Method method, Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();

        for (int i = 0; i < types.length && i < arguments.length; i++) {
            if (arguments[i] != null && !types[i].isInstance(arguments[i])) {
                return false;
            }
        }
        return types.length == arguments.length;
    }

    private static byte[] encode(boolean threw, Object value) throws IOException {
        try {
            return serialize(threw, value);
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            return serialize(true, new IOException("the VM cannot send the result: "
                    + (e instanceof IOException ? e.getMessage() : e.toString())));
        }
    }

    private static byte[] serialize(boolean threw, Object value) throws IOException {
        Reply reply = new Reply();
        ObjectOutputStream out = new JmxValues(reply);

        out.writeBoolean(threw);
        out.writeObject(value);
        out.flush();
        return reply.bytes.toByteArray();
    }
}
