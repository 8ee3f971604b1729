// SPDX-License-Identifier: GPL-2.0

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import kjvm.Timers;
import kjvm.net.*;
import kjvm.util.*;

/**
 * Lets each untrusted host open 10 connections a minute, to the ports of SSH, HTTP and HTTPS.
 *
 * <pre>kjvm start --allow net --name firewall Firewall.java</pre>
 */
public class Firewall {
    static final AddressSet TRUSTED = AddressSet.of("127.0.0.0/8", "::1", "192.168.0.0/16");
    static final Map<Address, AtomicInteger> OPENED =
            new ExpiringMap<>(10_000, Duration.ofMinutes(1));
    static final Counter LIMITED = new Counter();

    public static Verdict decide(Packet packet) {
        ConnectionState state = packet.connectionState();
        Address source = packet.source();
        int port = packet.destinationPort();

        // IPv6 needs ICMP to find its neighbours.
        if (state == ConnectionState.ESTABLISHED || state == ConnectionState.RELATED
                || packet.icmpType() >= 0 || TRUSTED.contains(source)) {
            return Verdict.ACCEPT;
        }
        if (!packet.isSyn() || (port != 22 && port != 80 && port != 443)) {
            return Verdict.DROP;
        }
        Address host = source.version() == 6 ? source.network(64) : source;
        if (OPENED.computeIfAbsent(host, key -> new AtomicInteger()).incrementAndGet() <= 10) {
            return Verdict.ACCEPT;
        }
        LIMITED.increment();
        return Verdict.REJECT;
    }

    public static void main(String[] arguments) {
        Netfilter.at(Hook.LOCAL_IN).trackConnections().attach(Firewall::decide);
        Timers.every(Duration.ofHours(1),
                () -> System.out.println(LIMITED.sumThenReset() + " connections over the limit"));
    }
}
