// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.Serializable;
import java.util.HexFormat;

/**
 * An Ethernet address: an immutable value that can be a key in a map.
 *
 * @param bits its six bytes, with the first as the most significant
 * @serial exclude
 */
public record MacAddress(long bits) implements Serializable {
    private static final int SIZE = 6;

    /**
     * Takes an address as a number.
     *
     * @param bits at most 48
     */
    public MacAddress {
        if (bits >>> 8 * SIZE != 0) {
            throw new IllegalArgumentException("an Ethernet address has only 48 bits");
        }
    }

    /**
     * Reads an address such as {@code 02:00:5e:10:00:01}. Dashes may stand for the colons.
     *
     * @param text the address; space around it is ignored
     * @return its value
     * @throws IllegalArgumentException if the text is not an address
     */
    public static MacAddress of(String text) {
        String[] parts = text.strip().split("[:-]", -1);
        long bits = 0;

        for (String part : parts) {
            int number = Address.parseNumber(part, 16, 2);

            if (number < 0 || parts.length != SIZE) {
                throw new IllegalArgumentException("\"" + text + "\" is not an Ethernet address");
            }
            bits = bits << 8 | number;
        }
        return new MacAddress(bits);
    }

    /** {@return whether it is a multicast address, or the broadcast address} */
    public boolean isMulticast() {
        return (bits >>> 8 * (SIZE - 1) & 1) != 0;
    }

    /** {@return its six bytes} */
    public byte[] bytes() {
        byte[] bytes = new byte[SIZE];

        for (int i = 0; i < SIZE; i++) {
            bytes[i] = (byte) (bits >>> 8 * (SIZE - 1 - i));
        }
        return bytes;
    }

    // A record's own versions of these two are linked at their first call, which parks a handler.

    @Override
    public boolean equals(Object object) {
        return object instanceof MacAddress other && bits == other.bits;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bits);
    }

    /** {@return the usual text, with colons} */
    @Override
    public String toString() {
        return HexFormat.ofDelimiter(":").formatHex(bytes());
    }
}
