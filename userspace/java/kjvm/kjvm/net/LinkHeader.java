// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Takes the link header off a frame, for each link type of pcap that {@link TestPacket} reads. */
final class LinkHeader {
    static final int ETHERNET = 1;
    static final int RAW = 101;
    static final int IPV4_TYPE = 0x0800;
    static final int IPV6_TYPE = 0x86dd;

    private static final int NULL = 0;
    private static final int PPP = 9;
    private static final int OLD_RAW = 12;
    private static final int OPENBSD_RAW = 14;
    private static final int LOOP = 108;
    private static final int LINUX_SLL = 113;
    private static final int IPV4 = 228;
    private static final int IPV6 = 229;
    private static final int NFLOG = 239;
    private static final int LINUX_SLL2 = 276;

    private static final int MOST_TAGS = 8;
    private static final int OUTGOING = 4;
    private static final int NFLOG_PAYLOAD = 9;

    /** What the link header has said. An Ethernet address is -1 if there is none. */
    final long[] addresses = {-1, -1};
    int etherType;
    int vlan = -1;
    boolean isOutgoing;
    final Datagram datagram;

    private final ByteBuffer frame;
    private int size;

    /**
     * Reads a frame of {@code wholeSize} bytes, of which these are the first. The byte order is the
     * file's. Throws an IllegalArgumentException for an unknown link type.
     */
    LinkHeader(int type, byte[] bytes, int wholeSize, ByteOrder order) {
        boolean isComplete = true;

        frame = ByteBuffer.wrap(bytes);
        size = wholeSize;
        try {
            readHeader(type, order);
            readTags();
        } catch (IndexOutOfBoundsException cutShort) {
            isComplete = false;
        }
        // If a snapshot ends in the link header, the empty IP packet makes every getter say so.
        boolean isUnknown = !isComplete && bytes.length < wholeSize;
        int start = isUnknown ? bytes.length : frame.position();
        int version = isUnknown || etherType == IPV4_TYPE ? 4 : etherType == IPV6_TYPE ? 6 : 0;

        datagram = new Datagram(version, Arrays.copyOfRange(bytes, start, frame.limit()),
                isUnknown ? Math.max(size, Headers.IPV4_SIZE) : size - start);
        datagram.hasBadLink = !isComplete || isTag();
    }

    private void readHeader(int type, ByteOrder order) {
        switch (type) {
            case ETHERNET -> {
                end(14, frame.getChar(12));
                addresses[Packet.DESTINATION] = frame.getLong(0) >>> 16;
                addresses[Packet.SOURCE] = frame.getLong(6) >>> 16;
            }
            case LINUX_SLL -> {
                end(16, frame.getChar(14));
                isOutgoing = frame.getChar(0) == OUTGOING;
            }
            case LINUX_SLL2 -> {
                end(20, frame.getChar(0));
                isOutgoing = frame.get(10) == OUTGOING;
            }
            // The header is an address family, in a byte order that the file does not record.
            case NULL, LOOP -> end(4, typeOfFamily(frame.get(0) | frame.get(3)));
            case RAW, OLD_RAW, OPENBSD_RAW -> end(0, frame.get(0) >> 4 == 6 ? IPV6_TYPE : IPV4_TYPE);
            case IPV4 -> end(0, IPV4_TYPE);
            case IPV6 -> end(0, IPV6_TYPE);
            case PPP -> readPpp();
            case NFLOG -> readNflog(order);
            default -> throw new IllegalArgumentException("its link type is " + type
                    + ", and TestPacket reads only Ethernet, Linux's cooked captures, raw IP,"
                    + " BSD's loopback, PPP and NFLOG");
        }
    }

    private void end(int headerSize, int type) {
        if (headerSize > frame.limit()) {
            throw new IndexOutOfBoundsException();
        }
        frame.position(headerSize);
        etherType = type;
    }

    /** Each system has its own number for IPv6. */
    private static int typeOfFamily(int family) {
        return switch (family) {
            case 2 -> IPV4_TYPE;
            case 10, 23, 24, 28, 30 -> IPV6_TYPE;
            default -> 0;
        };
    }

    /** The address and control bytes may be missing, and so may the protocol's first byte. */
    private void readPpp() {
        int at = frame.getChar(0) == 0xff03 ? 2 : 0;
        boolean isShort = (frame.get(at) & 1) != 0;
        int protocol = isShort ? frame.get(at) : frame.getChar(at);

        end(at + (isShort ? 1 : 2), protocol == 0x21 ? IPV4_TYPE : protocol == 0x57 ? IPV6_TYPE : 0);
    }

    /** The packet is one of several attributes. */
    private void readNflog(ByteOrder order) {
        ByteBuffer attributes = frame.duplicate().order(order);
        int at = 4;

        while (attributes.getChar(at + 2) != NFLOG_PAYLOAD) {
            at += Math.max(attributes.getChar(at), 4) + 3 & ~3;
        }
        end(at + 4, typeOfFamily(frame.get(0)));
        size = Math.min(size, at + Math.max(attributes.getChar(at), 4));
        frame.limit(Math.min(size, frame.limit()));
    }

    private boolean isTag() {
        return etherType == 0x8100 || etherType == 0x88a8;
    }

    private void readTags() {
        for (int count = 0; isTag() && count < MOST_TAGS; count++) {
            int tag = frame.getInt(frame.position());

            vlan = count == 0 ? tag >> 16 & 0xfff : vlan;
            end(frame.position() + 4, tag & 0xffff);
        }
    }
}
