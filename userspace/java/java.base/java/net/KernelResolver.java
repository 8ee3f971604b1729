// SPDX-License-Identifier: GPL-2.0
package java.net;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Asks the name servers of /etc/resolv.conf, with its search list and its options. */
final class KernelResolver {
    private static final int PORT = 53;
    private static final int MAX_SERVERS = 3;
    private static final int MAX_DATAGRAM = 4096;

    private final List<InetSocketAddress> servers = new ArrayList<>();
    private List<String> domains = List.of();
    private int dots = 1;
    private int timeoutSeconds = 5;
    private int attempts = 2;

    /** A question has gone without an answer, so a name that was not found may still exist. */
    private boolean hasFailed;

    KernelResolver() {
        for (List<String> line : KernelHosts.readTable("/etc/resolv.conf")) {
            List<String> values = line.subList(1, line.size());

            switch (line.get(0)) {
                case "nameserver" -> addServer(values.get(0));
                case "search", "domain" -> domains = values;
                case "options" -> values.forEach(this::setOption);
                default -> { }
            }
        }
        if (servers.isEmpty()) {
            addServer("127.0.0.1");
        }
    }

    private void addServer(String text) {
        if (servers.size() < MAX_SERVERS && KernelHosts.parse(text) != null) {
            servers.add(new InetSocketAddress(text, PORT));
        }
    }

    private void setOption(String option) {
        dots = number(option, "ndots:", 0, 15, dots);
        timeoutSeconds = number(option, "timeout:", 1, 30, timeoutSeconds);
        attempts = number(option, "attempts:", 1, 5, attempts);
    }

    private static int number(String option, String prefix, int least, int most, int otherwise) {
        if (!option.startsWith(prefix)) {
            return otherwise;
        }
        try {
            return Math.max(least, Math.min(most,
                    Integer.parseInt(option.substring(prefix.length()))));
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    /** Returns the names to try, in order. */
    private List<String> candidates(String name) {
        if (name.endsWith(".")) {
            return List.of(name.substring(0, name.length() - 1));
        }
        var names = new ArrayList<String>();

        for (String domain : domains) {
            if (!domain.equals(".")) {
                names.add(String.join(".", name, domain));
            }
        }
        names.add(name.split("\\.").length > dots ? 0 : names.size(), name);
        return names;
    }

    List<byte[]> findAddresses(String name, boolean ipv4, boolean ipv6)
            throws UnknownHostException {
        var found = new ArrayList<byte[]>();

        for (String candidate : candidates(name)) {
            if (ipv4) {
                found.addAll(ask(candidate, KernelQuestion.A));
            }
            if (ipv6 && (!hasFailed || !found.isEmpty())) {
                found.addAll(ask(candidate, KernelQuestion.AAAA));
            }
            if (!found.isEmpty()) {
                return found;
            }
            // Going on down the list could give another host than the one that was meant.
            if (hasFailed) {
                throw new UnknownHostException(name + ": Temporary failure in name resolution");
            }
        }
        throw new UnknownHostException(name + ": Name or service not known");
    }

    String findName(byte[] address) throws UnknownHostException {
        var name = new StringBuilder();

        for (int i = address.length - 1; i >= 0; i--) {
            if (address.length == 4) {
                name.append(address[i] & 0xff).append('.');
            } else {
                name.append(Character.forDigit(address[i] & 0xf, 16)).append('.');
                name.append(Character.forDigit(address[i] >> 4 & 0xf, 16)).append('.');
            }
        }
        name.append(address.length == 4 ? "in-addr.arpa" : "ip6.arpa");

        List<byte[]> found = ask(name.toString(), KernelQuestion.PTR);
        if (found.isEmpty()) {
            throw new UnknownHostException();
        }
        return new String(found.get(0), StandardCharsets.US_ASCII);
    }

    private List<byte[]> ask(String name, int type) {
        if (!KernelQuestion.isName(name)) {
            return List.of();
        }
        for (int attempt = 0; attempt < attempts; attempt++) {
            for (InetSocketAddress server : servers) {
                try {
                    return ask(server, new KernelQuestion(name, type));
                } catch (IOException e) {
                    // The next server, or the next attempt, may do better.
                }
            }
        }
        hasFailed = true;
        return List.of();
    }

    private List<byte[]> ask(InetSocketAddress server, KernelQuestion question) throws IOException {
        long deadline = System.nanoTime() + timeoutSeconds * 1_000_000_000L;
        byte[] reply = overUdp(server, question, deadline);

        return question.answers(KernelQuestion.isTruncated(reply)
                ? overTcp(server, question, deadline) : reply);
    }

    private static int millisUntil(long deadline) throws SocketTimeoutException {
        long left = (deadline - System.nanoTime()) / 1_000_000;

        if (left <= 0) {
            throw new SocketTimeoutException();
        }
        return (int) left;
    }

    /** Each question has a new port and a random number, and only the server can reply. */
    private static byte[] overUdp(InetSocketAddress server, KernelQuestion question, long deadline)
            throws IOException {
        try (var socket = new DatagramSocket()) {
            var buffer = new byte[MAX_DATAGRAM];

            socket.connect(server);
            socket.send(new DatagramPacket(question.bytes(), question.bytes().length));
            for (;;) {
                var packet = new DatagramPacket(buffer, buffer.length);

                socket.setSoTimeout(millisUntil(deadline));
                socket.receive(packet);
                byte[] reply = Arrays.copyOf(buffer, packet.getLength());
                if (question.isAnsweredBy(reply)) {
                    return reply;
                }
            }
        }
    }

    private static byte[] overTcp(InetSocketAddress server, KernelQuestion question, long deadline)
            throws IOException {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            byte[] bytes = question.bytes();

            socket.connect(server, millisUntil(deadline));
            socket.getOutputStream().write(ByteBuffer.allocate(2 + bytes.length)
                    .putShort((short) bytes.length).put(bytes).array());
            socket.setSoTimeout(millisUntil(deadline));

            var input = new DataInputStream(socket.getInputStream());
            var reply = new byte[input.readUnsignedShort()];
            for (int done = 0, count; done < reply.length; done += count) {
                socket.setSoTimeout(millisUntil(deadline));
                count = input.read(reply, done, reply.length - done);
                if (count < 0) {
                    throw new ProtocolException("the reply is cut short");
                }
            }
            return reply;
        }
    }
}
