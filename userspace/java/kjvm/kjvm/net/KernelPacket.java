// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/** A packet in the kernel. The VM makes one of these for each call of a handler. */
final class KernelPacket extends Packet {
    private static final Hook[] HOOKS = Hook.values();
    private static final ConnectionState[] STATES = ConnectionState.values();

    /** The slot of the filter whose handler gets this packet. */
    int slot;

    private KernelPacket() {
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

    @Override public native int version();
    @Override public native int protocol();
    @Override public native int length();
    @Override public native Address source();
    @Override public native Address destination();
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
    @Override public native int payloadByte(int offset);
    @Override public native int payloadShort(int offset);
    @Override public native int payloadInt(int offset);
    @Override public native void getPayload(int offset, byte[] bytes);
    @Override public native void setPayload(int offset, byte[] bytes);
    @Override public native void setMark(int mark);
    @Override native void writeAddress(int side, long high, long low);
    @Override native void writePort(int side, int port);
    @Override native void writeTtl(int ttl);
    @Override native void writeDscp(int dscp);

    private native int hookNumber();
    private native int connectionNumber();
    private native void getBytes(byte[] bytes);
}
