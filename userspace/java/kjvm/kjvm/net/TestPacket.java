// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A made-up packet, with which a handler can be tested on any JVM that has
 * {@code kjvm-api.jar} on its class path.
 *
 * <pre>{@code
 * Packet query = TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53).withPayload(bytes);
 * assertEquals(Verdict.DROP, handler.handle(query));
 * }</pre>
 *
 * <p>It is built from its fields, so nothing is parsed. It starts at {@code LOCAL_IN} on
 * {@code eth0}, with a TTL of 64, as the first of its connection. Each {@code with} method changes
 * it and returns it. Unlike a real packet it stays valid, so that a test can check the handler's
 * changes.
 */
public final class TestPacket extends Packet {
    private static final int FRAGMENT_HEADER = 44;

    private final int protocol;
    private final Address[] addresses;
    /** The ports, or ICMP's type and code. */
    private final int[] numbers;
    private int tcpFlags;
    private byte[] payload = new byte[0];
    private int ttl = 64;
    private int dscp;
    private int mark;
    private Hook hook = Hook.LOCAL_IN;
    private String input = "eth0";
    private String output = "eth0";
    private ConnectionState state = ConnectionState.NEW;
    private boolean fragment;
    private boolean laterFragment;
    private boolean malformed;
    private int sequence;
    private int acknowledgment;
    private byte[] options = new byte[0];
    private long connectionMark;
    private long owner = -1;
    private final long[] linkAddresses = {-1, -1};
    private final List<byte[]> replies = new ArrayList<>();
    private final List<String> redirects = new ArrayList<>();

    private TestPacket(int protocol, String source, String destination, int first, int second) {
        this.protocol = protocol;
        addresses = new Address[] {Address.of(source), Address.of(destination)};
        numbers = new int[] {first, second};
        if (addresses[SOURCE].version() != addresses[DESTINATION].version()) {
            throw new IllegalArgumentException(
                    source + " and " + destination + " are of different IP versions");
        }
    }

    /**
     * {@return a UDP datagram with no payload}
     *
     * @param source an IPv4 or IPv6 address
     * @param sourcePort its port
     * @param destination an address of the same version
     * @param destinationPort its port
     */
    public static TestPacket udp(String source, int sourcePort, String destination,
            int destinationPort) {
        return new TestPacket(UDP, source, destination, checked("a port", sourcePort, 0xffff),
                checked("a port", destinationPort, 0xffff));
    }

    /**
     * {@return a TCP segment with the flag {@code SYN} and no payload}
     *
     * @param source an IPv4 or IPv6 address
     * @param sourcePort its port
     * @param destination an address of the same version
     * @param destinationPort its port
     */
    public static TestPacket tcp(String source, int sourcePort, String destination,
            int destinationPort) {
        return new TestPacket(TCP, source, destination, checked("a port", sourcePort, 0xffff),
                checked("a port", destinationPort, 0xffff)).withTcpFlags(SYN);
    }

    /**
     * {@return an ICMP message or, between IPv6 addresses, an ICMPv6 one}
     *
     * @param source an IPv4 or IPv6 address
     * @param destination an address of the same version
     * @param type of the message
     * @param code of the message
     */
    public static TestPacket icmp(String source, String destination, int type, int code) {
        return new TestPacket(Address.of(source).isIpv6 ? ICMPV6 : ICMP, source, destination,
                checked("a type", type, 0xff), checked("a code", code, 0xff));
    }

    /**
     * {@return this packet, with another payload}
     *
     * @param bytes the payload, which is copied
     */
    public TestPacket withPayload(byte[] bytes) {
        checked("a payload's length", bytes.length, 0xffff - 40);
        payload = bytes.clone();
        return this;
    }

    /**
     * {@return this TCP segment, with other flags}
     *
     * @param flags such as {@code SYN | ACK}
     */
    public TestPacket withTcpFlags(int flags) {
        if (protocol != TCP) {
            throw new IllegalStateException("only TCP has these flags");
        }
        tcpFlags = checked("the sum of the flags", flags, 0xff);
        return this;
    }

    /**
     * {@return this TCP segment, with other sequence numbers} Only their low 32 bits count.
     *
     * @param first the number of its first byte
     * @param expected the acknowledgment number
     */
    public TestPacket withTcpSequence(long first, long expected) {
        sequence = (int) first;
        acknowledgment = (int) expected;
        return this;
    }

    /**
     * {@return this TCP segment, with options}
     *
     * @param bytes up to 40; they are copied, and padded to a multiple of four
     */
    public TestPacket withTcpOptions(byte[] bytes) {
        options = Arrays.copyOf(bytes, checked("the options' length", bytes.length, 40) + 3 & ~3);
        return this;
    }

