// SPDX-License-Identifier: GPL-2.0
package sun.nio.ch;

import static sun.nio.ch.KernelSockets.AF_INET;
import static sun.nio.ch.KernelSockets.AF_INET6;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The layout of a struct sockaddr. This class has the natives of NativeSocketAddress. */
final class KernelAddresses {
    /** Room for an address of any family. */
    static final int SIZE = 128;

    private KernelAddresses() {
    }

    static ByteBuffer struct(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    /** A socket of IPv6 gets an address of IPv4 in its mapped form, except for the wildcard. */
    static byte[] encode(boolean ipv6, InetAddress address, int port) throws SocketException {
        var bytes = new byte[sizeofSockAddr6()];
        ByteBuffer struct = struct(bytes).putShort(0, (short) (ipv6 ? AF_INET6 : AF_INET));

        bytes[offsetSin4Port()] = (byte) (port >> 8);
        bytes[offsetSin4Port() + 1] = (byte) port;
        if (address instanceof Inet6Address inet6) {
            if (!ipv6) {
                throw new SocketException("Protocol family unavailable");
            }
            struct.put(offsetSin6Addr(), inet6.getAddress());
            struct.putInt(offsetSin6ScopeId(), inet6.getScopeId());
        } else if (!ipv6) {
            struct.put(offsetSin4Addr(), address.getAddress());
        } else if (!address.isAnyLocalAddress()) {
            struct.put(offsetSin6Addr(), Net.inet6AsByteArray(address));
        }
        return bytes;
    }

    static InetSocketAddress decode(byte[] bytes) throws UnknownHostException {
        ByteBuffer struct = struct(bytes);
        int port = (bytes[offsetSin4Port()] & 0xff) << 8 | bytes[offsetSin4Port() + 1] & 0xff;
        boolean ipv6 = struct.getShort(0) == AF_INET6;
        int start = ipv6 ? offsetSin6Addr() : offsetSin4Addr();
        byte[] address = Arrays.copyOfRange(bytes, start, start + (ipv6 ? 16 : 4));
        int scope = ipv6 ? struct.getInt(offsetSin6ScopeId()) : 0;

        return new InetSocketAddress(scope == 0 ? InetAddress.getByAddress(address)
                : Inet6Address.getByAddress(null, address, scope), port);
    }

    static int AFINET() {
        return AF_INET;
    }

    static int AFINET6() {
        return AF_INET6;
    }

    static int sizeofSockAddr4() {
        return 16;
    }

    static int sizeofSockAddr6() {
        return 28;
    }

    static int sizeofFamily() {
        return 2;
    }

    static int offsetFamily() {
        return 0;
    }

    static int offsetSin4Port() {
        return 2;
    }

    static int offsetSin4Addr() {
        return 4;
    }

    static int offsetSin6Port() {
        return 2;
    }

    static int offsetSin6FlowInfo() {
        return 4;
    }

    static int offsetSin6Addr() {
        return 8;
    }

    static int offsetSin6ScopeId() {
        return 24;
    }
}
