// SPDX-License-Identifier: GPL-2.0

import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import kjvm.Metrics;
import kjvm.Script;
import kjvm.net.*;
import kjvm.util.Counter;

/**
 * Refuses DNS queries over UDP for some domains, and for all names below them.
 *
 * <pre>kjvm start --allow net --name dns DnsBlocklist.java ads.example
 * kjvm call dns block tracker.example
 * kjvm call dns load &lt; domains.txt</pre>
 */
public class DnsBlocklist {
    static final Set<String> BLOCKED = ConcurrentHashMap.newKeySet();
    static final Counter REFUSED = Metrics.counter("dns_refused_total", "Queries refused");

    public static void block(String domain) {
        BLOCKED.add(domain.strip().toLowerCase(Locale.ROOT).replaceAll("^\\.|\\.$", "") + ".");
    }

    static String blockAll(Stream<String> domains) {
        domains.filter(domain -> !domain.isBlank()).forEach(DnsBlocklist::block);
        return BLOCKED.size() + " domains are blocked";
    }

    public static Verdict decide(Packet packet) {
        if (packet.protocol() != Packet.UDP || packet.destinationPort() != 53) {
            return Verdict.ACCEPT;
        }
        // The name follows a header of 12 bytes. Each label is a length byte and then its text.
        int end = Math.min(packet.payloadLength(), 12 + 255);
        StringBuilder name = new StringBuilder();
        for (int at = 12; at < end && packet.payloadByte(at) != 0; name.append('.')) {
            for (int left = packet.payloadByte(at++); left > 0 && at < end; left--) {
                name.append(Character.toLowerCase((char) packet.payloadByte(at++)));
            }
        }
        for (int at = 0; at < name.length(); at = name.indexOf(".", at) + 1) {
            if (BLOCKED.contains(name.substring(at))) {
                REFUSED.increment();
                return Verdict.REJECT;
            }
        }
        return Verdict.ACCEPT;
    }

    public static void main(String[] domains) {
        blockAll(Stream.of(domains));
        Script.onCommand("block", words -> blockAll(words.stream()));
        Script.onCommand("load", (words, input) -> blockAll(input.lines()));
        Metrics.gauge("dns_blocked_domains", "Domains on the list", BLOCKED::size);
        Netfilter.attach(Hook.POST_ROUTING, DnsBlocklist::decide);
    }
}
