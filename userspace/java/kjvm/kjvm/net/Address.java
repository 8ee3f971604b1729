// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.InvalidObjectException;
import java.io.Serializable;

/**
 * An IPv4 or IPv6 address: an immutable value that can be a key in a map. An IPv4 address never
 * equals an IPv6 one, not even its mapped form such as {@code ::ffff:192.0.2.1}, because anybody
 * can put that form into an IPv6 header.
 */
public final class Address implements Comparable<Address>, Serializable {
    private static final long serialVersionUID = 1;
    private static final int GROUPS = 8;

    // An IPv4 address is the low 32 bits.

    /** Whether it has 128 bits. */
    final boolean isIpv6;
    /** The first 64 bits of an IPv6 address, or 0. */
    final long high;
    /** The remaining bits. */
    final long low;
    private final transient int hash;

    Address(boolean isIpv6, long high, long low) {
        this.isIpv6 = isIpv6;
        this.high = high;
        this.low = low;
        hash = (int) ((high * 31 + low) * 0x9e3779b97f4a7c15L >>> 32);
    }

    /**
     * Reads an address such as {@code 192.0.2.1}, {@code 2001:db8::1} or {@code [::1]}. Space
     * around it is ignored. Names are not looked up.
     *
     * @param text the address
     * @return its value
     * @throws IllegalArgumentException if the text is not an address. An IPv4 number with a leading
     *     zero is refused too, because some programs read it as octal.
     */
    public static Address of(String text) {
        String bare = text.strip();
        Address address;

        if (bare.startsWith("[") && bare.endsWith("]")) {
            address = parseIpv6(bare.substring(1, bare.length() - 1));
        } else if (bare.indexOf(':') >= 0) {
            address = parseIpv6(bare);
        } else {
            long bits = parseIpv4(bare);

            address = bits < 0 ? null : new Address(false, 0, bits);
        }
        if (address == null) {
            throw new IllegalArgumentException("\"" + text + "\" is not an IP address");
        }
        return address;
    }

    /**
     * Takes an address in network order.
     *
     * @param bytes 4 or 16 of them
     * @return its value
     */
    public static Address of(byte[] bytes) {
        long high = 0;
        long low = 0;

        if (bytes.length != 4 && bytes.length != 16) {
            throw new IllegalArgumentException("an address has 4 or 16 bytes, not " + bytes.length);
        }
        for (byte next : bytes) {
            high = high << 8 | low >>> 56;
            low = low << 8 | next & 0xff;
        }
        return new Address(bytes.length == 16, high, low);
    }

    /** {@return 4 or 6} */
    public int version() {
        return isIpv6 ? 6 : 4;
    }

    /** {@return its 4 or 16 bytes, in network order} */
    public byte[] bytes() {
        byte[] bytes = new byte[bits() / 8];

        for (int i = 0; i < bytes.length; i++) {
            bytes[bytes.length - 1 - i] = (byte) ((i < 8 ? low : high) >>> 8 * (i % 8));
        }
        return bytes;
    }

    /**
     * Returns the network that contains this address. One IPv6 host can use a whole /64, so use
     * {@code network(64)} as the key when you count IPv6 hosts.
     *
     * @param prefixLength how many leading bits to keep: up to 32 for IPv4, and up to 128 for IPv6
     * @return the first address of that network
     */
    public Address network(int prefixLength) {
        int hostBits = bits() - Packet.checked("a prefix length", prefixLength, bits());

        return new Address(isIpv6, high & ~ones(hostBits - 64), low & ~ones(hostBits));
    }

    /** The last address of the network. */
    Address last(int prefixLength) {
        int hostBits = bits() - prefixLength;

        return new Address(isIpv6, high | ones(hostBits - 64), low | ones(hostBits));
    }

    /** The following address. The caller knows that there is one. */
    Address next() {
        return new Address(isIpv6, low == -1 ? high + 1 : high, low + 1);
    }

    int trailingZeros() {
        return Math.min(bits(), low != 0 ? Long.numberOfTrailingZeros(low)
                : Long.SIZE + Long.numberOfTrailingZeros(high));
    }

    int bits() {
        return isIpv6 ? 128 : 32;
    }

    private static long ones(int count) {
        return count <= 0 ? 0 : count >= 64 ? -1 : (1L << count) - 1;
    }

    /** Orders by number, with IPv4 first. */
    @Override
    public int compareTo(Address other) {
        if (isIpv6 != other.isIpv6) {
            return isIpv6 ? 1 : -1;
        }
        if (high != other.high) {
            return high + Long.MIN_VALUE < other.high + Long.MIN_VALUE ? -1 : 1;
        }
        return low == other.low ? 0 : low + Long.MIN_VALUE < other.low + Long.MIN_VALUE ? -1 : 1;
    }

