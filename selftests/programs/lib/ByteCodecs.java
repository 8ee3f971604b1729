// SPDX-License-Identifier: GPL-2.0
// Checks charsets, heap and direct buffers, Base64, CRC32, Adler32 and a GZIP round trip.
import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.zip.*;

public class ByteCodecs {
    static final HexFormat HEX = HexFormat.of();

    public static void main(String[] args) throws IOException {
        String sample = "A\u00e9\u20ac\ud83c\udf0d";
        for (String name : List.of("US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16", "UTF-16LE")) {
            byte[] bytes = sample.getBytes(name);
            System.out.println(name + ": " + HEX.formatHex(bytes) + " survives " + new String(bytes, name).equals(sample));
        }
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(HEX.parseHex("41e28241")));
        } catch (MalformedInputException e) {
            System.out.println("malformed length: " + e.getInputLength());
        }
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(24), ByteBuffer.allocateDirect(24))) {
            buffer.put((byte) 1).putInt(0xcafef00d).order(ByteOrder.LITTLE_ENDIAN).putLong(-2).putDouble(1.5).flip();
            byte[] content = new byte[buffer.remaining()];
            buffer.get(0, content);
            System.out.println("direct " + buffer.isDirect() + ": " + HEX.formatHex(content));
            System.out.println("  unaligned: " + buffer.getShort(1) + " " + buffer.getLong(3) + " " + buffer.getDouble(13));
            System.out.println("  slice: " + buffer.slice(1, 8).asIntBuffer().get(0));
            try {
                buffer.position(18).getInt();
            } catch (BufferUnderflowException e) {
                System.out.println("  past limit: " + e.getClass().getName());
            }
        }
        for (String hex : List.of("fb", "fbff", "fbfffe")) System.out.println("base64 " + hex + ": " + Base64.getEncoder().encodeToString(HEX.parseHex(hex)));
        System.out.println("base64 decoded: " + HEX.formatHex(Base64.getDecoder().decode("AAECA/8=")));
        byte[] data = new byte[20000];
        for (int i = 0; i < data.length; i++) data[i] = (byte) (i * i % 251);
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(0xab);
            sum.update(data, 3, 19000);
            System.out.println(sum.getClass().getSimpleName() + ": " + Long.toHexString(sum.getValue()));
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(data);
        }
        byte[] zipped = packed.toByteArray();
        byte[] back = new GZIPInputStream(new ByteArrayInputStream(zipped)).readAllBytes();
        System.out.println("gzip: " + back.length + " bytes, equal " + Arrays.equals(data, back));
        zipped[zipped.length - 6] ^= 1;
        try {
            new GZIPInputStream(new ByteArrayInputStream(zipped)).readAllBytes();
        } catch (ZipException e) {
            System.out.println("damaged trailer: " + e.getClass().getName());
        }
    }
}
