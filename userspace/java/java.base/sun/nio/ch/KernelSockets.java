// SPDX-License-Identifier: GPL-2.0
package sun.nio.ch;

import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The kernel's sockets, from module/natives/net/sockets.c. The classes beside this one use them to
 * supply the library's natives; module/natives/in_java.c says which class has which.
 *
 * <p>An address is a struct sockaddr, and constants are those of Linux. Only {@link #poll} waits.
 * The others return {@link IOStatus#UNAVAILABLE} instead, and the library then polls.
 */
public final class KernelSockets {
    public static final int AF_UNIX = 1;
    public static final int AF_INET = 2;
    public static final int AF_INET6 = 10;

    /** The size of a struct kjvm_interface, and where it has its family. */
    public static final int INTERFACE_SIZE = 64;
    public static final int INTERFACE_FAMILY = 12;

    private KernelSockets() {
    }

    /** Returns a struct kjvm_interface for each interface and each address. */
    public static ByteBuffer interfaces() throws SocketException {
        var records = new byte[16 * INTERFACE_SIZE];
        int size;

        while ((size = interfaces(records) * INTERFACE_SIZE) > records.length) {
            records = new byte[2 * size];
        }
        return ByteBuffer.wrap(records, 0, size).order(ByteOrder.nativeOrder());
    }

    public static native boolean isGranted();

    public static native String hostName() throws SocketException;

    private static native int interfaces(byte[] records) throws SocketException;

    static native int create(int family, boolean stream) throws SocketException;

    static native void bind(int fd, byte[] address) throws SocketException;

    static native void bindPath(int fd, String path) throws SocketException;

    static native void listen(int fd, int backlog) throws SocketException;

    static native int connect(int fd, byte[] address) throws SocketException;

    static native int connectPath(int fd, String path) throws SocketException;

    static native int accept(int fd, byte[] peer) throws SocketException;

    static native int address(int fd, boolean peer, byte[] address) throws SocketException;

    static native void shutDown(int fd, int how) throws SocketException;

    static native int poll(int fd, int events, long timeout) throws SocketException;

    /** Throws the error that is pending on the socket, if there is one. */
    static native void check(int fd) throws SocketException;

    static native int available(int fd) throws SocketException;

    static native int urgent(int fd, boolean send, byte data) throws SocketException;

    static native long getOption(int fd, int level, int name) throws SocketException;

    static native void setOption(int fd, int level, int name, byte[] value) throws SocketException;
}
