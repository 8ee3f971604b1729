// SPDX-License-Identifier: GPL-2.0
package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;
import static sun.nio.ch.KernelSockets.AF_INET;
import static sun.nio.ch.KernelSockets.AF_INET6;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import jdk.internal.access.SharedSecrets;

/** The natives of Net, apart from those for options, and a few of its neighbours'. */
public final class KernelNet {
    private static final boolean HAS_IPV6 = findIPv6();

    private KernelNet() {
    }

    /** This runs while InetAddress is initialised, and must not use that class. */
    private static boolean findIPv6() {
        if (!KernelSockets.isGranted() || Boolean.getBoolean("java.net.preferIPv4Stack")) {
            return false;
        }
        try {
            ByteBuffer records = KernelSockets.interfaces();

            for (int at = 0; at < records.limit(); at += KernelSockets.INTERFACE_SIZE) {
                if (records.get(at + KernelSockets.INTERFACE_FAMILY) == AF_INET6) {
                    close(KernelSockets.create(AF_INET6, true));
                    return true;
                }
            }
            return false;
        } catch (IOException refused) {
            return false;
        }
    }

    private static void close(int fd) throws IOException {
        SharedSecrets.getJavaIOFileDescriptorAccess().close(IOUtil.newFD(fd));
    }

    static boolean isIPv4Available() {
        return true;
    }

    public static boolean isIPv6Supported() {
        return HAS_IPV6;
    }

    static boolean isIPv6Available0() {
        return HAS_IPV6;
    }

    static boolean isReusePortAvailable0() {
        return true;
    }

    static int isExclusiveBindAvailable() {
        return -1;
    }

    static boolean shouldShutdownWriteBeforeClose0() {
        return false;
    }

    static boolean shouldSetBothIPv4AndIPv6Options0() {
        return true;
    }

    static boolean canIPv6SocketJoinIPv4Group0() {
        return true;
    }

    static boolean canJoin6WithIPv4Group0() {
        return false;
    }

    static boolean canUseIPv6OptionsWithIPv4LocalAddress0() {
        return true;
    }

    static short pollinValue() {
        return 0x01;
    }

    static short polloutValue() {
        return 0x04;
    }

    static short pollconnValue() {
        return polloutValue();
    }

    static short pollerrValue() {
        return 0x08;
    }

    static short pollhupValue() {
        return 0x10;
    }

    static short pollnvalValue() {
        return 0x20;
    }

    static int socket0(boolean ipv6, boolean stream, boolean reuse, boolean fastLoopback)
            throws IOException {
        int fd = KernelSockets.create(ipv6 ? AF_INET6 : AF_INET, stream);

        try {
            KernelOptions.setDefaults(fd, ipv6, stream, reuse);
        } catch (Throwable e) {
            close(fd);
            throw e;
        }
        return fd;
    }

    static void bind0(FileDescriptor fd, boolean ipv6, boolean exclusive, InetAddress address,
            int port) throws IOException {
        KernelSockets.bind(fdVal(fd), KernelAddresses.encode(ipv6, address, port));
    }

    static void listen(FileDescriptor fd, int backlog) throws IOException {
        KernelSockets.listen(fdVal(fd), backlog);
    }

    static int connect0(boolean ipv6, FileDescriptor fd, InetAddress address, int port)
            throws IOException {
        return KernelSockets.connect(fdVal(fd), KernelAddresses.encode(ipv6, address, port));
    }

    /** An address of zeros has the family AF_UNSPEC. */
    static void disconnect0(FileDescriptor fd, boolean ipv6) throws IOException {
        KernelSockets.connect(fdVal(fd), new byte[KernelAddresses.SIZE]);
    }

    static void checkConnect(int fd) throws IOException {
        KernelSockets.check(fd);
    }

    static int poll(FileDescriptor fd, int events, long timeout) throws IOException {
        return KernelSockets.poll(fdVal(fd), events, timeout);
    }

    static boolean pollConnect(FileDescriptor fd, long timeout) throws IOException {
        int events = poll(fd, polloutValue(), timeout);

        if (events == 0) {
            return false;
        }
        checkConnect(fdVal(fd));
        if ((events & pollhupValue()) != 0) {
            throw new ConnectException("Transport endpoint is not connected");
        }
        return true;
    }

    /** Returns 1 and fills in the last two arguments, or returns UNAVAILABLE. */
    static int accept(FileDescriptor fd, FileDescriptor accepted, byte[] peer) throws IOException {
        int result = KernelSockets.accept(fdVal(fd), peer);

        if (result < 0) {
            return result;
        }
        IOUtil.setfdVal(accepted, result);
        return 1;
    }

    static int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
            throws IOException {
        var address = new byte[KernelAddresses.SIZE];
        int result = accept(fd, accepted, address);

        try {
            if (result > 0) {
                peer[0] = KernelAddresses.decode(address);
            }
        } catch (Throwable e) {
            close(fdVal(accepted));
            throw e;
        }
        return result;
    }

    static void shutdown(FileDescriptor fd, int how) throws IOException {
        KernelSockets.shutDown(fdVal(fd), how);
    }

    private static InetSocketAddress address(FileDescriptor fd, boolean peer) throws IOException {
        var address = new byte[KernelAddresses.SIZE];

        KernelSockets.address(fdVal(fd), peer, address);
        return KernelAddresses.decode(address);
    }

    static int localPort(FileDescriptor fd) throws IOException {
        return address(fd, false).getPort();
    }

    static InetAddress localInetAddress(FileDescriptor fd) throws IOException {
        return address(fd, false).getAddress();
    }

    static int remotePort(FileDescriptor fd) throws IOException {
        return address(fd, true).getPort();
    }

    static InetAddress remoteInetAddress(FileDescriptor fd) throws IOException {
        return address(fd, true).getAddress();
    }

    static int available(FileDescriptor fd) throws IOException {
        return KernelSockets.available(fdVal(fd));
    }

    static int sendOOB(FileDescriptor fd, byte data) throws IOException {
        return KernelSockets.urgent(fdVal(fd), true, data);
    }

    static boolean discardOOB(FileDescriptor fd) {
        try {
            return KernelSockets.urgent(fdVal(fd), false, (byte) 0) > 0;
        } catch (SocketException thereIsNone) {
            return false;
        }
    }
}
