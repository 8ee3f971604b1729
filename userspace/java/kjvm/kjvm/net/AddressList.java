// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads the lines of a list of networks, in the forms that {@link AddressSet} describes. */
final class AddressList {
    private static final char BYTE_ORDER_MARK = '\ufeff';
    private static final char EN_DASH = '\u2013';
    private static final int LONGEST_ENTRY = 120;

    final Ipv4Networks.Builder ipv4 = new Ipv4Networks.Builder();
    final List<Network> ipv6 = new ArrayList<>();
    private long lineNumber;

    /** UTF-16 is known by its byte order mark. Anything else is read as UTF-8. */
    static Reader decode(InputStream bytes) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(bytes, 2);
        byte[] start = stream.readNBytes(2);
        int mark = start.length < 2 ? 0 : (start[0] & 0xff) << 8 | start[1] & 0xff;
        Charset charset = mark == 0xfeff || mark == 0xfffe ? StandardCharsets.UTF_16
                : StandardCharsets.UTF_8;

        stream.unread(start);
        return new InputStreamReader(stream, charset);
    }

    void addLines(Reader text) throws IOException {
        BufferedReader lines = new BufferedReader(text);

        for (String line; (line = lines.readLine()) != null;) {
            addLine(line);
        }
    }

    /** An empty text counts as a line. A line break at its end starts no further line. */
    void addLines(String text) {
        int start = 0;

        do {
            int end = start;

            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
                end++;
            }
            addLine(text.substring(start, end));
            start = end + (text.startsWith("\r\n", end) ? 2 : 1);
        } while (start < text.length());
    }

    void add(Network network) {
        if (network.first().isIpv6) {
            ipv6.add(network);
        } else {
            ipv4.add(network.first().low, network.prefixLength());
        }
    }

    /**
     * Adds a line of the kind that long lists consist of: an IPv4 address, perhaps with a prefix
     * length and a comment. Returns false for any other line, which the general parser then judges.
     */
    private boolean addPlainLine(char[] line) {
        long address = 0;
        int at = 0;

        // The parts are the address's four numbers, and then the prefix length.
        for (int part = 0;; part++, at++) {
            int start = at;
            int number = 0;

            for (int digit; at < line.length && (digit = line[at] - '0') >= 0 && digit <= 9; at++) {
                number = number * 10 + digit;
            }
            if (at == start || at > start + 3 || number > (part < 4 ? 0xff : 32)
                    || (line[start] == '0' && at > start + 1)) {
                return false;
            }
            address = part < 4 ? address << 8 | number : address;
            if (part == 4 || at == line.length || line[at] != (part < 3 ? '.' : '/')) {
                if (part < 3 || !hasOnlyComment(line, at)) {
                    return false;
                }
                ipv4.add(address, part == 4 ? number : 32);
                return true;
            }
        }
    }

    private static boolean hasOnlyComment(char[] line, int from) {
        int at = from;

        while (at < line.length && (line[at] == ' ' || line[at] == '\t')) {
            at++;
        }
        return at == line.length || line[at] == '#' || line[at] == ';';
    }

    private void addLine(String line) {
        lineNumber++;
        if (addPlainLine(line.toCharArray())) {
            return;
        }
        String entry = entryOf(line);

        try {
            if (entry.length() > LONGEST_ENTRY) {
                throw refusal(entry.substring(0, LONGEST_ENTRY) + "...", "is too long");
            }
            if (!entry.isEmpty()) {
                addEntry(entry);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("line " + lineNumber + ": " + e.getMessage());
        }
    }

    /**
     * The line without its comment. Each kind of space becomes a plain one, and a control character
     * a question mark, since an error quotes the entry. Lists that were joined can have a byte
     * order mark on any line.
     */
    private static String entryOf(String line) {
        StringBuilder entry = new StringBuilder();

        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);

            if (c == '#' || c == ';' || (c == '/' && line.startsWith("//", i))) {
                break;
            }
            if (c > ' ' && c <= '~') {
                entry.append(c);
            } else if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
                entry.append(' ');
            } else if (c != BYTE_ORDER_MARK) {
                entry.append(c == EN_DASH ? '-' : Character.isISOControl(c) ? '?' : c);
            }
        }
        return entry.toString().strip();
    }

    private void addEntry(String entry) {
        int dash = entry.indexOf('-');
        int slash = entry.indexOf('/');
        int space = entry.indexOf(' ');

        if (entry.indexOf('%') >= 0 && entry.indexOf(':') >= 0) {
            throw refusal(entry, "names an interface, which a set of addresses cannot match");
        } else if (slash > 0) {
            addNetwork(entry, slash);
        } else if (dash > 0) {
            addRange(entry, dash);
        } else if (space < 0) {
            Address address = Address.of(entry);

            add(Network.of(address, address.bits()));
        } else if (entry.substring(space).strip().startsWith("255.")) {
            addNetwork(entry, space);
        } else {
            // Two addresses could be two hosts, a range, or a network with an inverted mask.
            throw refusal(entry, "is not one address, network or range; a comment starts with #");
        }
    }

    private void addNetwork(String entry, int separator) {
        Address address = Address.of(entry.substring(0, separator));
        String suffix = entry.substring(separator + 1).strip();
        int length = suffix.indexOf('.') >= 0 || suffix.indexOf(':') >= 0
                ? lengthOfMask(entry, Address.of(suffix), address)
                : Address.parseNumber(suffix, 10, 3);

        if (length < 0 || length > address.bits()) {
            throw refusal(entry, "needs a prefix length from 0 to " + address.bits());
        }
        add(Network.of(address, length));
    }

    private static int lengthOfMask(String entry, Address mask, Address address) {
        int length = Long.bitCount(mask.high) + Long.bitCount(mask.low);

        if (mask.isIpv6 != address.isIpv6 || !mask.network(length).equals(mask)) {
            throw refusal(entry, "needs an IPv" + address.version()
                    + " netmask, whose ones all come before its zeros");
        }
        return length;
    }

    private void addRange(String entry, int dash) {
        Address first = Address.of(entry.substring(0, dash));
        String end = entry.substring(dash + 1).strip();
        int lastByte = first.isIpv6 ? -1 : Address.parseNumber(end, 10, 3);
        Address last = lastByte < 0 || lastByte > 0xff ? Address.of(end)
                : new Address(false, 0, first.low & ~0xff | lastByte);

        if (first.isIpv6 != last.isIpv6) {
            throw refusal(entry, "mixes IPv4 and IPv6");
        }
        if (first.compareTo(last) > 0) {
            throw refusal(entry, "ends before it starts");
        }
        // Each iteration adds the largest network that starts at first and fits in the range.
        for (;;) {
            int length = first.bits() - first.trailingZeros();

            while (first.last(length).compareTo(last) > 0) {
                length++;
            }
            Network network = Network.of(first, length);

            add(network);
            if (network.last().equals(last)) {
                return;
            }
            first = network.last().next();
        }
    }

    private static IllegalArgumentException refusal(String entry, String reason) {
        return new IllegalArgumentException("\"" + entry + "\" " + reason);
    }
}
