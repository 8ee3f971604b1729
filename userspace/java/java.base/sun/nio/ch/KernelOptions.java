// SPDX-License-Identifier: GPL-2.0
package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;
import static sun.nio.ch.KernelAddresses.struct;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;

/** The natives for socket options and multicast groups, of Net and of LinuxSocketOptions. */
final class KernelOptions {
    private static final int SOCKET = 1;
    private static final int SO_REUSEADDR = 2;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int SO_LINGER = 13;
    private static final int SO_PEERCRED = 17;

    private static final int TCP = 6;
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_QUICKACK = 12;

    private static final int IP = 0;
    private static final int IP_TOS = 1;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IP_MULTICAST_IF = 32;
    private static final int IP_ADD_MEMBERSHIP = 35;
    private static final int IP_DROP_MEMBERSHIP = 36;
    private static final int IP_UNBLOCK_SOURCE = 37;
    private static final int IP_BLOCK_SOURCE = 38;
    private static final int IP_ADD_SOURCE_MEMBERSHIP = 39;
    private static final int IP_DROP_SOURCE_MEMBERSHIP = 40;
    private static final int IP_MULTICAST_ALL = 49;

    private static final int IPV6 = 41;
    private static final int IPV6_MULTICAST_IF = 17;
    private static final int IPV6_ADD_MEMBERSHIP = 20;
    private static final int IPV6_DROP_MEMBERSHIP = 21;
    private static final int IPV6_MTU_DISCOVER = 23;
    private static final int IPV6_V6ONLY = 26;
    private static final int IPV6_MULTICAST_ALL = 29;
    private static final int MCAST_BLOCK_SOURCE = 43;
    private static final int MCAST_UNBLOCK_SOURCE = 44;
    private static final int MCAST_JOIN_SOURCE_GROUP = 46;
    private static final int MCAST_LEAVE_SOURCE_GROUP = 47;
    private static final int IPV6_TCLASS = 67;

    private static final int PMTUDISC_DONT = 0;
    private static final int PMTUDISC_DO = 2;

    private KernelOptions() {
    }

    private static int get(int fd, int level, int name) throws SocketException {
        return (int) KernelSockets.getOption(fd, level, name);
    }

    private static void set(int fd, int level, int name, int value) throws SocketException {
        set(fd, level, name, struct(new byte[4]).putInt(value));
    }

    private static void set(int fd, int level, int name, ByteBuffer value) throws SocketException {
        KernelSockets.setOption(fd, level, name, value.array());
    }

    /** A socket of IPv6 serves IPv4 too, and one for UDP gets only the groups that it joins. */
    static void setDefaults(int fd, boolean ipv6, boolean stream, boolean reuse)
            throws SocketException {
        if (ipv6) {
            set(fd, IPV6, IPV6_V6ONLY, 0);
        }
        if (reuse) {
            set(fd, SOCKET, SO_REUSEADDR, 1);
        }
        if (!stream) {
            set(fd, IP, IP_MULTICAST_ALL, 0);
        }
        if (!stream && ipv6) {
            set(fd, IPV6, IPV6_MULTICAST_ALL, 0);
        }
    }

    /** Linux doubles the size that a buffer is given, to leave room for its bookkeeping. */
    static int getIntOption0(FileDescriptor fd, boolean convert, int level, int name)
            throws IOException {
        int value = get(fdVal(fd), level, name);

        return convert && level == SOCKET && (name == SO_SNDBUF || name == SO_RCVBUF) ? value / 2
                : value;
    }

    static void setIntOption0(FileDescriptor fd, boolean convert, int level, int name, int value,
            boolean ipv6) throws IOException {
        if (level == SOCKET && name == SO_LINGER) {
            set(fdVal(fd), level, name,
                    struct(new byte[8]).putInt(value < 0 ? 0 : 1).putInt(Math.max(value, 0)));
            return;
        }
        set(fdVal(fd), level, name, value);
        if (level == IPV6 && name == IPV6_TCLASS) {
            set(fdVal(fd), IP, IP_TOS, value);
        }
    }

    /** Makes a struct of addresses of IPv4, which are big-endian. */
    private static ByteBuffer addresses(int... all) {
        ByteBuffer struct = ByteBuffer.allocate(4 * all.length);

        for (int address : all) {
            struct.putInt(address);
        }
        return struct;
    }

    /** Makes a struct group_source_req. */
    private static ByteBuffer groupAndSource(int index, byte[] group, byte[] source) {
        ByteBuffer struct = struct(new byte[8 + 2 * KernelAddresses.SIZE]).putInt(index);
        int at = 8;

        for (byte[] address : new byte[][] {group, source}) {
            struct.putShort(at, (short) KernelSockets.AF_INET6);
            struct.put(at + KernelAddresses.offsetSin6Addr(), address);
            at += KernelAddresses.SIZE;
        }
        return struct;
    }