    /**
     * {@return this packet, as a frame at XDP or tc}
     *
     * @param source the sender's Ethernet address
     * @param destination the receiver's
     */
    public TestPacket withEthernet(String source, String destination) {
        linkAddresses[SOURCE] = MacAddress.of(source).bits();
        linkAddresses[DESTINATION] = MacAddress.of(destination).bits();
        return withHook(Hook.PRE_ROUTING);
    }

    /**
     * {@return this packet, with a local socket}
     *
     * @param user what {@link #socketOwner} is to return
     */
    public TestPacket withSocketOwner(long user) {
        owner = user;
        return this;
    }

    /** {@return the payloads that the handler has passed to {@link #reply}} */
    public List<byte[]> replies() {
        return List.copyOf(replies);
    }

    /** {@return the interfaces to which the handler has redirected this frame, or sent it back} */
    public List<String> redirects() {
        return List.copyOf(redirects);
    }

    /**
     * {@return this packet, at another hook}
     *
     * @param where the hook
     */
    public TestPacket withHook(Hook where) {
        hook = Objects.requireNonNull(where);
        return this;
    }

    /**
     * {@return this packet, on other interfaces}
     *
     * @param in the input interface, for the hooks that have one
     * @param out the output interface, for the hooks that have one
     */
    public TestPacket withInterfaces(String in, String out) {
        input = Objects.requireNonNull(in);
        output = Objects.requireNonNull(out);
        return this;
    }

    /**
     * {@return this packet, with another connection state}
     *
     * @param connection what {@link #connectionState} is to return
     */
    public TestPacket withConnectionState(ConnectionState connection) {
        state = Objects.requireNonNull(connection);
        return this;
    }

    /**
     * {@return this packet, as a fragment}
     *
     * @param first whether it is the first fragment. Only that has a transport header.
     */
    public TestPacket withFragmentation(boolean first) {
        fragment = true;
        laterFragment = !first;
        return this;
    }

    /** {@return this packet, cut off in the middle of its transport header} */
    public TestPacket withTruncation() {
        malformed = true;
        return this;
    }

    private boolean hasTransport() {
        return !laterFragment && !malformed;
    }

    private boolean isIcmp() {
        return protocol == ICMP || protocol == ICMPV6;
    }

    private int number(boolean icmp, int which) {
        return hasTransport() && icmp == isIcmp() ? numbers[which] : -1;
    }

    @Override public Hook hook() { return hook; }
    @Override public int version() { return addresses[SOURCE].version(); }
    @Override public int protocol() { return protocol; }
    @Override public int length() { return bytes().length; }
    @Override public Address source() { return addresses[SOURCE]; }
    @Override public Address destination() { return addresses[DESTINATION]; }
    @Override public int sourcePort() { return number(false, SOURCE); }
    @Override public int destinationPort() { return number(false, DESTINATION); }
    @Override public int tcpFlags() { return hasTransport() ? tcpFlags : 0; }
    @Override public int icmpType() { return number(true, 0); }
    @Override public int icmpCode() { return number(true, 1); }
    @Override public int ttl() { return ttl; }
    @Override public int dscp() { return dscp; }
    @Override public boolean isFragment() { return fragment; }
    @Override public boolean isMalformed() { return malformed; }
    @Override public int mark() { return mark; }
    @Override public ConnectionState connectionState() { return state; }
    @Override public int payloadLength() { return hasTransport() ? payload.length : 0; }
    @Override public int payloadByte(int offset) { return part(offset, 1).get() & 0xff; }
    @Override public int payloadShort(int offset) { return part(offset, 2).getChar(); }
    @Override public int payloadInt(int offset) { return part(offset, 4).getInt(); }
    @Override public int transportOffset() { return hasTransport() ? ipSize() : -1; }
    @Override public int etherType() { return version() == 4 ? 0x0800 : 0x86dd; }
    @Override public int vlan() { return -1; }
    @Override public long socketOwner() { return owner; }
    @Override int headerInt(int offset) { return ByteBuffer.wrap(bytes()).getInt(offset); }
    @Override long linkAddress(int side) { return linkAddresses[side]; }

    @Override
    public int payloadOffset() {
        return hasTransport() ? ipSize() + transportSize() : -1;
    }

    @Override
    public String inputInterface() {
        return hook.compareTo(Hook.FORWARD) <= 0 ? input : "";
    }

    @Override
    public String outputInterface() {
        return hook.compareTo(Hook.FORWARD) >= 0 ? output : "";
    }

    @Override
    public void getPayload(int offset, byte[] bytes) {
        part(offset, bytes.length).get(bytes);
    }

