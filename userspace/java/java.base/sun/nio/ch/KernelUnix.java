// SPDX-License-Identifier: GPL-2.0
package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;

import java.io.FileDescriptor;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The natives of UnixDomainSockets. */
final class KernelUnix {
    private static final long RETRY_NANOS = 10_000_000;

    private KernelUnix() {
    }

    private static String text(byte[] path) {
        return new String(path, UnixDomainSocketsUtil.getCharset());
    }

    private static byte[] pathIn(byte[] address) {
        int start = KernelAddresses.sizeofFamily();
        int end = start;

        while (end < address.length && address[end] != 0) {
            end++;
        }
        return Arrays.copyOfRange(address, start, end);
    }

    static boolean init() {
        return true;
    }

    static int socket0() throws IOException {
        return KernelSockets.create(KernelSockets.AF_UNIX, true);
    }

    static void bind0(FileDescriptor fd, byte[] path) throws IOException {
        KernelSockets.bindPath(fdVal(fd), text(path));
    }

    /** There is no event for room in a listener's queue. A close of the socket ends the loop. */
    static int connect0(FileDescriptor fd, byte[] path) throws IOException {
        while (KernelSockets.connectPath(fdVal(fd), text(path)) == IOStatus.UNAVAILABLE) {
            LockSupport.parkNanos(RETRY_NANOS);
        }
        return 1;
    }

    static int accept0(FileDescriptor fd, FileDescriptor accepted, Object[] peer)
            throws IOException {
        var address = new byte[KernelAddresses.SIZE];
        int result = KernelNet.accept(fd, accepted, address);

        peer[0] = pathIn(address);
        return result;
    }

    static byte[] localAddress0(FileDescriptor fd) throws IOException {
        var address = new byte[KernelAddresses.SIZE];

        KernelSockets.address(fdVal(fd), false, address);
        return pathIn(address);
    }
}
