// SPDX-License-Identifier: GPL-2.0
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import kjvm.net.*;

/** Handlers for "flood" that are meant to be compiled. The argument chooses one. */
public class Hot {
    static final Map<Address, AtomicLong> SOURCES = new ConcurrentHashMap<>();
    static final Address OTHER = Address.of("127.9.8.7");
    static Packet last;

    static Verdict verdict(Packet packet) {
        return packet.payloadInt(0) % 7 == 3 ? Verdict.DROP : Verdict.ACCEPT;
    }

    static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static void compareWithBytes(Packet packet) {
        byte[] all = packet.bytes();
        ByteBuffer bytes = ByteBuffer.wrap(all);
        boolean is6 = all[0] >> 4 == 6;
        int source = is6 ? 8 : 12;
        int size = is6 ? 16 : 4;
        int udp = source + 2 * size;

        require(packet.version() == all[0] >> 4 && packet.length() == all.length, "the length");
        require(packet.source().equals(Address.of(Arrays.copyOfRange(all, source, source + size)))
                && packet.destination().equals(
                        Address.of(Arrays.copyOfRange(all, source + size, udp))), "the addresses");
        require(packet.ttl() == (all[is6 ? 7 : 8] & 0xff) && packet.protocol() == 17, "the TTL");
        require(packet.sourcePort() == bytes.getChar(udp)
                && packet.destinationPort() == bytes.getChar(udp + 2), "the ports");
        require(packet.payloadLength() == all.length - udp - 8, "the payload's length");
        require(packet.payloadInt(0) == bytes.getInt(udp + 8)
                && packet.payloadShort(1) == bytes.getChar(udp + 9)
                && packet.payloadByte(3) == (all[udp + 11] & 0xff), "the payload");
        require(packet.icmpType() == -1 && packet.tcpFlags() == 0 && !packet.isFragment()
                && !packet.isMalformed(), "the absent fields");
    }

    static Verdict change(Packet packet) {
        int ttl = 128 + packet.payloadInt(0) % 128;

        compareWithBytes(packet);
        require(packet.ttl() != ttl, "the old TTL");
        packet.setTtl(ttl);
        require(packet.ttl() == ttl, "the new TTL");
        byte[] payload = packet.payload();

        packet.setPayload(3, new byte[] {(byte) ~payload[3]});
        compareWithBytes(packet);
        packet.replacePayload(payload);
        if (packet.version() == 4) {
            packet.setSource(OTHER);
            require(packet.source().equals(OTHER), "the new source");
        }
        compareWithBytes(packet);
        return verdict(packet);
    }

    /** Reads the right packet until the code is hot, and from then on often the one before. */
    static Verdict keep(Packet packet) {
        boolean isStale = packet.payloadInt(0) > 100 && packet.payloadInt(0) % 16 == 0;
        Packet read = isStale ? last : packet;

        last = packet;
        try {
            require(read.protocol() == 17 && !isStale, "an old packet was read");
        } catch (IllegalStateException e) {
            require(isStale, "the current packet was refused");
        }
        return verdict(packet);
    }

    static Verdict count(Packet packet) {
        AtomicLong count = SOURCES.get(packet.source());

        if (count == null) {
            count = SOURCES.computeIfAbsent(packet.source(), source -> new AtomicLong());
        }
        count.incrementAndGet();
        return packet.destinationPort() == 7000 ? Verdict.ACCEPT : Verdict.DROP;
    }

    public static void main(String[] arguments) {
        Netfilter.attach(Hook.LOCAL_IN, switch (arguments[0]) {
            case "change" -> Hot::change;
            case "keep" -> Hot::keep;
            default -> Hot::count;
        });
        System.out.println("ready");
    }
}
