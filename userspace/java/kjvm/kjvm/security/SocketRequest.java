// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.ByteBuffer;
import kjvm.net.Address;

/** A request to connect a socket to an address, or to bind it to one. */
public final class SocketRequest extends Request {
    private static final int UNIX = 1;
    private static final int INET = 2;
    private static final int INET6 = 10;
    private static final int STREAM = 1;

    SocketRequest(Object call) {
        super(call);
    }

    /**
     * {@return the IP address, or null for any other family} An IPv4 address is given as such even
     * if the process wrote it in its mapped form, such as {@code ::ffff:192.0.2.1}.
     */
    public Address address() {
        long low = fact(call, ADDRESS_LOW);

        return switch ((int) fact(call, FAMILY)) {
            case INET -> Address.of(ByteBuffer.allocate(4).putInt((int) low).array());
            case INET6 -> Address.of(
                    ByteBuffer.allocate(16).putLong(fact(call, ADDRESS_HIGH)).putLong(low).array());
            default -> null;
        };
    }

    /** {@return the port, or -1 if the address is not of IP} */
    public int port() {
        long family = fact(call, FAMILY);

        return family == INET || family == INET6 ? (int) fact(call, PORT) : -1;
    }

    /**
     * {@return the name of a Unix socket as the process wrote it, or null for any other family} It
     * is not resolved. An abstract name starts with "@".
     */
    public String unixName() {
        return fact(call, FAMILY) == UNIX ? string(false) : null;
    }

    /** {@return whether the socket is a stream, as with TCP} */
    public boolean isStream() {
        return fact(call, SOCKET_TYPE) == STREAM;
    }
}