    @Override
    public void setPayload(int offset, byte[] bytes) {
        ByteBuffer part = part(offset, bytes.length);

        checkWritable(hasTransport());
        part.put(bytes);
    }

    @Override
    public void setMark(int mark) {
        this.mark = mark;
    }

    @Override
    public void replacePayload(byte[] bytes) {
        checkWritable(hasTransport()
                && (bytes.length == payload.length || (protocol != TCP && !fragment)));
        withPayload(bytes);
    }

    @Override
    long exchangeConnectionMark(long mark) {
        if (mark >= 0) {
            checkWritable(hasConnection());
            connectionMark = mark;
        }
        return hasConnection() ? connectionMark : -1;
    }

    private boolean hasConnection() {
        return state != ConnectionState.INVALID && state != ConnectionState.UNTRACKED && !fragment
                && !malformed;
    }

    @Override
    void answer(byte[] bytes) {
        if (protocol != UDP || !hasTransport()) {
            throw new IllegalStateException("only a UDP datagram can be answered with reply()");
        }
        replies.add(bytes.clone());
    }

    @Override
    boolean sendTo(String interfaceName) {
        checkWritable(linkAddresses[SOURCE] >= 0);
        return redirects.add(interfaceName == null ? input : interfaceName);
    }

    @Override
    boolean translate(int side, Address address, int port) {
        if (hasConnection() && state == ConnectionState.NEW) {
            addresses[side] = address;
            numbers[side] = port < 0 || isIcmp() ? numbers[side] : port;
        }
        return hasConnection();
    }

    @Override
    void writeLinkAddress(int side, long bits) {
        checkWritable(linkAddresses[side] >= 0);
        linkAddresses[side] = bits;
    }

    @Override
    void writeAddress(int side, long high, long low) {
        checkWritable(true);
        addresses[side] = new Address(version() == 6, high, low);
    }

    @Override
    void writePort(int side, int port) {
        checkWritable(number(false, side) >= 0);
        numbers[side] = port;
    }

    @Override
    void writeTtl(int ttl) {
        checkWritable(true);
        this.ttl = ttl;
    }

    @Override
    void writeDscp(int dscp) {
        checkWritable(true);
        this.dscp = dscp;
    }

    private ByteBuffer part(int offset, int length) {
        return ByteBuffer.wrap(payload, Objects.checkFromIndexSize(offset, length, payloadLength()),
                length);
    }

    private void checkWritable(boolean hasField) {
        if (malformed || !hasField) {
            throw new IllegalStateException(
                    "this packet lacks that field, or has a checksum that cannot be kept right");
        }
    }

    private int ipSize() {
        return version() == 4 ? 20 : fragment ? 48 : 40;
    }

    private int transportSize() {
        return laterFragment ? 0 : protocol == TCP ? 20 + options.length : 8;
    }

    /** {@return the packet with the shortest headers, and with zero for its checksums} */
    @Override
    public byte[] bytes() {
        int transportSize = transportSize();
        ByteBuffer out = ByteBuffer.allocate(ipSize()
                + (malformed ? transportSize / 2 : transportSize + payload.length));
        ByteBuffer transport = ByteBuffer.allocate(20 + options.length);

        putIpHeader(out);
        if (isIcmp()) {
            transport.put((byte) numbers[0]).put((byte) numbers[1]);
        } else {
            transport.putChar((char) numbers[SOURCE]).putChar((char) numbers[DESTINATION]);
            if (protocol == TCP) {
                transport.putInt(sequence).putInt(acknowledgment).put(20, options);
            }
            transport.putChar(protocol == UDP ? 4 : 12, (char) (protocol == UDP
                    ? transportSize + payload.length : transportSize / 4 << 12 | tcpFlags));
        }
        out.put(transport.array(), 0, Math.min(transportSize, out.remaining()));
        return out.put(payload, 0, out.remaining()).array();
    }

    private void putIpHeader(ByteBuffer out) {
        int length = out.capacity();

        if (version() == 4) {
            out.putInt(0x45 << 24 | dscp << 18 | length);
            out.putInt(laterFragment ? 1 : fragment ? 0x2000 : 0);
            out.putInt(ttl << 24 | protocol << 16);
        } else {
            out.putInt(6 << 28 | dscp << 22);
            out.putInt(length - 40 << 16 | (fragment ? FRAGMENT_HEADER : protocol) << 8 | ttl);
        }
        out.put(source().bytes()).put(destination().bytes());
        if (version() == 6 && fragment) {
            out.putInt(protocol << 24 | (laterFragment ? 8 : 1)).putInt(0);
        }
    }
}
