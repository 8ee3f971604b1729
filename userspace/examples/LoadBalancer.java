// SPDX-License-Identifier: GPL-2.0

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import kjvm.net.*;

/**
 * Gives the TCP and UDP connections to one address and port to several servers, in turn. The
 * servers' answers must be routed through this host.
 *
 * <pre>kjvm start --allow net LoadBalancer.java 192.0.2.1:80 10.0.0.2:8080 10.0.0.3:80</pre>
 */
public class LoadBalancer {
    record Endpoint(Address address, int port) {
        static Endpoint of(String text) {
            int colon = text.lastIndexOf(':');

            return new Endpoint(Address.of(text.substring(0, colon)),
                    Integer.parseInt(text.substring(colon + 1)));
        }
    }

    public static PacketHandler balancer(String... endpoints) {
        Endpoint service = Endpoint.of(endpoints[0]);
        List<Endpoint> servers = Stream.of(endpoints).skip(1).map(Endpoint::of).toList();
        AtomicInteger turn = new AtomicInteger();

        // The kernel translates a connection's later packets before this filter sees them.
        return packet -> {
            if (packet.destinationPort() != service.port()
                    || !packet.destination().equals(service.address())) {
                return Verdict.ACCEPT;
            }
            Endpoint server = servers.get(Math.floorMod(turn.getAndIncrement(), servers.size()));
            return packet.dnat(server.address(), server.port());
        };
    }

    public static void main(String[] endpoints) {
        PacketHandler handler = balancer(endpoints);

        Netfilter.at(Hook.PRE_ROUTING).onFailure(Verdict.ACCEPT).trackConnections().attach(handler);
        Netfilter.at(Hook.LOCAL_OUT).onFailure(Verdict.ACCEPT).trackConnections().attach(handler);
    }
}
