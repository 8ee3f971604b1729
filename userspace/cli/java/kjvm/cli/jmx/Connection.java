// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.rmi.MarshalledObject;
import java.rmi.Remote;
import java.rmi.server.Unreferenced;
import java.util.Arrays;
import java.util.UUID;
import javax.management.ObjectName;
import javax.management.remote.rmi.RMIConnection;

/**
 * One client's {@link RMIConnection}. Most of its methods are those of MBeanServerConnection, with
 * some arguments marshalled and with a Subject at the end, so one handler passes them all on.
 */
final class Connection implements InvocationHandler {
    private final String id = "rmi://" + OwnersSocket.ADDRESS + "  " + UUID.randomUUID();
    private final Bridge bridge;
    private final Vm vm;
    private final String defaultDomain;
    private final Listeners listeners;

    private Connection(Bridge bridge, Vm vm, String defaultDomain) {
        this.bridge = bridge;
        this.vm = vm;
        this.defaultDomain = defaultDomain;
        listeners = new Listeners(vm, id);
    }

    static Remote create(Bridge bridge, Vm vm, String defaultDomain) {
        return (Remote) Proxy.newProxyInstance(Connection.class.getClassLoader(),
                new Class<?>[] { RMIConnection.class, Unreferenced.class },
                new Connection(bridge, vm, defaultDomain));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) throws Exception {
        try {
            return perform(proxy, method, args);
        } catch (Relay.Unanswered e) {
            // A client has only the JDK's classes.
            throw new IOException(e.getMessage());
        }
    }

    private Object perform(Object proxy, Method method, Object[] args) throws Exception {
        return switch (method.getName()) {
            case "equals" -> proxy == args[0];
            case "hashCode" -> id.hashCode();
            case "toString", "getConnectionId" -> id;
            // After any IOException, a client asks this to learn whether its connection is alive.
            // The answer must not depend on the VM, or pausing the VM would disconnect the client.
            case "getDefaultDomain" -> defaultDomain;
            case "close", "unreferenced" -> close((Remote) proxy);
            case "addNotificationListeners" ->
                listeners.add((ObjectName[]) args[0], unmarshal((Object[]) args[1]));
            case "removeNotificationListeners" -> listeners.remove((Integer[]) args[1]);
            case "fetchNotifications" ->
                listeners.fetch((Long) args[0], (Integer) args[1], (Long) args[2]);
            default -> vm.call(method.getName(), unmarshal(Arrays.copyOf(args, args.length - 1)));
        };
    }

    private Void close(Remote proxy) throws IOException {
        bridge.unexport(proxy);
        listeners.close();
        return null;
    }

    private static Object[] unmarshal(Object[] arguments) throws IOException {
        Object[] plain = Arrays.copyOf(arguments, arguments.length, Object[].class);

        for (int i = 0; i < plain.length; i++) {
            try {
                if (plain[i] instanceof MarshalledObject<?> marshalled) {
                    plain[i] = marshalled.get();
                }
            } catch (IOException | ClassNotFoundException e) {
                throw new IOException("kjvm jmx takes only the JDK's plain data as arguments", e);
            }
        }
        return plain;
    }
}
