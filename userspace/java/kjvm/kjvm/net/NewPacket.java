// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Makes and sends an IP packet. The kernel fills in its lengths and checksums, routes it in the
 * VM's network namespace, and fragments it if need be. It passes the filters at {@code LOCAL_OUT}
 * and after, the script's own included.
 *
 * <pre>{@code
 * NewPacket.udp(40000, Address.of("192.0.2.9"), 514).payload(text.getBytes()).send();
 * }</pre>
 *
 * <p>Each setter changes this object and returns it. An object is not thread-safe, and may be sent
 * any number of times. Sending from a handler parks its call, which {@link Packet#reply} does not.
 */
public final class NewPacket {
    private static final int TCP_HEADER = 20;
    private static final int SHORT_HEADER = 8;
    private static final int MAX_OPTIONS = 40;

    private final int protocol;
    private final Address destination;
    private final ByteBuffer header;
    private Address source;
    private byte[] options = new byte[0];
    private byte[] payload = new byte[0];
    private int ttl = 64;
    private int mark;

    private NewPacket(int protocol, Address destination, int headerSize) {
        this.protocol = protocol;
        this.destination = Objects.requireNonNull(destination, "destination");
        header = ByteBuffer.allocate(headerSize);
        source = new Address(destination.isIpv6, 0, 0);
    }

    private NewPacket ports(int sourcePort, int destinationPort) {
        header.putChar(0, (char) Packet.checked("a port", sourcePort, 0xffff));
        header.putChar(2, (char) Packet.checked("a port", destinationPort, 0xffff));
        return this;
    }

    /**
     * {@return a UDP datagram}
     *
     * @param sourcePort the port that it is from
     * @param destination its receiver
     * @param destinationPort the receiver's port
     */
    public static NewPacket udp(int sourcePort, Address destination, int destinationPort) {
        return new NewPacket(Packet.UDP, destination, SHORT_HEADER)
                .ports(sourcePort, destinationPort);
    }

    /**
     * {@return a TCP segment, whose sequence numbers are 0 and whose window is 65,535}
     *
     * @param sourcePort the port that it is from
     * @param destination its receiver
     * @param destinationPort the receiver's port
     * @param flags such as {@code Packet.RST | Packet.ACK}
     */
    public static NewPacket tcp(int sourcePort, Address destination, int destinationPort,
            int flags) {
        NewPacket packet = new NewPacket(Packet.TCP, destination, TCP_HEADER);

        packet.header.put(13, (byte) Packet.checked("the sum of the flags", flags, 0xff));
        return packet.ports(sourcePort, destinationPort).window(0xffff);
    }

    /**
     * {@return an ICMP message or, to an IPv6 address, an ICMPv6 one}
     *
     * @param destination its receiver
     * @param type of the message
     * @param code of the message
     * @param rest the header's last four bytes, such as an echo's identifier and number
     */
    public static NewPacket icmp(Address destination, int type, int code, int rest) {
        NewPacket packet = new NewPacket(destination.isIpv6 ? Packet.ICMPV6 : Packet.ICMP,
                destination, SHORT_HEADER);

        packet.header.put(0, (byte) Packet.checked("a type", type, 0xff))
                .put(1, (byte) Packet.checked("a code", code, 0xff)).putInt(4, rest);
        return packet;
    }

    /**
     * {@return this packet, from another address} By default the route chooses one of this host's.
     *
     * @param address any address of the destination's IP version
     */
    public NewPacket from(Address address) {
        source = Packet.checked(address, destination.version());
        return this;
    }

    /**
     * {@return this packet, with another payload}
     *
     * @param bytes what follows the transport header; they are copied
     */
    public NewPacket payload(byte[] bytes) {
        payload = bytes.clone();
        return this;
    }

    /**
     * {@return this packet, with another time to live}
     *
     * @param hops from 0 to 255; by default 64
     */
    public NewPacket ttl(int hops) {
        ttl = Packet.checked("a TTL", hops, 0xff);
        return this;
    }

    /**
     * {@return this packet, with a mark for routing rules and filters}
     *
     * @param number any number
     */
    public NewPacket mark(int number) {
        mark = number;
        return this;
    }

    /**
     * {@return this TCP segment, with other sequence numbers} Only their low 32 bits count.
     *
     * @param sequence the number of its first byte
     * @param acknowledgment the number of the next byte that its sender expects
     */
    public NewPacket sequence(long sequence, long acknowledgment) {
        tcpHeader().putInt(4, (int) sequence).putInt(8, (int) acknowledgment);
        return this;
    }

    /**
     * {@return this TCP segment, with another window}
     *
     * @param window from 0 to 65,535
     */
    public NewPacket window(int window) {
        tcpHeader().putChar(14, (char) Packet.checked("a window", window, 0xffff));
        return this;
    }

    /**
     * {@return this TCP segment, with options}
     *
     * @param bytes up to 40; they are copied, and padded to a multiple of four
     */
    public NewPacket options(byte[] bytes) {
        tcpHeader();
        Packet.checked("the options' length", bytes.length, MAX_OPTIONS);
        options = new byte[bytes.length + 3 & ~3];
        System.arraycopy(bytes, 0, options, 0, bytes.length);
        return this;
    }

    private ByteBuffer tcpHeader() {
        if (protocol != Packet.TCP) {
            throw new IllegalStateException("only TCP has that field");
        }
        return header;
    }

    /**
     * Sends the packet.
     *
     * @throws IOException if it is too long, has no route, or is dropped on its way out
     * @throws SecurityException if the VM was started without {@code --allow net}
     */
    public void send() throws IOException {
        int headerSize = header.capacity() + options.length;
        ByteBuffer all = ByteBuffer.allocate(headerSize + payload.length);

        all.put(header.array()).put(options).put(payload);
        if (protocol == Packet.UDP) {
            all.putChar(4, (char) all.capacity());
        } else if (protocol == Packet.TCP) {
            all.put(12, (byte) (headerSize / 4 << 4));
        }
        send(destination.isIpv6, protocol, ttl, mark, source.high, source.low, destination.high,
                destination.low, all.array());
    }

    private static native void send(boolean isIpv6, int protocol, int ttl, int mark,
            long sourceHigh, long sourceLow, long destinationHigh, long destinationLow,
            byte[] transport) throws IOException;
}
