// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** A growing string of big-endian numbers. */
final class Bytes extends ByteArrayOutputStream {
    Bytes u1(int value) {
        write(value);
        return this;
    }

    Bytes u2(int value) {
        return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >> 16).u2(value);
    }

    Bytes add(Bytes other) {
        write(other.buf, 0, other.count);
        return this;
    }

    Bytes hex(String digits) {
        writeBytes(HexFormat.of().parseHex(digits));
        return this;
    }
}