    @Override
    public boolean equals(Object object) {
        return object instanceof Address other && low == other.low && high == other.high
                && isIpv6 == other.isIpv6;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /**
     * Checks an address that was deserialised.
     *
     * @return an equal one, with its hash
     * @throws InvalidObjectException if it has too many bits
     */
    private Object readResolve() throws InvalidObjectException {
        if (!isIpv6 && (high != 0 || low >>> 32 != 0)) {
            throw new InvalidObjectException("an IPv4 address has more than 32 bits");
        }
        return new Address(isIpv6, high, low);
    }

    /** {@return the usual text; for IPv6, the one of RFC 5952} */
    @Override
    public String toString() {
        if (!isIpv6) {
            return dotted();
        }
        if (high == 0 && low >>> 32 == 0xffff) {
            return "::ffff:" + dotted();
        }
        StringBuilder text = new StringBuilder();
        int gap = longestGap();

        for (int i = 0; i < GROUPS; i++) {
            if (i == gap) {
                text.append("::");
                i += zerosFrom(i) - 1;
            } else {
                text.append(i == 0 || text.charAt(text.length() - 1) == ':' ? "" : ":");
                text.append(Integer.toHexString(group(i)));
            }
        }
        return text.toString();
    }

    private String dotted() {
        return (low >> 24 & 0xff) + "." + (low >> 16 & 0xff) + "." + (low >> 8 & 0xff) + "."
                + (low & 0xff);
    }

    private int group(int i) {
        return (int) ((i < 4 ? high : low) >>> 48 - 16 * (i % 4)) & 0xffff;
    }

    private int zerosFrom(int first) {
        int end = first;

        while (end < GROUPS && group(end) == 0) {
            end++;
        }
        return end - first;
    }

    /** Where the first of the longest runs of two or more zero groups starts, or -1. */
    private int longestGap() {
        int gap = -1;

        for (int i = 0; i < GROUPS; i++) {
            if (zerosFrom(i) > (gap < 0 ? 1 : zerosFrom(gap))) {
                gap = i;
            }
        }
        return gap;
    }

    /** Parses a number that has only ASCII digits. Returns -1 for any other text. */
    static int parseNumber(String text, int radix, int maxDigits) {
        int number = 0;

        if (text.isEmpty() || text.length() > maxDigits) {
            return -1;
        }
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) < 0x80 ? Character.digit(text.charAt(i), radix) : -1;

            if (digit < 0) {
                return -1;
            }
            number = number * radix + digit;
        }
        return number;
    }

    /** Returns the address's 32 bits, or -1 if the text is not an IPv4 address. */
    private static long parseIpv4(String text) {
        String[] parts = text.split("\\.", -1);
        long bits = 0;

        for (String part : parts) {
            int number = parseNumber(part, 10, 3);

            if (number < 0 || number > 0xff || (part.length() > 1 && part.charAt(0) == '0')) {
                return -1;
            }
            bits = bits << 8 | number;
        }
        return parts.length == 4 ? bits : -1;
    }

    /** Returns null if the text is not an IPv6 address. */
    private static Address parseIpv6(String text) {
        int gap = text.indexOf("::");
        byte[] head = parseGroups(gap < 0 ? text : text.substring(0, gap), gap < 0);
        byte[] tail = parseGroups(gap < 0 ? "" : text.substring(gap + 2), true);
        byte[] bytes = new byte[2 * GROUPS];

        if (head == null || tail == null
                || (gap < 0 ? head.length != bytes.length : head.length + tail.length > 14)) {
            return null;
        }
        System.arraycopy(head, 0, bytes, 0, head.length);
        System.arraycopy(tail, 0, bytes, bytes.length - tail.length, tail.length);
        return of(bytes);
    }

    /**
     * Returns the bytes of colon-separated groups, or null if they are malformed. If {@code isEnd},
     * the last group may be a dotted IPv4 address.
     */
    private static byte[] parseGroups(String text, boolean isEnd) {
        String[] parts = text.isEmpty() ? new String[0] : text.split(":", -1);
        long ipv4 = isEnd && parts.length > 0 ? parseIpv4(parts[parts.length - 1]) : -1;
        int groups = parts.length - (ipv4 < 0 ? 0 : 1);
        byte[] bytes = new byte[2 * groups + (ipv4 < 0 ? 0 : 4)];

        for (int i = 0; i < groups; i++) {
            int group = parseNumber(parts[i], 16, 4);

            if (group < 0) {
                return null;
            }
            bytes[2 * i] = (byte) (group >> 8);
            bytes[2 * i + 1] = (byte) group;
        }
        for (int i = 2 * groups; i < bytes.length; i++) {
            bytes[i] = (byte) (ipv4 >> 8 * (bytes.length - 1 - i));
        }
        return bytes;
    }
}
