// SPDX-License-Identifier: GPL-2.0
// java.util.zip. Compressed bytes depend on the zlib, so this prints only what does not.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.*;

public class ZipStreams {
    static final byte[] WORDS = "the quick brown fox jumps over the lazy dog; ".getBytes();

    static byte[] text(int size) {
        Random random = new Random(size);
        byte[] text = new byte[size];
        for (int i = 0; i < size; i += 16)
            System.arraycopy(WORDS, random.nextInt(WORDS.length - 16), text, i,
                             Math.min(16, size - i));
        return text;
    }

    static byte[] deflate(Deflater deflater, byte[] input, int room) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] buffer = new byte[room];
        deflater.setInput(input);
        deflater.finish();
        while (!deflater.finished())
            out.write(buffer, 0, deflater.deflate(buffer));
        return out.toByteArray();
    }

    static byte[] inflate(Inflater inflater, byte[] input, int step, byte[] dictionary)
            throws DataFormatException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] buffer = new byte[step];
        for (int at = 0; !inflater.finished();) {
            int count = inflater.inflate(buffer);
            out.write(buffer, 0, count);
            if (inflater.needsDictionary()) {
                System.out.println("  wants dictionary " + inflater.getAdler());
                inflater.setDictionary(dictionary);
            } else if (count == 0 && !inflater.finished()) {
                if (at >= input.length)
                    throw new DataFormatException("cut short");
                inflater.setInput(input, at, Math.min(step, input.length - at));
                at += step;
            }
        }
        return out.toByteArray();
    }

    static void everyLevelAndBufferSize() throws Exception {
        for (int level = -1; level <= 9; level++) {
            for (int step : new int[] { 1, 100, 200_000 }) {
                byte[] text = text(step == 1 ? 600 : step == 100 ? 5_000 : 150_000);
                Deflater deflater = new Deflater(level);
                Inflater inflater = new Inflater();
                byte[] packed = deflate(deflater, text, step);
                boolean same = Arrays.equals(text, inflate(inflater, packed, step, null));
                System.out.println(level + " " + HexFormat.of().formatHex(packed, 0, 2) + " " + same
                        + " " + deflater.getAdler() + " " + inflater.getAdler() + " "
                        + (inflater.getBytesRead() == packed.length));
                deflater.end();
                inflater.end();
            }
        }
    }

    static void dictionaries() throws Exception {
        for (int size : new int[] { 45, 50_000 }) {
            for (boolean raw : new boolean[] { false, true }) {
                byte[] dictionary = new byte[size];
                new Random(1).nextBytes(dictionary);
                byte[] text = Arrays.copyOfRange(dictionary, size - 45, size);
                Deflater deflater = new Deflater(1, raw);
                deflater.setLevel(9);
                deflater.setDictionary(dictionary);
                System.out.println("dictionary " + deflater.getAdler());
                byte[] packed = deflate(deflater, text, 64);
                Inflater inflater = new Inflater(raw);
                if (raw)
                    inflater.setDictionary(ByteBuffer.allocateDirect(size).put(dictionary).flip());
                System.out.println("  " + Arrays.equals(text, inflate(inflater, packed, 7, dictionary))
                        + " " + (packed.length < 25));
            }
        }
        // Made by zlib 1.2.13, with WORDS as its dictionary.
        byte[] packed = HexFormat.of().parseHex("78bb81c6105583f3b0a8423604a818005fb30ffa");
        System.out.println(new String(inflate(new Inflater(), packed, 64, WORDS)));
        try {
            inflate(new Inflater(), packed, 64, new byte[3]);
        } catch (IllegalArgumentException e) {
            System.out.println("wrong dictionary refused");
        }
    }

    static void flushesAndLevelChanges() throws Exception {
        Deflater deflater = new Deflater();
        Inflater inflater = new Inflater();
        byte[] packed = new byte[4096], unpacked = new byte[4096];
        for (int flush : new int[] { Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH }) {
            deflater.setInput(WORDS);
            int size = deflater.deflate(packed, 0, packed.length, flush);
            inflater.setInput(packed, 0, size);
            System.out.println(HexFormat.of().formatHex(packed, size - 4, size) + " "
                    + new String(unpacked, 0, inflater.inflate(unpacked)));
        }

        for (int room : new int[] { 1, 512 }) {
            deflater.reset();
            inflater.reset();
            ByteArrayOutputStream out = new ByteArrayOutputStream(), all = new ByteArrayOutputStream();
            try (DeflaterOutputStream stream = new DeflaterOutputStream(out, deflater, room)) {
                for (int level : new int[] { 0, 9, 1, 0, 6 }) {
                    deflater.setLevel(level);
                    deflater.setStrategy(level % 3);
                    stream.write(text(3000 + level));
                    all.write(text(3000 + level));
                }
            }
            System.out.println("levels "
                    + Arrays.equals(all.toByteArray(), inflate(inflater, out.toByteArray(), 999, null)));
        }
    }

    static ByteBuffer buffer(boolean direct, int size) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    static void buffersOfBothKinds() throws Exception {
        byte[] text = text(90_000);
        for (int kinds = 0; kinds < 4; kinds++) {
            ByteBuffer input = buffer(kinds % 2 == 0, text.length).put(text).flip();
            ByteBuffer packed = buffer(kinds < 2, text.length);
            ByteBuffer output = buffer(kinds % 2 == 0, text.length + 1);
            Deflater deflater = new Deflater(1);
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(packed);
            Inflater inflater = new Inflater();
            inflater.setInput(packed.put(WORDS).flip());
            System.out.println(inflater.inflate(output) + " " + inflater.finished() + " "
                    + inflater.getRemaining() + " " + output.flip().equals(input.flip()));
            for (Checksum sum : new Checksum[] { new CRC32(), new Adler32(), new CRC32C() }) {
                sum.update(kinds);
                sum.update(input.position(3));
                System.out.println("  " + sum.getValue());
            }
        }
    }

    static void brokenInput() {
        for (String hex : new String[] { "789d", "7709", "881c", "789c07", "789c0105000500",
                                         "789c4b04020000", "789c4b040000620063", "789c4b" }) {
            Inflater inflater = new Inflater();
            try {
                inflate(inflater, HexFormat.of().parseHex(hex), 64, null);
            } catch (DataFormatException e) {
                System.out.println(e.getMessage() + " after " + inflater.getBytesWritten());
            }
        }
        try {
            new Deflater(10);
        } catch (IllegalArgumentException e) {
            System.out.println("level 10 refused");
        }
    }

    static void archives() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(new GZIPOutputStream(out))) {
            for (int i = 0; i < 4; i++) {
                zip.setLevel(3 * i);
                zip.putNextEntry(new ZipEntry("entry" + i));
                zip.write(text(i * 20_000));
            }
        }
        try (ZipInputStream zip = new ZipInputStream(
                new GZIPInputStream(new ByteArrayInputStream(out.toByteArray())))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null;)
                System.out.println(entry + " " + zip.readAllBytes().length + " " + entry.getCrc());
        }
    }

    public static void main(String[] args) throws Exception {
        everyLevelAndBufferSize();
        dictionaries();
        flushesAndLevelChanges();
        buffersOfBothKinds();
        brokenInput();
        archives();
    }
}