    static int joinOrDrop4(boolean join, FileDescriptor fd, int group, int local, int source)
            throws IOException {
        if (source == 0) {
            set(fdVal(fd), IP, join ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP,
                    addresses(group, local));
        } else {
            set(fdVal(fd), IP, join ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP,
                    addresses(group, local, source));
        }
        return 0;
    }

    static int blockOrUnblock4(boolean block, FileDescriptor fd, int group, int local, int source)
            throws IOException {
        set(fdVal(fd), IP, block ? IP_BLOCK_SOURCE : IP_UNBLOCK_SOURCE,
                addresses(group, local, source));
        return 0;
    }

    static int joinOrDrop6(boolean join, FileDescriptor fd, byte[] group, int index, byte[] source)
            throws IOException {
        if (source == null) {
            set(fdVal(fd), IPV6, join ? IPV6_ADD_MEMBERSHIP : IPV6_DROP_MEMBERSHIP,
                    struct(new byte[20]).put(group).putInt(index));
        } else {
            set(fdVal(fd), IPV6, join ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP,
                    groupAndSource(index, group, source));
        }
        return 0;
    }

    static int blockOrUnblock6(boolean block, FileDescriptor fd, byte[] group, int index,
            byte[] source) throws IOException {
        set(fdVal(fd), IPV6, block ? MCAST_BLOCK_SOURCE : MCAST_UNBLOCK_SOURCE,
                groupAndSource(index, group, source));
        return 0;
    }

    static void setInterface4(FileDescriptor fd, int local) throws IOException {
        set(fdVal(fd), IP, IP_MULTICAST_IF, addresses(local));
    }

    static int getInterface4(FileDescriptor fd) throws IOException {
        return get(fdVal(fd), IP, IP_MULTICAST_IF);
    }

    static void setInterface6(FileDescriptor fd, int index) throws IOException {
        set(fdVal(fd), IPV6, IPV6_MULTICAST_IF, index);
    }

    static int getInterface6(FileDescriptor fd) throws IOException {
        return get(fdVal(fd), IPV6, IPV6_MULTICAST_IF);
    }

    static boolean keepAliveOptionsSupported0() {
        return true;
    }

    static void setTcpKeepAliveProbes0(int fd, int count) throws SocketException {
        set(fd, TCP, TCP_KEEPCNT, count);
    }

    static int getTcpKeepAliveProbes0(int fd) throws SocketException {
        return get(fd, TCP, TCP_KEEPCNT);
    }

    static void setTcpKeepAliveTime0(int fd, int seconds) throws SocketException {
        set(fd, TCP, TCP_KEEPIDLE, seconds);
    }

    static int getTcpKeepAliveTime0(int fd) throws SocketException {
        return get(fd, TCP, TCP_KEEPIDLE);
    }

    static void setTcpKeepAliveIntvl0(int fd, int seconds) throws SocketException {
        set(fd, TCP, TCP_KEEPINTVL, seconds);
    }

    static int getTcpKeepAliveIntvl0(int fd) throws SocketException {
        return get(fd, TCP, TCP_KEEPINTVL);
    }

    static boolean quickAckSupported0() {
        return true;
    }

    static void setQuickAck0(int fd, boolean on) throws SocketException {
        set(fd, TCP, TCP_QUICKACK, on ? 1 : 0);
    }

    static boolean getQuickAck0(int fd) throws SocketException {
        return get(fd, TCP, TCP_QUICKACK) != 0;
    }

    static void setIpDontFragment0(int fd, boolean on, boolean ipv6) throws SocketException {
        if (ipv6) {
            set(fd, IPV6, IPV6_MTU_DISCOVER, on ? PMTUDISC_DO : PMTUDISC_DONT);
        }
        set(fd, IP, IP_MTU_DISCOVER, on ? PMTUDISC_DO : PMTUDISC_DONT);
    }

    static boolean getIpDontFragment0(int fd, boolean ipv6) throws SocketException {
        return get(fd, ipv6 ? IPV6 : IP, ipv6 ? IPV6_MTU_DISCOVER : IP_MTU_DISCOVER) == PMTUDISC_DO;
    }

    static long getSoPeerCred0(int fd) throws SocketException {
        return KernelSockets.getOption(fd, SOCKET, SO_PEERCRED);
    }

    /** It serves busy polling, which a selector here does not do. */
    static boolean incomingNapiIdSupported0() {
        return false;
    }

    static int getIncomingNapiId0(int fd) throws SocketException {
        throw new SocketException("Protocol not available");
    }
}
