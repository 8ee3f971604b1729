// SPDX-License-Identifier: GPL-2.0

import java.util.Arrays;

/** Bytes, shifts and switches: an LZ77 coder with a bit stream, its decoder, and a checksum. */
public final class Compressor extends Workload {
    static final class Bits {
        final byte[] bytes;
        int position;
        long held;
        int count;

        Bits(byte[] bytes) {
            this.bytes = bytes;
        }

        void write(int value, int width) {
            held |= (long) value << count;
            for (count += width; count >= 8; count -= 8) {
                bytes[position++] = (byte) held;
                held >>>= 8;
            }
        }

        int read(int width) {
            for (; count < width; count += 8) {
                held |= (bytes[position++] & 0xffL) << count;
            }
            int value = (int) held & ((1 << width) - 1);
            held >>>= width;
            count -= width;
            return value;
        }
    }

    private static final int END = 0;
    private static final int LITERAL = 1;
    private static final int NEAR = 2;
    private static final int FAR = 3;

    private static byte[] compress(byte[] data) {
        Bits out = new Bits(new byte[data.length * 2]);
        int[] lastSeen = new int[1 << 12];
        for (int at = 0; at < data.length;) {
            int from = 0;
            int length = 0;
            if (at + 2 < data.length) {
                int hash = (data[at] << 16 | data[at + 1] << 8 | data[at + 2]) * 0x9e3779b1 >>> 20;
                from = lastSeen[hash];
                lastSeen[hash] = at;
                while (from < at && length < 31 && at + length < data.length
                        && data[from + length] == data[at + length]) {
                    length++;
                }
            }
            if (length < 3) {
                out.write(LITERAL | (data[at++] & 0xff) << 2, 10);
                continue;
            }
            boolean near = at - from < 256;
            out.write((near ? NEAR : FAR) | (at - from) << 2, near ? 10 : 22);
            out.write(length, 5);
            at += length;
        }
        out.write(END, 10);
        return Arrays.copyOf(out.bytes, out.position);
    }

    private static byte[] expand(Bits in, int size) {
        byte[] data = new byte[size];
        for (int at = 0;;) {
            int kind = in.read(2);
            switch (kind) {
                case LITERAL -> data[at++] = (byte) in.read(8);
                case NEAR, FAR -> {
                    int distance = in.read(kind == NEAR ? 8 : 20);
                    for (int end = at + in.read(5); at < end; at++) {
                        data[at] = data[at - distance];
                    }
                }
                default -> {
                    return data;
                }
            }
        }
    }

    private static long checksum(byte[] data) {
        long hash = 0xcbf29ce484222325L;
        for (byte b : data) {
            hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
        }
        return hash >>> 32;
    }

    @Override
    long round() {
        byte[] data = new byte[150_000];
        for (int at = 0; at < data.length;) {
            int word = random(300);
            for (int i = 0; i < 3 + word % 7 && at < data.length; i++) {
                data[at++] = (byte) ('a' + (word * (i + 3) >> i) % 26);
            }
        }
        byte[] packed = compress(data);
        require(checksum(expand(new Bits(packed), data.length)) == checksum(data), "it expands");
        return mix(packed.length, checksum(packed));
    }

    public static void main(String[] arguments) {
        new Compressor().measure(arguments, 459053285);
    }
}
