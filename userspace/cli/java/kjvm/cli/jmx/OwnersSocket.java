// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Listens on loopback, and accepts connections only from root and from one other user. Both ends of
 * such a connection are on this machine, so the kernel's table of sockets says whose the other end
 * is. Nothing is read from a connection before that check.
 */
final class OwnersSocket extends ServerSocket {
    static final String ADDRESS = "127.0.0.1";

    private static final long NOBODY_KNOWN = -1;

    /** A reader of the table can miss a row when a neighbouring row comes or goes. */
    private static final int TRIES = 3;

    // The columns of /proc/net/tcp, and the state of an open connection.
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int STATE = 3;
    private static final int USER = 7;
    private static final String ESTABLISHED = "01";

    /** How /proc/net/tcp6 begins an IPv4 address. Java's clients have such sockets. */
    private static final String MAPPED = hex(new byte[] { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1 });

    private final long owner;

    /** Each user is reported once, so that nobody can flood the terminal. */
    private final Set<Long> refused = new HashSet<>();

    OwnersSocket(int port, long owner) throws IOException {
        this.owner = owner;
        try {
            bind(new InetSocketAddress(ADDRESS, port));
        } catch (IOException e) {
            throw new IOException("cannot listen on " + ADDRESS + (port == 0 ? "" : ":" + port)
                    + ": " + e.getMessage());
        }
    }

    @Override
    public Socket accept() throws IOException {
        for (;;) {
            Socket socket = super.accept();
            boolean isAdmitted = false;

            try {
                isAdmitted = admits(socket);
            } finally {
                if (!isAdmitted) {
                    socket.close();
                }
            }
            if (isAdmitted) {
                return socket;
            }
        }
    }

    private boolean admits(Socket socket) throws IOException {
        long user = userOf(socket);

        // The kernel reads a socket's state before its user. One that is closed in between shows as
        // open and root's, but only that once.
        if (user == 0) {
            user = userOf(socket);
        }
        if (user == 0 || user == owner) {
            return true;
        }
        if (user != NOBODY_KNOWN && refused.add(user)) {
            Bridge.warn("refused a client of user " + user
                    + "; only the VM's owner and root are admitted");
        }
        return false;
    }

    private static long userOf(Socket socket) throws IOException {
        String theirs = endpoint(socket.getInetAddress(), socket.getPort());
        String ours = endpoint(socket.getLocalAddress(), socket.getLocalPort());
        long user = NOBODY_KNOWN;

        for (int i = 0; i < TRIES && user == NOBODY_KNOWN; i++) {
            user = Math.max(userOf("tcp", theirs, ours),
                    userOf("tcp6", MAPPED + theirs, MAPPED + ours));
        }
        return user;
    }

    /**
     * Only an open connection counts. Once a client has closed its socket, the table shows that
     * socket as root's, whoever had it.
     */
    private static long userOf(String table, String local, String remote) throws IOException {
        Path path = Path.of("/proc/self/net", table);

        // A kernel without IPv6 has no tcp6.
        if (!Files.exists(path)) {
            return NOBODY_KNOWN;
        }
        try (Stream<String> rows = Files.lines(path)) {
            return rows.filter(row -> row.contains(local)).map(row -> row.trim().split(" +"))
                    .filter(row -> row[LOCAL].equals(local) && row[REMOTE].equals(remote)
                            && row[STATE].equals(ESTABLISHED))
                    .mapToLong(row -> Long.parseLong(row[USER])).max().orElse(NOBODY_KNOWN);
        }
    }

    private static String endpoint(InetAddress address, int port) {
        return hex(address.getAddress()) + String.format(":%04X", port);
    }

    /** The kernel prints an address as 32-bit words in the processor's byte order. */
    private static String hex(byte[] address) {
        ByteBuffer words = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder());
        StringBuilder text = new StringBuilder();

        while (words.hasRemaining()) {
            text.append(String.format("%08X", words.getInt()));
        }
        return text.toString();
    }
}
