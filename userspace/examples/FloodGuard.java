// SPDX-License-Identifier: GPL-2.0

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import kjvm.net.*;
import kjvm.util.ExpiringMap;

/**
 * Bans a host for a minute if it sends more than a number of packets in one second. Its packets are
 * then dropped in the interface's driver.
 *
 * <pre>kjvm start --allow net --name guard FloodGuard.java eth0 5000</pre>
 */
public class FloodGuard {
    static final Map<Address, AtomicInteger> SENT =
            new ExpiringMap<>(20_000, Duration.ofSeconds(1));
    static final Map<Address, Boolean> BANNED = new ExpiringMap<>(10_000, Duration.ofMinutes(1));

    public static Verdict decide(Packet packet, int limit) {
        Address host = packet.version() == 6 ? packet.source().network(64) : packet.source();

        if (BANNED.containsKey(host)) {
            return Verdict.DROP;
        }
        if (SENT.computeIfAbsent(host, key -> new AtomicInteger()).incrementAndGet() <= limit) {
            return Verdict.ACCEPT;
        }
        if (BANNED.put(host, true) == null) {
            System.out.println("banned " + host);
        }
        return Verdict.DROP;
    }

    public static void main(String[] arguments) {
        int limit = Integer.parseInt(arguments[1]);

        Xdp.on(arguments[0]).onFailure(Verdict.ACCEPT).attach(packet -> decide(packet, limit));
    }
}
