// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import kjvm.net.Address;

/** One argument or value of an event, with its type: either a number, or some bytes. */
final class Datum {
    private static final int INET = 2;
    private static final int INET6 = 10;

    private final String name;
    private final Type type;
    private long number;

    /** Null for a number. */
    private long[] words;
    private int offset;
    private int size;
    private boolean isText;

    /** A text that has this many bytes was cut. */
    private int cutSize;

    private Datum(String name, Type type) {
        this.name = name;
        this.type = type;
    }

    static Datum ofNumber(String name, Type type, long number) {
        Datum datum = new Datum(name, type);

        datum.number = number;
        return datum;
    }

    static Datum ofBytes(String name, Type type, boolean isText, long[] words, int offset, int size,
            int cutSize) {
        Datum datum = new Datum(name, type);

        datum.words = words;
        datum.offset = offset;
        datum.size = size;
        datum.isText = isText;
        datum.cutSize = cutSize;
        return datum;
    }

    long number() {
        if (words != null) {
            throw new IllegalArgumentException(name + " is no number");
        }
        return number;
    }

    /** Returns null for a number that is no enum. */
    String string() {
        if (words == null) {
            return type.kind == Type.Kind.ENUM ? type.constantName(number) : null;
        }
        return Words.text(words, offset, Math.min(size, cutSize - 1));
    }

    boolean isCut() {
        if (words == null || size < cutSize) {
            return false;
        }
        for (byte next : Words.bytes(words, offset, cutSize)) {
            if (next == 0) {
                return false;
            }
        }
        return true;
    }

    /** Returns the bytes in the order that they have in memory. */
    byte[] bytes() {
        if (words != null) {
            return Words.bytes(words, offset, size);
        }
        long bits = type.isBigEndian() ? swapped(number, type.size) : number;

        return Words.bytes(new long[] {bits}, 0, type.size);
    }

    static long swapped(long number, int size) {
        return Long.reverseBytes(number) >>> Long.SIZE - size * Byte.SIZE;
    }

    long[] elements() {
        if (type.kind != Type.Kind.ARRAY || !type.target().isNumber()) {
            throw new IllegalArgumentException(name + " is no array of numbers");
        }
        Type element = type.target();
        byte[] bytes = bytes();
        long[] aligned = new long[bytes.length / Long.BYTES + 1];
        long[] elements = new long[bytes.length / element.size];

        Words.put(aligned, 0, bytes, bytes.length);
        for (int i = 0; i < elements.length; i++) {
            long bits = Words.number(aligned, i * element.size, element.size, element.signed);

            elements[i] = element.isBigEndian() ? swapped(bits, element.size) : bits;
        }
        return elements;
    }

    /** A tracepoint keeps a socket's address in an array of bytes that is longer than 16. */
    private boolean isSocketAddress() {
        return words != null && (type.isSocketAddress() || size > 16);
    }

    /** Returns 0 if there are too few bytes for an address of the family. */
    private static int family(byte[] bytes) {
        int family = bytes.length < 2 ? 0
                : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getShort();

        return bytes.length >= (family == INET6 ? 24 : 8) ? family : 0;
    }

    /** Returns null for a socket's address that is not of IP. */
    Address address() {
        byte[] bytes = bytes();

        if (isSocketAddress()) {
            return switch (family(bytes)) {
                case INET -> Address.of(Arrays.copyOfRange(bytes, 4, 8));
                case INET6 -> Address.of(Arrays.copyOfRange(bytes, 8, 24));
                default -> null;
            };
        }
        if (bytes.length != 4 && bytes.length != 16) {
            throw new IllegalArgumentException(name + " is no IP address: it has " + bytes.length
                    + " bytes");
        }
        return Address.of(bytes);
    }

    int port() {
        if (!isSocketAddress()) {
            throw new IllegalArgumentException(name + " is no socket address");
        }
        byte[] bytes = bytes();
        int family = family(bytes);

        return family == INET || family == INET6 ? ByteBuffer.wrap(bytes).getChar(2) : -1;
    }

    /** Returns a Long, a String or an Address. */
    Object natural() {
        if (words == null) {
            return type.kind == Type.Kind.ENUM ? string() : (Object) number;
        }
        if (isText) {
            return string();
        }
        Address address = type.isSocketAddress() ? address() : null;

        return address != null ? address : HexFormat.of().formatHex(bytes());
    }

    @Override
    public String toString() {
        if (words == null && type.kind == Type.Kind.POINTER) {
            return "0x".concat(Long.toHexString(number));
        }
        return isText ? '"' + string() + (isCut() ? "\"..." : "\"") : natural().toString();
    }
}
