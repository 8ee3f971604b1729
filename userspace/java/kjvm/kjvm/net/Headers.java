// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The IP and transport headers of a {@link TestPacket}. They are read by the rules of the module's
 * hooks/net/parse.c, so that a replayed packet looks to a handler as it did in the kernel.
 */
final class Headers {
    static final int IPV4_SIZE = 20;
    static final int IPV6_SIZE = 40;
    static final int TCP_SIZE = 20;
    static final int UDP_SIZE = 8;
    static final int FRAGMENT_HEADER = 44;
    static final int DCCP = 33;
    static final int UDP_LITE = 136;

    private static final int HOP_BY_HOP = 0;
    private static final int ROUTING = 43;
    private static final int AUTHENTICATION = 51;
    private static final int DESTINATION_OPTIONS = 60;
    private static final int SCTP = 132;
    private static final int MOST_EXTENSIONS = 12;

    /** How far parsing came before a capture's snapshot ended. */
    enum Known { NOTHING, IP, ALL }

    /** Ends the parsing. It is thrown for wrong and for missing bytes alike. */
    private static final class Stop extends Exception {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    final Address[] addresses = new Address[2];
    final int[] ports = {-1, -1};
    Known known = Known.NOTHING;
    int length;
    int protocol = -1;
    int ttl;
    int dscp;
    int icmpType = -1;
    int icmpCode = -1;
    int tcpFlags;
    /** Both offsets are 0 if there is no transport header. */
    int transport;
    int payload;
    int payloadLength;
    boolean isFragment;
    boolean isMalformed;
    /** Whether a routing header names the final destination, which checksums then cover. */
    boolean hasRouteLeft;

    private final Datagram datagram;
    private final ByteBuffer bytes;
    private boolean isCutShort;

    Headers(Datagram datagram) {
        this.datagram = datagram;
        bytes = ByteBuffer.wrap(datagram.bytes);
        length = datagram.size;
        Arrays.fill(addresses, new Address(datagram.version == 6, 0, 0));
        try {
            parse();
        } catch (Stop stop) {
            isMalformed = !isCutShort;
        }
        if (!isCutShort) {
            known = Known.ALL;
        }
    }

    private void parse() throws Stop {
        if (datagram.version == 0) {
            require(!datagram.hasBadLink);
            payloadLength = length;
            return;
        }
        int start = datagram.version == 4 ? parseIpv4() : parseIpv6();

        known = Known.IP;
        if (start != 0) {
            parseTransport(start);
        }
    }

    private static void require(boolean condition) throws Stop {
        if (!condition) {
            throw new Stop();
        }
    }

    private void requireBytes(int at, int count) throws Stop {
        require(count <= datagram.size - at);
        isCutShort = count > bytes.limit() - at;
        require(!isCutShort);
    }

    private int byteAt(int at) {
        return bytes.get(at) & 0xff;
    }

    private void readAddresses(int at, int size) {
        for (int side = 0; side < addresses.length; side++, at += size) {
            addresses[side] = Address.of(Arrays.copyOfRange(datagram.bytes, at, at + size));
        }
    }

    /** The kernel writes a length of zero into packets that it has merged to over 64 KiB. */
    private void applyLength(int claimed, int uncounted) throws Stop {
        if (datagram.isAtNetfilter) {
            return;
        }
        require(byteAt(0) >> 4 == datagram.version && claimed + uncounted <= length);
        if (claimed != 0 || length <= 0xffff) {
            length = claimed + uncounted;
        }
    }

    /** Returns where the transport header starts, or 0 if that is in another fragment. */
    private int parseIpv4() throws Stop {
        requireBytes(0, IPV4_SIZE);
        int size = (byteAt(0) & 0xf) * 4;

        readAddresses(12, 4);
        protocol = byteAt(9);
        ttl = byteAt(8);
        dscp = byteAt(1) >> 2;
        isFragment = (bytes.getChar(6) & 0x3fff) != 0;
        applyLength(bytes.getChar(2), 0);
        require(size >= IPV4_SIZE && size <= length);
        return (bytes.getChar(6) & 0x1fff) != 0 ? 0 : size;
    }

    private static boolean isExtension(int type) {
        return type == HOP_BY_HOP || type == ROUTING || type == FRAGMENT_HEADER
                || type == AUTHENTICATION || type == DESTINATION_OPTIONS;
    }

    private int parseIpv6() throws Stop {
        requireBytes(0, IPV6_SIZE);
        int type = byteAt(6);
        int at = IPV6_SIZE;

        readAddresses(8, 16);
        ttl = byteAt(7);
        dscp = bytes.getChar(0) >> 6 & 0x3f;
        applyLength(bytes.getChar(4), IPV6_SIZE);
        for (int count = 0; isExtension(type); count++) {
            require(count < MOST_EXTENSIONS);
            requireBytes(at, 2);
            int next = byteAt(at);
            int size = type == FRAGMENT_HEADER ? 8
                    : type == AUTHENTICATION ? (byteAt(at + 1) + 2) * 4 : (byteAt(at + 1) + 1) * 8;

            isFragment |= type == FRAGMENT_HEADER;
            if (type == FRAGMENT_HEADER || type == ROUTING) {
                requireBytes(at, 4);
            }
            if (type == FRAGMENT_HEADER && bytes.getChar(at + 2) >= 8) {
                protocol = isExtension(next) ? -1 : next;
                return 0;
            }
            hasRouteLeft |= type == ROUTING && byteAt(at + 3) != 0;
            require(size <= datagram.size - at);
            type = next;
            at += size;
        }
        require(at <= length);
        protocol = type;
        return at;
    }

    /** Returns the size of a transport header's fixed part, or 0 for an unknown protocol. */
    static int fixedSize(int protocol, int version) {
        return switch (protocol) {
            case Packet.TCP -> TCP_SIZE;
            case Packet.UDP, UDP_LITE -> UDP_SIZE;
            case SCTP, DCCP -> 12;
            case Packet.ICMP -> version == 4 ? 8 : 0;
            case Packet.ICMPV6 -> version == 6 ? 8 : 0;
            default -> 0;
        };
    }

    private void parseTransport(int start) throws Stop {
        int size = fixedSize(protocol, datagram.version);
        int rest = length - start;

        require(size <= rest);
        if (size != 0) {
            requireBytes(start, size);
        }
        if (protocol == Packet.TCP) {
            size = (byteAt(start + 12) >> 4) * 4;
            require(size >= TCP_SIZE && size <= rest);
            tcpFlags = byteAt(start + 13);
        } else if (protocol == Packet.UDP && !isFragment && !datagram.isMerged) {
            int counted = bytes.getChar(start + 4);

            if (counted != 0 || datagram.version == 4) {
                require(counted >= size && counted <= rest);
                rest = counted;
            }
        }
        if (size != 0 && (protocol == Packet.ICMP || protocol == Packet.ICMPV6)) {
            icmpType = byteAt(start);
            icmpCode = byteAt(start + 1);
        } else if (size != 0) {
            ports[Packet.SOURCE] = bytes.getChar(start);
            ports[Packet.DESTINATION] = bytes.getChar(start + 2);
        }
        transport = start;
        payload = start + size;
        payloadLength = rest - size;
    }
}
