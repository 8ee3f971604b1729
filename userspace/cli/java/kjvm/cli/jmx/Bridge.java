// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.IOException;
import java.rmi.NoSuchObjectException;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.remote.rmi.RMIConnection;
import javax.management.remote.rmi.RMIServer;

/**
 * The part of {@code kjvm jmx} that runs on a stock JDK. It speaks the JDK's RMI connector to JMX
 * clients, and passes their calls on to the VM. Its arguments are the port, or 0 for any, and the
 * user ID of the VM's owner.
 */
public final class Bridge implements RMIServer {
    private final Vm vm;
    private final String defaultDomain;
    private final int port;
    private final RMIServerSocketFactory sockets;

    /** RMI itself refers to exported objects only weakly. */
    private final Set<Remote> exported = ConcurrentHashMap.newKeySet();

    private Bridge(Vm vm, int wantedPort, long owner) throws Exception {
        OwnersSocket socket = new OwnersSocket(wantedPort, owner);

        this.vm = vm;
        defaultDomain = (String) vm.call("getDefaultDomain");
        port = socket.getLocalPort();
        sockets = unused -> socket;
    }

    /** Serves until a signal comes or the VM ends. */
    public static void main(String[] args) {
        System.setProperty("java.rmi.server.hostname", OwnersSocket.ADDRESS);
        Filters.install();
        try {
            new Bridge(new Vm(new Relay()), Integer.parseInt(args[0]), Long.parseLong(args[1]))
                    .serve();
        } catch (IOException | Relay.Unanswered e) {
            fail(e.getMessage());
        } catch (Exception e) {
            fail(e.toString());
        }
    }

    private void serve() throws RemoteException, InterruptedException {
        Registry registry = LocateRegistry.createRegistry(port, null, sockets);

        exported.add(registry);
        registry.rebind("jmxrmi", export(this));
        System.out.printf("service:jmx:rmi:///jndi/rmi://%s:%s/jmxrmi%n", OwnersSocket.ADDRESS,
                port);
        synchronized (this) {
            for (;;) {
                wait();
            }
        }
    }

    /** A text may come from the VM, so it must not send commands to the terminal. */
    static void warn(String text) {
        System.err.println("kjvm: " + String.valueOf(text).replaceAll("[^ -~\n]", "?"));
    }

    static void fail(String text) {
        warn(text);
        Runtime.getRuntime().halt(1);
    }

    private Remote export(Remote object) throws RemoteException {
        exported.add(object);
        return UnicastRemoteObject.exportObject(object, port, null, sockets);
    }

    void unexport(Remote object) throws NoSuchObjectException {
        if (exported.remove(object)) {
            UnicastRemoteObject.unexportObject(object, true);
        }
    }

    @Override
    public String getVersion() {
        return "1.0 kjvm";
    }

    /** The socket has already checked who the client is, so credentials are ignored. */
    @Override
    public RMIConnection newClient(Object credentials) throws IOException {
        return (RMIConnection) export(Connection.create(this, vm, defaultDomain));
    }
}
