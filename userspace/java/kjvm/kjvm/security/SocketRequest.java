// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.ByteBuffer;
import kjvm.net.Address;

/** A request to connect a socket to an address, or to bind it to one. */
public final class SocketRequest extends Request {
    static final int UNIX = 1;
    static final int INET = 2;
    static final int INET6 = 10;
    static final int STREAM = 1;
    static final int DATAGRAM = 2;

    SocketRequest(Object call) {
        super(call);
    }

    /**
     * {@return the IP address, or null for any other family} An IPv4 address is given as such even
     * if the process wrote it in its mapped form, such as {@code ::ffff:192.0.2.1}. A connection to
     * {@code 0.0.0.0} or {@code ::} has the local address that it will reach.
     */
    public Address address() {
        long low = fact(ADDRESS_LOW);

        return switch ((int) fact(FAMILY)) {
            case INET -> Address.of(ByteBuffer.allocate(4).putInt((int) low).array());
            case INET6 -> Address.of(
                    ByteBuffer.allocate(16).putLong(fact(ADDRESS_HIGH)).putLong(low).array());
            default -> null;
        };
    }

    /** {@return the port, or -1 if the address is not of IP} */
    public int port() {
        long family = fact(FAMILY);

        return family == INET || family == INET6 ? (int) fact(PORT) : -1;
    }

    /**
     * {@return the name of a Unix socket, or null for any other family} An abstract name starts
     * with "@". For a connection to a socket that exists, any other name is resolved like a
     * {@linkplain FileRequest#path file's path}.
     */
    public String unixName() {
        return fact(FAMILY) == UNIX ? string(false) : null;
    }

    /** {@return whether the socket is a stream, as with TCP} */
    public boolean isStream() {
        return fact(SOCKET_TYPE) == STREAM;
    }
}
