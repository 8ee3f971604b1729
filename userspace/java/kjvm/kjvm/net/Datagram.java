// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The bytes of a {@link TestPacket}, from its IP header on. Its methods change them as the module's
 * hooks/net/change.c would. The caller must have checked that the packet has the field.
 */
final class Datagram implements Cloneable {
    /** 4 or 6 as the link layer says, or 0 for another protocol. */
    final int version;
    /** There are fewer than {@link #size} if a capture has kept only the first. */
    byte[] bytes;
    int size;
    /** The kernel has checked the IP header's length, or has written it. */
    boolean isAtNetfilter;
    boolean isMerged;
    /** The link header is cut short, or has more VLAN tags than the kernel follows. */
    boolean hasBadLink;

    /** A made-up packet has zeros for its checksums, and keeps them. */
    private boolean hasChecksums = true;
    private Headers headers;

    Datagram(int version, byte[] bytes, int size) {
        this.version = version;
        this.bytes = bytes;
        this.size = size;
    }

    /** Returns a packet with the shortest headers. The two numbers begin its transport header. */
    static Datagram madeUp(int protocol, Address source, Address destination, int numbers) {
        int version = source.version();
        int ipSize = version == 4 ? Headers.IPV4_SIZE : Headers.IPV6_SIZE;
        ByteBuffer out = ByteBuffer.allocate(ipSize + Headers.fixedSize(protocol, version));
        Datagram datagram = new Datagram(version, out.array(), out.capacity());

        if (version == 4) {
            out.putLong(0x45L << 56).putInt(64 << 24 | protocol << 16);
        } else {
            out.putInt(6 << 28).putInt(protocol << 8 | 64);
        }
        out.put(source.bytes()).put(destination.bytes());
        if (out.hasRemaining()) {
            out.putInt(numbers);
        }
        if (protocol == Packet.TCP) {
            out.put(ipSize + 12, (byte) (Headers.TCP_SIZE / 4 << 4));
        } else if (protocol == Packet.UDP) {
            out.putChar((char) Headers.UDP_SIZE);
        }
        datagram.hasChecksums = false;
        datagram.writeLength();
        return datagram;
    }

