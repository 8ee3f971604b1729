// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/** A packet in the kernel. Each call of a handler gets a new one. */
final class KernelPacket extends Packet {
    private static final Hook[] HOOKS = {
        Hook.PRE_ROUTING, Hook.LOCAL_IN, Hook.FORWARD, Hook.LOCAL_OUT, Hook.POST_ROUTING,
        // XDP, and tc at ingress and egress.
        Hook.PRE_ROUTING, Hook.PRE_ROUTING, Hook.POST_ROUTING
    };
    private static final ConnectionState[] STATES = ConnectionState.values();

    // As in enum kjvm_service.
    private static final int TRACKING = 0;
    private static final int NAT = 1;
    private static final int SOCKET_LOOKUP = 2;

    /** What a native returns if its service has to be started first. */
    private static final int NEEDS_SERVICE = -2;

    /** Copying the start of the payload costs about as much as this many native reads. */
    private static final int READS_BEFORE_COPY = 2;

    /** The slot of the filter whose handler gets this packet. */
    private final int slot;

    /** The natives compare this with the number of the call that is in progress. */
    private final long serial;

    /** The first {@link #copied} bytes of this array, which is the carrier's, are the payload's. */
    private byte[] start;
    private int copied;
    private int nativeReads;

    KernelPacket(long serial, int slot) {
        this.serial = serial;
        this.slot = slot;
    }

    @Override
    public Address source() {
        return new Address(version() == 6, sourceHigh(), sourceLow());
    }

    @Override
    public Address destination() {
        return new Address(version() == 6, destinationHigh(), destinationLow());
    }

    @Override
    public Hook hook() {
        return HOOKS[hookNumber()];
    }

    @Override
    public ConnectionState connectionState() {
        return STATES[connectionNumber()];
    }

    @Override
    public byte[] bytes() {
        byte[] bytes = new byte[length()];

        getBytes(bytes);
        return bytes;
    }

    @Override
    public int payloadByte(int offset) {
        return isCopied(offset, 1) ? start[offset] & 0xff : readByte(offset);
    }

    @Override
    public int payloadShort(int offset) {
        return isCopied(offset, 2) ? copiedShort(offset) : readShort(offset);
    }

    @Override
    public int payloadInt(int offset) {
        return isCopied(offset, 4) ? copiedShort(offset) << 16 | copiedShort(offset + 2)
                : readInt(offset);
    }

    private int copiedShort(int offset) {
        return (start[offset] & 0xff) << 8 | start[offset + 1] & 0xff;
    }

    /** The call of payloadLength() throws unless this is the current packet of a carrier. */
    private boolean isCopied(int offset, int size) {
        if (offset < 0 || offset > payloadLength() - size) {
            return false;
        }
        if (start == null && nativeReads++ == READS_BEFORE_COPY) {
            start = ((Carrier) Thread.currentThread()).payload;
            copied = readStart(start);
        }
        return offset <= copied - size;
    }

    @Override
    public void setPayload(int offset, byte[] bytes) {
        copied = 0;
        writePayload(offset, bytes);
    }

    @Override
    public void replacePayload(byte[] bytes) {
        copied = 0;
        while (tryReplacePayload(bytes) == NEEDS_SERVICE) {
            Filter.start(slot, TRACKING);
        }
    }

    @Override
    public long socketOwner() {
        long owner;

        while ((owner = trySocketOwner()) == NEEDS_SERVICE) {
            Filter.start(slot, SOCKET_LOOKUP);
        }
        return owner;
    }

    @Override
    long exchangeConnectionMark(long mark) {
        long result;

        while ((result = tryConnectionMark(mark)) == NEEDS_SERVICE) {
            Filter.start(slot, TRACKING);
        }
        return result;
    }

    @Override
    boolean translate(int side, Address address, int port) {
        int result;

        while ((result = tryTranslate(side, address.high, address.low, port)) == NEEDS_SERVICE) {
            Filter.start(slot, NAT);
        }
        return result != 0;
    }

    @Override public native int version();
    @Override public native int protocol();
    @Override public native int length();
    @Override public native int sourcePort();
    @Override public native int destinationPort();
    @Override public native int tcpFlags();
    @Override public native int icmpType();
    @Override public native int icmpCode();
    @Override public native int ttl();
    @Override public native int dscp();
    @Override public native boolean isFragment();
    @Override public native boolean isMalformed();
    @Override public native String inputInterface();
    @Override public native String outputInterface();
    @Override public native int mark();
    @Override public native int payloadLength();
    @Override public native void getPayload(int offset, byte[] bytes);
    @Override public native void setMark(int mark);
    @Override public native int transportOffset();
    @Override public native int payloadOffset();
    @Override public native int etherType();
    @Override public native int vlan();
    @Override native int headerInt(int offset);
    @Override native long linkAddress(int side);
    @Override native void answer(byte[] bytes);
    @Override native boolean sendTo(String interfaceName);
    @Override native void writeLinkAddress(int side, long bits);
    @Override native void writeAddress(int side, long high, long low);
    @Override native void writePort(int side, int port);
    @Override native void writeTtl(int ttl);
    @Override native void writeDscp(int dscp);

    private native long sourceHigh();
    private native long sourceLow();
    private native long destinationHigh();
    private native long destinationLow();
    private native int readByte(int offset);
    private native int readShort(int offset);
    private native int readInt(int offset);
    private native int readStart(byte[] bytes);
    private native void writePayload(int offset, byte[] bytes);
    private native int hookNumber();
    private native int connectionNumber();
    private native void getBytes(byte[] bytes);
    private native int tryReplacePayload(byte[] bytes);
    private native long trySocketOwner();
    private native long tryConnectionMark(long mark);
    private native int tryTranslate(int side, long high, long low, int port);
}
