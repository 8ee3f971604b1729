// SPDX-License-Identifier: GPL-2.0

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import kjvm.net.*;

/**
 * Allows TLS connections to port 443 only for some domains, and for all names below them. It covers
 * this host's connections, and those that it routes.
 *
 * <pre>kjvm start --allow net --name names ServerNames.java debian.org kernel.org</pre>
 */
public class ServerNames {
    static final int HANDSHAKE = 22, CLIENT_HELLO = 1, SERVER_NAME = 0;

    /** Takes a field that starts with its length, which has {@code size} bytes. */
    static ByteBuffer field(ByteBuffer in, int size) {
        int length = 0;

        while (size-- > 0) {
            length = length << 8 | in.get() & 0xff;
        }
        if (length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return in.position(in.position() + length).slice(in.position() - length, length);
    }

    /** Returns the server's name, "" if the client names none, or null if more bytes are needed. */
    public static String nameIn(byte[] bytes) {
        ByteBuffer records = ByteBuffer.wrap(bytes);
        ByteBuffer message = ByteBuffer.allocate(bytes.length + 4);

        // The hello may be spread over several records. It starts with its type and length.
        while (message.position() < 4 + (message.getInt(0) & 0xffffff)) {
            if (records.hasRemaining() && records.get(records.position()) != HANDSHAKE) {
                return "";
            }
            if (records.remaining() < 5
                    || records.remaining() < 5 + records.getChar(records.position() + 3)) {
                return null;
            }
            message.put(field(records.position(records.position() + 3), 2));
        }
        try {
            return message.flip().get() == CLIENT_HELLO ? nameInHello(field(message, 3)) : "";
        } catch (BufferUnderflowException malformed) {
            return "";
        }
    }

    static String nameInHello(ByteBuffer hello) {
        hello.get(new byte[34]);    // the version and the random number
        field(hello, 1);            // the session
        field(hello, 2);            // the ciphers
        field(hello, 1);            // the kinds of compression
        for (ByteBuffer extensions = field(hello, 2); extensions.hasRemaining();) {
            int type = extensions.getChar();
            ByteBuffer extension = field(extensions, 2);

            if (type == SERVER_NAME) {
                ByteBuffer names = field(extension, 2);

                names.get();        // the kind of name
                return StandardCharsets.ISO_8859_1.decode(field(names, 2)).toString();
            }
        }
        return "";
    }

    public static FirstBytes allowing(List<String> domains) {
        List<String> suffixes =
                domains.stream().map(d -> "." + d.toLowerCase(Locale.ROOT)).toList();

        return new FirstBytes((packet, bytes) -> {
            String name = nameIn(bytes);

            if (name == null) {
                return null;
            }
            String dotted = "." + name.toLowerCase(Locale.ROOT);
            return suffixes.stream().anyMatch(dotted::endsWith) ? Verdict.ACCEPT : Verdict.REJECT;
        });
    }

    public static void main(String[] domains) {
        FirstBytes hellos = allowing(List.of(domains));

        Netfilter.at(Hook.POST_ROUTING).trackConnections().attach(packet ->
                packet.destinationPort() == 443 ? hellos.handle(packet) : Verdict.ACCEPT);
    }
}