    Datagram copy() {
        try {
            Datagram copy = (Datagram) clone();

            copy.bytes = bytes.clone();
            copy.headers = null;
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Returns the headers, if the capture has kept as much of them as is needed. */
    Headers headers(Headers.Known needed) {
        if (headers == null) {
            headers = new Headers(this);
        }
        if (headers.known.compareTo(needed) < 0) {
            throw notCaptured();
        }
        return headers;
    }

    Headers headers() {
        return headers(Headers.Known.ALL);
    }

    /** Returns a view of some bytes that lie within the packet. */
    ByteBuffer part(int at, int count) {
        if (count == 0) {
            return ByteBuffer.allocate(0);
        }
        if (count > bytes.length - at) {
            throw notCaptured();
        }
        return ByteBuffer.wrap(bytes, at, count).slice();
    }

    private IllegalStateException notCaptured() {
        return new IllegalStateException("the capture has only the first " + bytes.length
                + " of this packet's " + size + " bytes; capture it with a higher -s");
    }

    /** Returns the offset of the transport checksum, or 0 if the kernel could not adjust it. */
    int checksumAt() {
        Headers now = headers();

        if (now.transport == 0) {
            return 0;
        }
        return now.protocol == Packet.TCP ? now.transport + 16
                : now.protocol == Packet.UDP ? now.transport + 6
                : now.icmpType >= 0 ? now.transport + 2 : 0;
    }

    boolean hasPseudoHeader() {
        Headers now = headers();

        return now.transport != 0 && switch (now.protocol) {
            case Packet.TCP, Packet.UDP, Headers.UDP_LITE, Headers.DCCP -> true;
            default -> now.protocol == Packet.ICMPV6 && version == 6;
        };
    }

    private int addressAt(int side) {
        return version == 4 ? 12 + 4 * side : 8 + 16 * side;
    }

    void setAddress(int side, Address address) {
        write(addressAt(side), address.bytes());
    }

    void setTtl(int ttl) {
        write(version == 4 ? 8 : 7, (byte) ttl);
    }

    void setDscp(int dscp) {
        int shift = version == 4 ? 2 : 6;

        writeShort(0, part(0, 2).getChar() & ~(0x3f << shift) | dscp << shift);
    }

    void writeShort(int at, int value) {
        write(at, (byte) (value >> 8), (byte) value);
    }

    void write(int at, byte... data) {
        change(() -> part(at, data.length).put(data));
    }

    void replacePayload(byte[] payload) {
        Headers before = headers();
        int length = before.payload - before.transport + payload.length;

        part(0, before.length);
        change(() -> {
            splice(before.payload, bytes.length, payload);
            if (before.protocol == Packet.UDP && !before.isFragment) {
                part(before.transport + 4, 2).putChar((char) length);
            }
        });
    }

    void replaceTcpOptions(byte[] options) {
        Headers before = headers();

        part(0, before.length);
        change(() -> {
            splice(before.length, bytes.length);
            splice(before.transport + Headers.TCP_SIZE, before.payload, options);
            bytes[before.transport + 12] = (byte) ((Headers.TCP_SIZE + options.length) / 4 << 4);
        });
    }

    /** Returns one fragment of this packet. A later one has the payload and no transport header. */
    Datagram fragment(boolean isFirst) {
        Headers before = headers();
        Datagram part = copy();

        part.part(0, before.length);
        if (!isFirst) {
            part.splice(before.transport, before.payload);
        }
        if (version == 4) {
            part.part(6, 2).putChar((char) (isFirst ? 0x2000 : 1));
        } else {
            part.splice(Headers.IPV6_SIZE, Headers.IPV6_SIZE,
                    ByteBuffer.allocate(8).putInt(bytes[6] << 24 | (isFirst ? 1 : 8)).array());
            part.bytes[6] = Headers.FRAGMENT_HEADER;
        }
        part.finishIpHeader();
        return part;
    }

    /** Returns this packet, cut off in the middle of its transport header if it has one. */
    Datagram truncated() {
        Headers before = headers();
        Datagram part = copy();

        if (before.payload > before.transport) {
            part.part(0, before.payload);
            part.splice((before.transport + before.payload) / 2, bytes.length);
            part.finishIpHeader();
        }
        return part;
    }

    /** Puts other bytes in the place of a range. */
    private void splice(int from, int to, byte... data) {
        bytes = ByteBuffer.allocate(bytes.length - (to - from) + data.length).put(bytes, 0, from)
                .put(data).put(bytes, to, bytes.length - to).array();
        size = bytes.length;
        writeLength();
    }

    private void writeLength() {
        if (version == 4) {
            part(2, 2).putChar((char) size);
        } else if (version == 6) {
            part(4, 2).putChar((char) (size - Headers.IPV6_SIZE));
        }
    }

    /** As in the kernel, a checksum is adjusted and not recomputed, so a wrong one stays wrong. */
    private void change(Runnable action) {
        int at = hasChecksums ? checksumAt() : 0;
        boolean isUdp = headers().protocol == Packet.UDP;
        // In UDP, zero means that there is no checksum.
        boolean adjusts = at != 0 && !(isUdp && part(at, 2).getChar() == 0);
        long before = adjusts ? coveredSum() : 0;

        action.run();
        headers = null;
        if (adjusts) {
            int sum = fold(part(at, 2).getChar() + before + (0xffff ^ coveredSum()));

            part(at, 2).putChar((char) (sum == 0xffff && !isUdp ? 0 : sum));
        }
        finishIpHeader();
    }

    private void finishIpHeader() {
        if (hasChecksums && version == 4) {
            ByteBuffer header = part(0, (bytes[0] & 0xf) * 4).putChar(10, '\0');

            header.putChar(10, (char) ~fold(sum(0, header.limit())));
        }
    }

    /** Returns the sum of those bytes under the transport checksum that are at hand. */
    private int coveredSum() {
        Headers now = headers();
        int end = now.payload + now.payloadLength;
        long total = sum(now.transport, Math.min(end, bytes.length));

        if (hasPseudoHeader()) {
            total += sum(addressAt(0), addressAt(now.hasRouteLeft ? 1 : 2)) + end - now.transport;
        }
        return fold(total);
    }

    private long sum(int from, int to) {
        long total = 0;

        for (int at = from; at < to; at++) {
            total += (bytes[at] & 0xff) << ((at - from) % 2 == 0 ? 8 : 0);
        }
        return total;
    }

    private static int fold(long sum) {
        while (sum > 0xffff) {
            sum = (sum & 0xffff) + (sum >> 16);
        }
        return (int) sum;
    }

    /** Returns a copy of the packet, without any padding of the link layer. */
    byte[] contents() {
        int length = headers().length;

        part(0, length);
        return Arrays.copyOf(bytes, length);
    }
}
