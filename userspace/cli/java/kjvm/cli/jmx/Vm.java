// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Calls the VM's MBean server. kjvm.internal.Jmx describes the requests and the replies. */
final class Vm {
    /**
     * Reading a set computes its elements' hash codes. If collections share their elements, a few
     * KiB can take for ever, outside the VM's limits. A thread cannot be stopped, so the whole
     * process ends.
     */
    private static final int READING_SECONDS = 30;

    private final ScheduledThreadPoolExecutor watchdog = new ScheduledThreadPoolExecutor(1);
    private final Relay relay;

    Vm(Relay relay) {
        this.relay = relay;
        watchdog.setRemoveOnCancelPolicy(true);
    }

    /** Returns the operation's result, or throws what it threw. */
    Object call(String operation, Object... arguments) throws Exception {
        ByteArrayOutputStream request = new ByteArrayOutputStream();

        try (ObjectOutputStream out = new ObjectOutputStream(request)) {
            out.writeObject(new Object[] { operation, arguments });
        }
        var in = new ObjectInputStream(new ByteArrayInputStream(relay.ask(request.toByteArray())));

        in.setObjectInputFilter(Filters.FOR_REPLIES);
        boolean threw = in.readBoolean();
        Object value = read(in);

        if (threw) {
            throw value instanceof Exception e ? e : new IOException((Throwable) value);
        }
        return value;
    }

    private Object read(ObjectInputStream in) throws IOException {
        Future<?> alarm = watchdog.schedule(() -> Bridge.fail("a value from the VM took over "
                + READING_SECONDS + " s to read"), READING_SECONDS, TimeUnit.SECONDS);

        try {
            return in.readObject();
        } catch (IOException | ClassNotFoundException | RuntimeException | VirtualMachineError e) {
            throw new IOException("the VM's result is not plain data: " + e);
        } finally {
            alarm.cancel(false);
        }
    }
}
