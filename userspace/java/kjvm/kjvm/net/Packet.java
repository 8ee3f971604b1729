// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/**
 * An IPv4 or IPv6 packet, as a handler sees it.
 *
 * <p>It is valid until the handler returns, and only on that thread. Elsewhere every method but
 * {@link #toString} throws {@link IllegalStateException}. What its methods return can be kept.
 *
 * <p>A getter without arguments never throws because of the packet's contents. A field that the
 * packet lacks reads as -1, and a missing payload is empty. An offset outside the payload causes an
 * {@link IndexOutOfBoundsException}.
 *
 * <p>A setter keeps the checksums right, and changes only this packet. Unlike NAT, it does not
 * translate the replies. It throws {@link IllegalStateException} if the packet is malformed or
 * lacks the field, or if the field is covered by the checksum of a protocol other than TCP, UDP and
 * ICMP.
 */
public abstract sealed class Packet permits KernelPacket, TestPacket {
    /** A {@link #protocol}. */
    public static final int ICMP = 1, TCP = 6, UDP = 17, ICMPV6 = 58;

    /** One of the {@link #tcpFlags}. */
    public static final int FIN = 0x01, SYN = 0x02, RST = 0x04, PSH = 0x08, ACK = 0x10, URG = 0x20,
            ECE = 0x40, CWR = 0x80;

    static final int SOURCE = 0;
    static final int DESTINATION = 1;

    Packet() {
    }

    /** {@return the hook that the packet is at} */
    public abstract Hook hook();

    /** {@return 4 or 6} */
    public abstract int version();

    /** {@return the protocol that follows any extension headers, or -1 if that cannot be told} */
    public abstract int protocol();

    /** {@return the bytes from the IP header on; over the MTU if the kernel has merged packets} */
    public abstract int length();

    /** {@return the sender's address} */
    public abstract Address source();

    /** {@return the receiver's address} */
    public abstract Address destination();

    /** {@return the sender's port in TCP, UDP, UDP-Lite, SCTP or DCCP, or else -1} */
    public abstract int sourcePort();

    /** {@return the receiver's port, or -1} */
    public abstract int destinationPort();

    /** {@return the sum of the flags from {@link #FIN} to {@link #CWR}; 0 without a TCP header} */
    public abstract int tcpFlags();

    /** {@return whether this asks for a TCP connection: {@code SYN} and no ACK, RST or FIN} */
    public final boolean isSyn() {
        return (tcpFlags() & (SYN | ACK | RST | FIN)) == SYN;
    }

    /** {@return the type of an ICMP or ICMPv6 message, or -1} */
    public abstract int icmpType();

    /** {@return the code of an ICMP or ICMPv6 message, or -1} */
    public abstract int icmpCode();

    /** {@return the time to live, or IPv6's hop limit} */
    public abstract int ttl();

    /** {@return the differentiated services code point, from 0 to 63} */
    public abstract int dscp();

    /** {@return whether this is a fragment; only the first has ports, flags and a payload} */
    public abstract boolean isFragment();

    /**
     * {@return whether a header is cut short or has impossible lengths} The packet then has no
     * ports, flags or payload. Checksums are not looked at.
     */
    public abstract boolean isMalformed();

    /**
     * {@return the name of the interface that it came in by, or ""} It is empty at
     * {@code LOCAL_OUT} and {@code POST_ROUTING}.
     */
    public abstract String inputInterface();

    /**
     * {@return the name of the interface that it will leave by, or ""} It is empty at
     * {@code PRE_ROUTING} and {@code LOCAL_IN}.
     */
    public abstract String outputInterface();

    /** {@return its mark, which nftables, routing rules and traffic control share} */
    public abstract int mark();

    /**
     * {@return the packet's state in the kernel's connection tracking}
     *
     * @throws IllegalStateException unless the filter has {@link Netfilter#trackConnections}
     */
    public abstract ConnectionState connectionState();

    /**
     * {@return the length of the payload} That is what follows the transport header, which is taken
     * to be 8 bytes for ICMP, 12 for SCTP and DCCP, and none for a protocol without ports.
     */
    public abstract int payloadLength();

    /**
     * {@return a byte of the payload, from 0 to 255}
     *
     * @param offset its position in the payload
     */
    public abstract int payloadByte(int offset);

    /**
     * {@return two bytes of the payload in network order, from 0 to 65,535}
     *
     * @param offset the position of the first byte in the payload
     */
    public abstract int payloadShort(int offset);

    /**
     * {@return four bytes of the payload in network order}
     *
     * @param offset the position of the first byte in the payload
     */
    public abstract int payloadInt(int offset);

    /**
     * Copies a part of the payload.
     *
     * @param offset where it starts
     * @param bytes the array to fill completely
     */
    public abstract void getPayload(int offset, byte[] bytes);

    /** {@return a copy of the payload} */
    public final byte[] payload() {
        byte[] bytes = new byte[payloadLength()];

        getPayload(0, bytes);
        return bytes;
    }

    /**
     * {@return a copy of the whole packet} If this machine sends the packet, its TCP or UDP
     * checksum may be unfinished, because the network device will complete it.
     */
    public abstract byte[] bytes();

    /**
     * Overwrites a part of the payload, whose length cannot change.
     *
     * @param offset where it starts
     * @param bytes the new contents
     */
    public abstract void setPayload(int offset, byte[] bytes);

    /**
     * Sets the mark. At {@code LOCAL_OUT} the packet is routed again after any change.
     *
     * @param mark any number
     */
    public abstract void setMark(int mark);

    /**
     * Changes the sender's address.
     *
     * @param address of the packet's IP version
     */
    public final void setSource(Address address) {
        setAddress(SOURCE, address);
    }

    /**
     * Changes the receiver's address. The new address affects routing only at {@code PRE_ROUTING}
     * and {@code LOCAL_OUT}.
     *
     * @param address of the packet's IP version
     */
    public final void setDestination(Address address) {
        setAddress(DESTINATION, address);
    }

    /**
     * Changes the sender's port.
     *
     * @param port from 0 to 65,535
     */
    public final void setSourcePort(int port) {
        writePort(SOURCE, checked("a port", port, 0xffff));
    }

    /**
     * Changes the receiver's port.
     *
     * @param port from 0 to 65,535
     */
    public final void setDestinationPort(int port) {
        writePort(DESTINATION, checked("a port", port, 0xffff));
    }

    /**
     * Changes the time to live, or IPv6's hop limit.
     *
     * @param ttl from 0 to 255
     */
    public final void setTtl(int ttl) {
        writeTtl(checked("a TTL", ttl, 0xff));
    }

    /**
     * Changes the differentiated services code point.
     *
     * @param dscp from 0 to 63
     */
    public final void setDscp(int dscp) {
        writeDscp(checked("a DSCP", dscp, 0x3f));
    }

    /** {@return one line, such as {@code UDP 10.0.0.1:4000 > 10.0.0.2:53, 60 bytes}} */
    @Override
    public final String toString() {
        try {
            return protocolName() + " " + endpoint(source(), sourcePort()) + " > "
                    + endpoint(destination(), destinationPort()) + ", " + length() + " bytes"
                    + (isFragment() ? ", fragment" : "") + (isMalformed() ? ", malformed" : "");
        } catch (IllegalStateException gone) {
            return "a packet that has gone";
        }
    }

    private String protocolName() {
        return switch (protocol()) {
            case ICMP -> "ICMP";
            case TCP -> "TCP";
            case UDP -> "UDP";
            case ICMPV6 -> "ICMPv6";
            default -> "protocol " + protocol();
        };
    }

    private static String endpoint(Address address, int port) {
        if (port < 0) {
            return address.toString();
        }
        return (address.version() == 6 ? "[" + address + "]" : address) + ":" + port;
    }

    private void setAddress(int side, Address address) {
        if (address.version() != version()) {
            throw new IllegalArgumentException(address + " is no IPv" + version() + " address");
        }
        writeAddress(side, address.high, address.low);
    }

    static int checked(String what, int value, int max) {
        if (value < 0 || value > max) {
            throw new IllegalArgumentException(what + " is from 0 to " + max + ", not " + value);
        }
        return value;
    }

    abstract void writeAddress(int side, long high, long low);

    abstract void writePort(int side, int port);

    abstract void writeTtl(int ttl);

    abstract void writeDscp(int dscp);
}
