// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import kjvm.net.Headers.Known;

/**
 * A packet with which a handler can be tested on any JVM that has {@code kjvm-api.jar} on its class
 * path. It is made up, or read from a capture file.
 *
 * <pre>{@code
 * Packet query = TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53).withPayload(bytes);
 * assertEquals(Verdict.DROP, handler.handle(query));
 *
 * for (TestPacket packet : TestPacket.read(Path.of("yesterday.pcapng"))) {
 *     assertEquals(packet.recordedVerdict(), handler.handle(packet));
 * }
 * }</pre>
 *
 * <p>A made-up packet starts at {@code LOCAL_IN} on {@code eth0}, with a TTL of 64, as the first of
 * its connection. Its checksums are zero. Each {@code with} method changes the packet and returns
 * it. Unlike a real packet it stays valid, so that a test can check the handler's changes.
 *
 * <p>Once a packet's hook is known, from {@link #withHook}, {@link #withEthernet} or {@code kjvm
 * capture}, it refuses what the kernel would refuse there, such as {@link #dnat} at {@code FORWARD}.
 */
public final class TestPacket extends Packet {
    private static final int MOST_SENT = 16;

    private enum Fragment { NONE, FIRST, LATER }

    /** Changes are made to the whole packet. The handler is shown a fragment or a part of it. */
    private final Datagram whole;
    private Datagram shown;
    private Fragment fragment = Fragment.NONE;
    private boolean isTruncated;

    private final long[] linkAddresses;
    private final int etherType;
    private int vlan;
    private Hook hook;
    private boolean isHookKnown;
    private boolean isAtLink;
    private boolean keepsInput;
    private String input = "eth0";
    private String output = "eth0";
    private int mark;
    private ConnectionState state = ConnectionState.NEW;
    private long connectionMark;
    private long owner = -1;
    private Recording recording;

    private final boolean[] isTranslated = new boolean[2];
    private final List<byte[]> replies = new ArrayList<>();
    private final List<TestPacket> sentFrames = new ArrayList<>();

    private TestPacket(Datagram datagram, int etherType, long... linkAddresses) {
        whole = shown = datagram;
        this.etherType = etherType;
        this.linkAddresses = linkAddresses.clone();
    }

    TestPacket(LinkHeader link, Recording recording) {
        this(link.datagram, link.etherType, link.addresses);
        this.recording = recording;
        vlan = link.vlan;
        hook = link.isOutgoing ? Hook.POST_ROUTING : Hook.PRE_ROUTING;
    }

    private static TestPacket madeUp(int protocol, String source, String destination, int numbers) {
        Address from = Address.of(source);
        Address to = Address.of(destination);

        if (from.version() != to.version()) {
            throw new IllegalArgumentException(
                    source + " and " + destination + " are of different IP versions");
        }
        TestPacket packet = new TestPacket(Datagram.madeUp(protocol, from, to, numbers),
                from.isIpv6 ? LinkHeader.IPV6_TYPE : LinkHeader.IPV4_TYPE, -1, -1);

        packet.vlan = -1;
        packet.hook = Hook.LOCAL_IN;
        return packet;
    }

    private static int ports(int source, int destination) {
        return checked("a port", source, 0xffff) << 16 | checked("a port", destination, 0xffff);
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
        return madeUp(UDP, source, destination, ports(sourcePort, destinationPort));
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
        return madeUp(TCP, source, destination, ports(sourcePort, destinationPort))
                .withTcpFlags(SYN);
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
        return madeUp(Address.of(source).isIpv6 ? ICMPV6 : ICMP, source, destination,
                checked("a type", type, 0xff) << 24 | checked("a code", code, 0xff) << 16);
    }

    /**
     * {@return a packet of any protocol, with no payload} If the protocol has ports, they are 0
     * until {@link #withPorts} changes them.
     *
     * @param protocol such as 47 for GRE, or 132 for SCTP
     * @param source an IPv4 or IPv6 address
     * @param destination an address of the same version
     */
    public static TestPacket ip(int protocol, String source, String destination) {
        return madeUp(checked("a protocol", protocol, 0xff), source, destination, 0);
    }

