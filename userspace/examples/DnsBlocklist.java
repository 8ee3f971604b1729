// SPDX-License-Identifier: GPL-2.0

import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import kjvm.Script;
import kjvm.net.*;

/**
 * Refuses DNS queries over UDP for some domains, and for all names below them.
 *
 * <pre>kjvm start --allow net --name dns DnsBlocklist.java ads.example
 * kjvm send dns tracker.example</pre>
 */
public class DnsBlocklist {
    static final Set<String> BLOCKED = ConcurrentHashMap.newKeySet();

    public static void block(String domain) {
        BLOCKED.add(domain.strip().toLowerCase(Locale.ROOT).replaceAll("^\\.|\\.$", "") + ".");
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
                return Verdict.REJECT;
            }
        }
        return Verdict.ACCEPT;
    }

    public static void main(String[] domains) {
        Stream.of(domains).forEach(DnsBlocklist::block);
        Script.onInput(DnsBlocklist::block);
        Netfilter.attach(Hook.POST_ROUTING, DnsBlocklist::decide);
    }
}
