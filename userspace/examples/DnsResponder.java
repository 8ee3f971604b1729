// SPDX-License-Identifier: GPL-2.0

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import kjvm.net.*;

/**
 * Answers DNS queries over UDP for a few names. Other queries go on to the host's own server, if it
 * has one.
 *
 * <pre>kjvm start --allow net DnsResponder.java printer.lan=192.0.2.7 nas.lan=fd00::5</pre>
 */
public class DnsResponder {
    static final int HEADER = 12, A = 1, AAAA = 28, INTERNET = 1, TTL = 60;
    static final Map<String, byte[]> NAMES = new HashMap<>();

    public static void add(String name, String address) {
        NAMES.put(name.toLowerCase(Locale.ROOT) + ".", Address.of(address).bytes());
    }

    public static Verdict decide(Packet packet) {
        // Only a standard query with one question. Answering an answer could start a loop.
        if (packet.protocol() != Packet.UDP || packet.destinationPort() != 53
                || packet.payloadLength() < HEADER || packet.payloadLength() > 512
                || (packet.payloadShort(2) & 0xf800) != 0 || packet.payloadShort(4) != 1) {
            return Verdict.ACCEPT;
        }
        byte[] query = packet.payload();
        StringBuilder name = new StringBuilder();
        int at = HEADER;

        for (; at < query.length && query[at] > 0; name.append('.')) {
            for (int left = query[at++]; left > 0 && at < query.length; left--) {
                name.append(Character.toLowerCase((char) query[at++]));
            }
        }
        byte[] address = NAMES.get(name.toString());

        if (address == null || at + 5 > query.length || query[at] != 0
                || packet.payloadShort(at + 3) != INTERNET) {
            return Verdict.ACCEPT;
        }
        int type = packet.payloadShort(at + 1);
        boolean found = type == (address.length == 4 ? A : AAAA);
        ByteBuffer answer = ByteBuffer.allocate(at + 5 + (found ? 12 + address.length : 0));

        // The query's header and question, marked as an answer with authority.
        answer.put(query, 0, at + 5).putChar(2, (char) (0x8400 | packet.payloadShort(2) & 0x100));
        answer.putChar(6, (char) (found ? 1 : 0)).putInt(8, 0);
        if (found) {
            answer.putChar((char) (0xc000 | HEADER)).putChar((char) type).putChar((char) INTERNET);
            answer.putInt(TTL).putChar((char) address.length).put(address);
        }
        return packet.reply(answer.array());
    }

    public static void main(String[] entries) {
        for (String entry : entries) {
            add(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
        }
        Netfilter.at(Hook.LOCAL_IN).onFailure(Verdict.ACCEPT).attach(DnsResponder::decide);
    }
}
