// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.util.Arrays;
import java.util.Objects;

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
 *
 * <p>{@link #reply}, {@link #redirect} and {@link #sendBack} send something when the handler has
 * returned. Each returns {@code DROP}, which is the usual verdict for the packet itself. A handler
 * may instead call them up to 16 times, and may accept the packet as well.
 */
public abstract sealed class Packet permits KernelPacket, TestPacket {
    /** A {@link #protocol}. */
    public static final int ICMP = 1, TCP = 6, UDP = 17, ICMPV6 = 58;

    /** One of the {@link #tcpFlags}. */
    public static final int FIN = 0x01, SYN = 0x02, RST = 0x04, PSH = 0x08, ACK = 0x10, URG = 0x20,
            ECE = 0x40, CWR = 0x80;

    static final int SOURCE = 0;
    static final int DESTINATION = 1;

    private static final int TCP_HEADER = 20;
    private static final int END_OF_OPTIONS = 0;
    private static final int NO_OPERATION = 1;

    Packet() {
    }

    /**
     * {@return the hook that the packet is at} XDP and tc's ingress count as {@code PRE_ROUTING},
     * and tc's egress as {@code POST_ROUTING}.
     */
    public abstract Hook hook();

    /** {@return 4 or 6; or 0 for a frame that is not IP, as with {@link LinkFilter#allFrames}} */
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

    /** {@return TCP's sequence number, from 0 to 2<sup>32</sup> - 1; or -1} */
    public final long tcpSequence() {
        return tcpWord(4);
    }

    /** {@return TCP's acknowledgment number, from 0 to 2<sup>32</sup> - 1; or -1} */
    public final long tcpAcknowledgment() {
        return tcpWord(8);
    }

    /** {@return TCP's window as the header has it, without any scaling; or -1} */
    public final int tcpWindow() {
        long word = tcpWord(12);

        return word < 0 ? -1 : (int) word & 0xffff;
    }

    /** {@return a copy of all of TCP's options; empty if there are none} */
    public final byte[] tcpOptions() {
        int start = transportOffset() + TCP_HEADER;
        byte[] options = new byte[hasTcpHeader() ? payloadOffset() - start : 0];

        for (int i = 0; i < options.length; i++) {
            options[i] = (byte) (headerInt(start + (i & ~3)) >> 24 - 8 * (i & 3));
        }
        return options;
    }

    /**
     * {@return the data of a TCP option, without its kind and length} It is null if the option is
     * not there, or comes after one with an impossible length.
     *
     * @param kind such as 2 for the maximum segment size
     */
    public final byte[] tcpOption(int kind) {
        byte[] options = tcpOptions();

        for (int at = 0; at + 1 < options.length && options[at] != END_OF_OPTIONS;) {
            int length = options[at] == NO_OPERATION ? 1 : options[at + 1] & 0xff;

            if (options[at] != NO_OPERATION) {
                if (length < 2 || at + length > options.length) {
                    break;
                }
                if ((options[at] & 0xff) == kind) {
                    return Arrays.copyOfRange(options, at + 2, at + length);
                }
            }
            at += length;
        }
        return null;
    }

    private boolean hasTcpHeader() {
        return protocol() == TCP && transportOffset() >= 0;
    }

    private long tcpWord(int offset) {
        return hasTcpHeader() ? headerInt(transportOffset() + offset) & 0xffffffffL : -1;
    }

    /** {@return where the transport header starts in {@link #bytes}, or -1} */
    public abstract int transportOffset();

    /** {@return where the payload starts in {@link #bytes}, or -1 without a transport header} */
    public abstract int payloadOffset();

    /** {@return the frame's EtherType after any VLAN tags, such as 0x0800 for IPv4} */
    public abstract int etherType();

    /** {@return the ID in the frame's outermost VLAN tag, at XDP and tc; or -1} */
    public abstract int vlan();

    /** {@return the sender's Ethernet address, at XDP and tc; or null} */
    public final MacAddress sourceMac() {
        return macAddress(SOURCE);
    }

    /** {@return the receiver's Ethernet address, at XDP and tc; or null} */
    public final MacAddress destinationMac() {
        return macAddress(DESTINATION);
    }

    private MacAddress macAddress(int side) {
        long bits = linkAddress(side);

        return bits < 0 ? null : new MacAddress(bits);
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
     * {@return the mark of the packet's connection, from 0 to 2<sup>32</sup> - 1} It is -1 if the
     * packet has no tracked connection, and at XDP and tc. The first call turns connection tracking
     * on.
     */
    public final long connectionMark() {
        return exchangeConnectionMark(-1);
    }

    /**
     * Sets the mark of the packet's connection, which nftables calls {@code ct mark}.
     *
     * @param mark only its low 32 bits count
     * @throws IllegalStateException if the packet has no tracked connection
     */
    public final void setConnectionMark(long mark) {
        exchangeConnectionMark(mark & 0xffffffffL);
    }

    /**
     * {@return the ID of the user who owns the packet's local socket, or -1} That is the sending
     * socket at {@code LOCAL_OUT}, {@code POST_ROUTING} and tc's egress, and the receiving TCP or
     * UDP socket at {@code LOCAL_IN}. There is none at the other hooks.
     */
    public abstract long socketOwner();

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
     * Replaces the whole payload, and keeps the lengths and checksums right. If a TCP segment
     * changes its length, the kernel shifts the connection's later sequence numbers. That needs
     * {@link Netfilter#trackConnections}, and the same change again if the segment is repeated.
     *
     * @param bytes the new payload, of any length
     * @throws IllegalStateException if the packet would be too long. Also if the length would
     *     change in a fragment, in several datagrams that the kernel has merged, or in a TCP
     *     segment that is not tracked, has no data, or has one of the flags SYN, RST and URG.
     */
    public abstract void replacePayload(byte[] bytes);

    /**
     * Answers a UDP datagram, from the address and port that it was sent to. The answer to a
     * broadcast or multicast comes from an address of this host. Nothing is sent if the datagram's
     * source is a broadcast or multicast address, if its checksum is wrong, or if it is an answer
     * that a filter is sending.
     *
     * @param bytes the answer's payload, which is copied
     * @return {@code DROP}
     * @throws IllegalStateException if the packet is not UDP, or the answer is too long for UDP
     */
    public final Verdict reply(byte[] bytes) {
        answer(bytes);
        return Verdict.DROP;
    }

    /**
     * Sends the frame, as it is now, out of another Ethernet interface. This needs XDP or tc.
     *
     * @param interfaceName in the filter's network namespace
     * @return {@code DROP}
     * @throws IllegalArgumentException if there is no such interface
     * @throws IllegalStateException at netfilter's hooks, or if the frame exceeds the MTU there
     */
    public final Verdict redirect(String interfaceName) {
        if (!sendTo(Objects.requireNonNull(interfaceName, "interfaceName"))) {
            throw new IllegalArgumentException("there is no interface \"" + interfaceName + "\"");
        }
        return Verdict.DROP;
    }

    /**
     * Sends the frame, as it is now, out of the interface that it came in by, with its two Ethernet
     * addresses swapped. This needs XDP or tc's ingress.
     *
     * @return {@code DROP}
     * @throws IllegalStateException at the other hooks
     */
    public final Verdict sendBack() {
        sendTo(null);
        return Verdict.DROP;
    }

    /**
     * Sends the packet's connection to another address, through the kernel's connection tracking.
     * The kernel then translates all its packets in both directions. Only the call for the first
     * packet of a connection has an effect. This works at {@code PRE_ROUTING}, and for connections
     * from this host at {@code LOCAL_OUT}. The first call turns tracking and translation on.
     *
     * @param address of the packet's IP version
     * @param port from 1 to 65,535; ignored for a protocol without ports
     * @return {@code ACCEPT}, or {@code DROP} if the packet belongs to no valid connection
     * @throws IllegalStateException at another hook
     */
    public final Verdict dnat(Address address, int port) {
        return nat(DESTINATION, address, checkedTarget(port));
    }

    /**
     * Does what {@link #dnat(Address, int)} does, and keeps the port.
     *
     * @param address of the packet's IP version
     * @return the verdict on the packet
     */
    public final Verdict dnat(Address address) {
        return nat(DESTINATION, address, -1);
    }

    /**
     * Makes the packet's connection come from another address, as {@link #dnat(Address, int)} does
     * for its destination. The port is kept unless another connection has it. This works at {@code
     * POST_ROUTING} and {@code LOCAL_IN}, in a filter whose priority is below 100.
     *
     * @param address of the packet's IP version
     * @return the verdict on the packet
     */
    public final Verdict snat(Address address) {
        return nat(SOURCE, address, -1);
    }

    /**
     * Does what {@link #snat(Address)} does, with a fixed port.
     *
     * @param address of the packet's IP version
     * @param port from 1 to 65,535
     * @return the verdict on the packet
     */
    public final Verdict snat(Address address, int port) {
        return nat(SOURCE, address, checkedTarget(port));
    }

    private Verdict nat(int side, Address address, int port) {
        return translate(side, checked(address, version()), port) ? Verdict.ACCEPT : Verdict.DROP;
    }

    private static int checkedTarget(int port) {
        if (port < 1 || port > 0xffff) {
            throw new IllegalArgumentException("a port is from 1 to 65535, not " + port);
        }
        return port;
    }

    /**
     * Changes the sender's Ethernet address, at XDP and tc.
     *
     * @param address the new one
     */
    public final void setSourceMac(MacAddress address) {
        writeLinkAddress(SOURCE, address.bits());
    }

    /**
     * Changes the receiver's Ethernet address, at XDP and tc.
     *
     * @param address the new one
     */
    public final void setDestinationMac(MacAddress address) {
        writeLinkAddress(DESTINATION, address.bits());
    }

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
            if (version() == 0) {
                return "EtherType 0x" + Integer.toHexString(etherType()) + " " + sourceMac() + " > "
                        + destinationMac() + ", " + length() + " bytes";
            }
            return protocolName() + " " + endpoint(source(), sourcePort()) + " > "
                    + endpoint(destination(), destinationPort()) + ", " + length() + " bytes"
                    + (isFragment() ? ", fragment" : "") + (isMalformed() ? ", malformed" : "");
        } catch (IllegalStateException gone) {
            return describeUnreadable();
        }
    }

    String describeUnreadable() {
        return "a packet that has gone";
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
        writeAddress(side, checked(address, version()).high, address.low);
    }

    static Address checked(Address address, int version) {
        if (address.version() != version) {
            throw new IllegalArgumentException(address + " is no IPv" + version + " address");
        }
        return address;
    }

    static int checked(String what, int value, int max) {
        if (value < 0 || value > max) {
            throw new IllegalArgumentException(what + " is from 0 to " + max + ", not " + value);
        }
        return value;
    }

    /** Four bytes of the headers, at an offset from the IP header. */
    abstract int headerInt(int offset);

    /** The bits of an Ethernet address, or -1. */
    abstract long linkAddress(int side);

    /** Sets the connection's mark unless the argument is negative, and returns it. */
    abstract long exchangeConnectionMark(long mark);

    abstract void answer(byte[] bytes);

    /** A null name sends the frame back. Returns false if there is no such interface. */
    abstract boolean sendTo(String interfaceName);

    /** A port of -1 is kept. Returns false if the packet has no connection. */
    abstract boolean translate(int side, Address address, int port);

    abstract void writeLinkAddress(int side, long bits);

    abstract void writeAddress(int side, long high, long low);

    abstract void writePort(int side, int port);

    abstract void writeTtl(int ttl);

    abstract void writeDscp(int dscp);
}
