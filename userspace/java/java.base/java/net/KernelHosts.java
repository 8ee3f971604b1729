// SPDX-License-Identifier: GPL-2.0
package java.net;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import sun.net.util.IPAddressUtil;
import sun.nio.ch.KernelNet;
import sun.nio.ch.KernelSockets;

/**
 * The natives of Inet4AddressImpl and Inet6AddressImpl. On java they ask the C library. Here a name
 * is looked for in /etc/hosts, and then in the DNS. InetAddress caches the results.
 */
final class KernelHosts {
    /** The bits of a LookupPolicy, which Java 17 does not have yet. */
    private static final int IPV4 = 1;
    private static final int IPV6 = 2;
    private static final int IPV6_FIRST = 8;

    private static final int ECHO_PORT = 7;

    private KernelHosts() {
    }

    /** Returns the words of each line, without comments. A file that cannot be read is empty. */
    static List<List<String>> readTable(String path) {
        var table = new ArrayList<List<String>>();
        String text;

        try (var file = new FileInputStream(path)) {
            text = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return table;
        }
        for (String line : text.split("\n")) {
            int comment = line.indexOf('#');
            var tokens = new StringTokenizer(comment < 0 ? line : line.substring(0, comment));
            var words = new ArrayList<String>();

            while (tokens.hasMoreTokens()) {
                words.add(tokens.nextToken());
            }
            if (words.size() > 1) {
                table.add(words);
            }
        }
        return table;
    }

    /** Returns null if the text is no address. */
    static byte[] parse(String text) {
        return text.indexOf(':') < 0 ? IPAddressUtil.textToNumericFormatV4(text)
                : IPAddressUtil.textToNumericFormatV6(text);
    }

    private static void checkGrant(String name) throws UnknownHostException {
        if (!KernelSockets.isGranted()) {
            throw new UnknownHostException(name + ": the program lacks --allow socket");
        }
    }

    /** For "localhost" the library takes the loopback address, without a look-up. */
    static String getLocalHostName() throws SocketException {
        return KernelSockets.isGranted() ? KernelSockets.hostName() : "localhost";
    }

    static InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
        int order = Boolean.getBoolean("java.net.preferIPv6Addresses") ? IPV6_FIRST : 0;

        return lookupAllHostAddr(name, KernelNet.isIPv6Supported() ? IPV4 | IPV6 | order : IPV4);
    }

    static InetAddress[] lookupAllHostAddr(String name, int policy) throws UnknownHostException {
        checkGrant(name);
        boolean ipv4 = (policy & IPV4) != 0;
        boolean ipv6 = (policy & IPV6) != 0;
        List<byte[]> found = findInHosts(name);

        found.removeIf(address -> !(address.length == 4 ? ipv4 : ipv6));
        if (found.isEmpty()) {
            found = new KernelResolver().findAddresses(name, ipv4, ipv6);
        }

        Set<InetAddress> ordered = new LinkedHashSet<>();
        for (int length : (policy & IPV6_FIRST) != 0 ? new int[] {16, 4} : new int[] {4, 16}) {
            for (byte[] address : found) {
                if (address.length == length) {
                    ordered.add(InetAddress.getByAddress(name, address));
                }
            }
        }
        return ordered.toArray(new InetAddress[0]);
    }

    private static List<byte[]> findInHosts(String name) {
        var found = new ArrayList<byte[]>();

        for (List<String> line : readTable("/etc/hosts")) {
            for (String alias : line.subList(1, line.size())) {
                byte[] address = alias.equalsIgnoreCase(name) ? parse(line.get(0)) : null;

                if (address != null) {
                    found.add(address);
                }
            }
        }
        return found;
    }

    static String getHostByAddr(byte[] address) throws UnknownHostException {
        checkGrant(InetAddress.getByAddress(address).getHostAddress());
        for (List<String> line : readTable("/etc/hosts")) {
            if (Arrays.equals(parse(line.get(0)), address)) {
                return line.get(1);
            }
        }
        return new KernelResolver().findName(address);
    }

    static boolean isReachable0(byte[] address, int timeout, byte[] local, int ttl)
            throws IOException {
        return isReachable0(address, 0, timeout, local, ttl, 0);
    }

    /** Like java without raw sockets, this knocks at the echo port. A refusal is an answer too. */
    static boolean isReachable0(byte[] address, int scope, int timeout, byte[] local, int ttl,
            int localScope) throws IOException {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.bind(local == null ? null : at(local, localScope, 0));
            try {
                socket.connect(at(address, scope, ECHO_PORT), timeout);
                return true;
            } catch (SocketException | SocketTimeoutException e) {
                return e instanceof ConnectException && e.getMessage().contains("refused");
            }
        }
    }

    private static InetSocketAddress at(byte[] address, int scope, int port) throws IOException {
        return new InetSocketAddress(scope > 0 ? Inet6Address.getByAddress(null, address, scope)
                : InetAddress.getByAddress(address), port);
    }
}