    /**
     * {@return the IP packet that has these bytes, at {@code PRE_ROUTING}} It may be malformed.
     *
     * @param bytes from the IP header on, as {@link #bytes} returns them; they are copied
     */
    public static TestPacket of(byte[] bytes) {
        return parse(LinkHeader.RAW, bytes);
    }

    /**
     * {@return the Ethernet frame that has these bytes, at XDP or tc} It need not be IP.
     *
     * @param bytes from the Ethernet header on; they are copied
     */
    public static TestPacket frame(byte[] bytes) {
        return parse(LinkHeader.ETHERNET, bytes).atLink();
    }

    private static TestPacket parse(int linkType, byte[] bytes) {
        return new TestPacket(new LinkHeader(linkType, bytes, bytes.length, ByteOrder.BIG_ENDIAN),
                null);
    }

    /**
     * {@return the packets of a pcap or pcapng file, in order} The file may be compressed with gzip.
     *
     * <p>A packet from {@code kjvm capture} is at the hook where it was recorded, with all that its
     * handler could read there. Any other is at {@code PRE_ROUTING}, or at {@code POST_ROUTING} if
     * the file says that it was sent. A frame that is not IP has the {@link #version} 0. If only the
     * start of a packet was captured, reading the rest throws {@link IllegalStateException}.
     *
     * @param file which
     * @throws IOException if it cannot be read, is damaged, or has an unknown link type
     */
    public static List<TestPacket> read(Path file) throws IOException {
        List<TestPacket> packets = new ArrayList<>();

        read(file, packets::add);
        return packets;
    }

    /**
     * {@return the packets of a capture in a stream, such as a test's resource}
     *
     * @param stream is read to its end, and is not closed
     * @throws IOException as for {@link #read(Path)}
     */
    public static List<TestPacket> read(InputStream stream) throws IOException {
        List<TestPacket> packets = new ArrayList<>();

        read(Objects.requireNonNull(stream, "stream"), "the capture", packets::add);
        return packets;
    }

    /**
     * Reads a capture file one packet at a time. This suits a file that is too large for the heap,
     * and gives the packets that come before any damage.
     *
     * @param file which
     * @param action gets each packet
     * @throws IOException as for {@link #read(Path)}
     */
    public static void read(Path file, Consumer<? super TestPacket> action) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            read(stream, file.toString(), action);
        }
    }

    private static void read(InputStream stream, String name, Consumer<? super TestPacket> action)
            throws IOException {
        CaptureFile file = new CaptureFile(stream, name);

        for (TestPacket packet; (packet = file.next()) != null;) {
            action.accept(packet);
        }
    }

    /** {@return what its capture file says of this packet, or null if it is not from a file} */
    public Recording recording() {
        return recording;
    }

    /** {@return the verdict that {@code kjvm capture} has recorded for this packet, or null} */
    public Verdict recordedVerdict() {
        return recording == null ? null : recording.verdict();
    }

    /** {@return a packet like this one as it is now, for which nothing has been sent or translated} */
    public TestPacket copy() {
        TestPacket copy = new TestPacket(whole.copy(), etherType, linkAddresses);

        copy.fragment = fragment;
        copy.isTruncated = isTruncated;
        copy.vlan = vlan;
        copy.hook = hook;
        copy.isHookKnown = isHookKnown;
        copy.isAtLink = isAtLink;
        copy.keepsInput = keepsInput;
        copy.recording = recording;
        return copy.withInterfaces(input, output).withMark(mark).withConnectionState(state)
                .withConnectionMark(connectionMark).withSocketOwner(owner).show();
    }

    private TestPacket show() {
        shown = fragment == Fragment.NONE ? whole : whole.fragment(fragment == Fragment.FIRST);
        shown = isTruncated ? shown.truncated() : shown;
        return this;
    }

    /** Returns the whole packet's headers, if they can be built on. */
    private Headers transportHeaders() {
        checkWritable(whole.headers().transport != 0);
        return whole.headers();
    }

    private int tcpHeaderAt() {
        if (protocol() != TCP) {
            throw new IllegalStateException("only a TCP segment has this field");
        }
        return transportHeaders().transport;
    }

    /**
     * {@return this packet, with another payload}
     *
     * @param bytes the payload, which is copied
     */
    public TestPacket withPayload(byte[] bytes) {
        int start = whole.version == 0 ? 0 : transportHeaders().payload;

        checked("a payload's length", bytes.length, longest() - start);
        whole.replacePayload(bytes);
        return show();
    }

    private int longest() {
        return 0xffff + (whole.version == 6 ? Headers.IPV6_SIZE : 0);
    }

    /**
     * {@return this packet, with other ports}
     *
     * @param source the sender's
     * @param destination the receiver's
     */
    public TestPacket withPorts(int source, int destination) {
        checkWritable(whole.headers().ports[SOURCE] >= 0);
        whole.write(whole.headers().transport,
                ByteBuffer.allocate(4).putInt(ports(source, destination)).array());
        return show();
    }

    /**
     * {@return this TCP segment, with other flags}
     *
     * @param flags such as {@code SYN | ACK}
     */
    public TestPacket withTcpFlags(int flags) {
        whole.write(tcpHeaderAt() + 13, (byte) checked("the sum of the flags", flags, 0xff));
        return show();
    }

    /**
     * {@return this TCP segment, with other sequence numbers} Only their low 32 bits count.
     *
     * @param first the number of its first byte
     * @param expected the acknowledgment number
     */
    public TestPacket withTcpSequence(long first, long expected) {
        whole.write(tcpHeaderAt() + 4,
                ByteBuffer.allocate(8).putInt((int) first).putInt((int) expected).array());
        return show();
    }

    /**
     * {@return this TCP segment, with another window}
     *
     * @param window from 0 to 65,535
     */
    public TestPacket withTcpWindow(int window) {
        whole.writeShort(tcpHeaderAt() + 14, checked("a window", window, 0xffff));
        return show();
    }

    /**
     * {@return this TCP segment, with options}
     *
     * @param bytes up to 40; they are copied, and padded to a multiple of four
     */
    public TestPacket withTcpOptions(byte[] bytes) {
        int length = checked("the options' length", bytes.length, 40) + 3 & ~3;

        checked("the segment's length",
                tcpHeaderAt() + Headers.TCP_SIZE + length + whole.headers().payloadLength, longest());
        whole.replaceTcpOptions(Arrays.copyOf(bytes, length));
        return show();
    }

    /**
     * {@return this packet, with another time to live}
     *
     * @param ttl from 0 to 255
     */
    public TestPacket withTtl(int ttl) {
        checkWritable(isWholeIp());
        whole.setTtl(checked("a TTL", ttl, 0xff));
        return show();
    }

    /**
     * {@return this packet, with another differentiated services code point}
     *
     * @param dscp from 0 to 63
     */
    public TestPacket withDscp(int dscp) {
        checkWritable(isWholeIp());
        whole.setDscp(checked("a DSCP", dscp, 0x3f));
        return show();
    }

    /**
     * {@return this packet, with a mark}
     *
     * @param number what {@link #mark} is to return
     */
    public TestPacket withMark(int number) {
        mark = number;
        return this;
    }

    /**
     * {@return this packet, with a mark on its connection}
     *
     * @param number only its low 32 bits count
     */
    public TestPacket withConnectionMark(long number) {
        connectionMark = number & 0xffffffffL;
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
        return atLink();
    }

    /**
     * {@return this packet, as a frame with a VLAN tag at XDP or tc}
     *
     * @param id from 0 to 4,095
     */
    public TestPacket withVlan(int id) {
        vlan = checked("a VLAN's ID", id, 0xfff);
        return atLink();
    }

    private TestPacket atLink() {
        isAtLink = true;
        return withHook(hook == Hook.POST_ROUTING ? hook : Hook.PRE_ROUTING);
    }

    /** The kernel may know the input interface of a forwarded packet even at the last hook. */
    TestPacket recordedAt(Hook where, boolean isLink, String in, String out) {
        isAtLink = isLink;
        keepsInput = where == Hook.POST_ROUTING;
        return withHook(where).withInterfaces(in, out);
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

    /**
     * {@return this packet, at another hook}
     *
     * @param where the hook
     */
    public TestPacket withHook(Hook where) {
        hook = Objects.requireNonNull(where);
        isHookKnown = true;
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
        checkWritable(!transportHeaders().isFragment);
        fragment = first ? Fragment.FIRST : Fragment.LATER;
        return show();
    }

    /** {@return this packet, cut off in the middle of its transport header} */
    public TestPacket withTruncation() {
        checkWritable(transportHeaders().payload > transportHeaders().transport);
        isTruncated = true;
        return show();
    }

    /** {@return the payloads that the handler has passed to {@link #reply}} */
    public List<byte[]> replies() {
        return List.copyOf(replies);
    }

    /** {@return the interfaces to which the handler has redirected this frame, or sent it back} */
    public List<String> redirects() {
        return sentFrames.stream().map(TestPacket::outputInterface).toList();
    }

    /** {@return the frames that went to the interfaces of {@link #redirects}, as they were sent} */
    public List<TestPacket> sentFrames() {
        return List.copyOf(sentFrames);
    }

    /** {@return whether {@link #dnat} has taken effect} The packet then has the new destination. */
    public boolean isDestinationTranslated() {
        return isTranslated[DESTINATION];
    }

    /** {@return whether {@link #snat} has taken effect} The packet then has the new source. */
    public boolean isSourceTranslated() {
        return isTranslated[SOURCE];
    }

    private Headers ip() {
        return shown.headers(Known.IP);
    }

    private Headers all() {
        return shown.headers();
    }

    @Override public Hook hook() { return hook; }
    @Override public int version() { return whole.version; }
    @Override public int protocol() { return ip().protocol; }
    @Override public int length() { return ip().length; }
    @Override public Address source() { return ip().addresses[SOURCE]; }
    @Override public Address destination() { return ip().addresses[DESTINATION]; }
    @Override public int ttl() { return ip().ttl; }
    @Override public int dscp() { return ip().dscp; }
    @Override public boolean isFragment() { return ip().isFragment; }
    @Override public int sourcePort() { return all().ports[SOURCE]; }
    @Override public int destinationPort() { return all().ports[DESTINATION]; }
    @Override public int tcpFlags() { return all().tcpFlags; }
    @Override public int icmpType() { return all().icmpType; }
    @Override public int icmpCode() { return all().icmpCode; }
    @Override public boolean isMalformed() { return all().isMalformed || isTruncated; }
    @Override public int transportOffset() { return all().transport == 0 ? -1 : all().transport; }
    @Override public int payloadOffset() { return all().transport == 0 ? -1 : all().payload; }
    @Override public int payloadLength() { return all().payloadLength; }
    @Override public int payloadByte(int offset) { return part(offset, 1).get() & 0xff; }
    @Override public int payloadShort(int offset) { return part(offset, 2).getChar(); }
    @Override public int payloadInt(int offset) { return part(offset, 4).getInt(); }
    @Override public byte[] bytes() { return shown.contents(); }
    @Override public int mark() { return mark; }
    @Override public void setMark(int mark) { this.mark = mark; }
    @Override public ConnectionState connectionState() { return state; }
    @Override public int etherType() { return etherType; }
    @Override public int vlan() { return vlan; }
    @Override public long socketOwner() { return owner; }
    @Override int headerInt(int offset) { return shown.part(offset, 4).getInt(); }
    @Override long linkAddress(int side) { return linkAddresses[side]; }
    @Override String describeUnreadable() { return "a packet whose headers were not captured"; }

    @Override
    public String inputInterface() {
        return hook.compareTo(Hook.FORWARD) <= 0 || keepsInput ? input : "";
    }

    @Override
    public String outputInterface() {
        return hook.compareTo(Hook.FORWARD) >= 0 ? output : "";
    }

    private ByteBuffer part(int offset, int length) {
        return shown.part(all().payload + Objects.checkFromIndexSize(offset, length, payloadLength()),
                length);
    }

    @Override
    public void getPayload(int offset, byte[] bytes) {
        part(offset, bytes.length).get(bytes);
    }

    private static void check(boolean isPossible, String otherwise) {
        if (!isPossible) {
            throw new IllegalStateException(otherwise);
        }
    }

    private static void checkWritable(boolean isPossible) {
        check(isPossible, "this packet lacks that field, or has a checksum that cannot be kept right");
    }

    private boolean isWholeIp() {
        return whole.version != 0 && !whole.headers().isMalformed;
    }

    @Override
    public void setPayload(int offset, byte[] bytes) {
        part(offset, bytes.length);
        checkWritable(whole.version == 0 || shown.checksumAt() != 0);
        whole.write(whole.headers().payload + offset, bytes);
        show();
    }

    @Override
    public void replacePayload(byte[] bytes) {
        if (bytes.length == payloadLength()) {
            setPayload(0, bytes);
            return;
        }
        boolean isSegment = protocol() == TCP && transportOffset() >= 0;

        check(!isSegment || (payloadLength() > 0 && (tcpFlags() & (SYN | RST | URG)) == 0),
                "a TCP segment can change its length only if it has data, and none of the flags "
                        + "SYN, RST and URG");
        checkWritable(shown.checksumAt() != 0 && !isFragment() && (isSegment || !whole.isMerged));
        check(bytes.length <= longest() - payloadOffset(), "the packet would be too long for IP");
        withPayload(bytes);
    }

    @Override
    long exchangeConnectionMark(long number) {
        if (number >= 0) {
            check(hasConnection(), "this packet belongs to no tracked connection");
            connectionMark = number;
        }
        return hasConnection() ? connectionMark : -1;
    }

    private boolean hasConnection() {
        return state != ConnectionState.INVALID && state != ConnectionState.UNTRACKED && !isAtLink
                && version() != 0 && !isFragment() && !isMalformed();
    }

    private void checkRoomToSend() {
        check(replies.size() + sentFrames.size() < MOST_SENT,
                "one call of a handler may answer or redirect " + MOST_SENT + " times");
    }

    @Override
    void answer(byte[] bytes) {
        int headers = (version() == 4 ? Headers.IPV4_SIZE : Headers.IPV6_SIZE) + Headers.UDP_SIZE;

        check(protocol() == UDP && transportOffset() >= 0,
                "only a UDP datagram can be answered with reply()");
        check(bytes.length <= longest() - headers, "the answer would be too long for IP");
        checkRoomToSend();
        replies.add(bytes.clone());
    }

    @Override
    boolean sendTo(String interfaceName) {
        check(linkAddresses[SOURCE] >= 0 && (interfaceName != null || hook != Hook.POST_ROUTING),
                "this needs XDP or tc, and Ethernet interfaces; sendBack() also needs a frame that"
                + " has arrived");
        checkRoomToSend();
        TestPacket sent = copy().withHook(Hook.POST_ROUTING)
                .withInterfaces("", interfaceName == null ? input : interfaceName);

        if (interfaceName == null) {
            sent.linkAddresses[SOURCE] = linkAddresses[DESTINATION];
            sent.linkAddresses[DESTINATION] = linkAddresses[SOURCE];
        }
        return sentFrames.add(sent);
    }

    @Override
    boolean translate(int side, Address address, int port) {
        boolean isRightHook = side == SOURCE ? hook == Hook.POST_ROUTING || hook == Hook.LOCAL_IN
                : hook == Hook.PRE_ROUTING || hook == Hook.LOCAL_OUT;

        check(!isAtLink && (isRightHook || !isHookKnown),
                "dnat() works at PRE_ROUTING and LOCAL_OUT, and snat() at POST_ROUTING and LOCAL_IN");
        if (hasConnection() && state == ConnectionState.NEW) {
            whole.setAddress(side, address);
            if (port >= 0 && whole.headers().ports[side] >= 0) {
                whole.writeShort(whole.headers().transport + 2 * side, port);
            }
            isTranslated[side] = true;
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
        checkWritable(!isMalformed() && (!shown.hasPseudoHeader() || shown.checksumAt() != 0));
        whole.setAddress(side, new Address(version() == 6, high, low));
        show();
    }

    @Override
    void writePort(int side, int port) {
        checkWritable(all().ports[side] >= 0 && shown.checksumAt() != 0);
        whole.writeShort(whole.headers().transport + 2 * side, port);
        show();
    }

    @Override
    void writeTtl(int ttl) {
        checkWritable(!isMalformed());
        withTtl(ttl);
    }

    @Override
    void writeDscp(int dscp) {
        checkWritable(!isMalformed());
        withDscp(dscp);
    }
}
