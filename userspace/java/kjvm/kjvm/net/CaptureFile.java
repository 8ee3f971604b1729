// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a file in the format pcap or pcapng, one packet at a time. */
final class CaptureFile {
    private static final int PCAP_MICROSECONDS = 0xa1b2c3d4;
    private static final int PCAP_NANOSECONDS = 0xa1b23c4d;
    private static final int BYTE_ORDER_MAGIC = 0x1a2b3c4d;

    // The types of pcapng's blocks.
    private static final int SECTION = 0x0a0d0d0a;
    private static final int INTERFACE = 1;
    private static final int OLD_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int PACKET = 6;

    // The codes of its options.
    private static final int END_OF_OPTIONS = 0;
    private static final int COMMENT = 1;
    private static final int PACKET_FLAGS = 2;
    private static final int INTERFACE_NAME = 2;
    private static final int INTERFACE_RESOLUTION = 9;
    private static final int INTERFACE_TIME_OFFSET = 14;

    private static final int OUTBOUND = 2;
    private static final int LARGEST_BLOCK = 128 << 20;
    private static final BigInteger BILLION = BigInteger.TEN.pow(9);

    /** Where packets were captured. A pcap file has one, and a pcapng file any number. */
    private static final class Interface {
        int linkType;
        int snapLength;
        String name;
        BigInteger ticksPerSecond = BigInteger.TEN.pow(6);
        long offsetSeconds;

        Instant timeOf(long ticks) {
            BigInteger[] parts = new BigInteger(Long.toUnsignedString(ticks)).multiply(BILLION)
                    .divide(ticksPerSecond).divideAndRemainder(BILLION);

            try {
                return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue())
                        .plusSeconds(offsetSeconds);
            } catch (ArithmeticException | DateTimeException outOfRange) {
                return null;
            }
        }
    }

    private record Option(int code, ByteBuffer value) {
        String text() {
            String text = UTF_8.decode(value).toString();

            return text.indexOf(0) < 0 ? text : text.substring(0, text.indexOf(0));
        }
    }

    private final String name;
    private final List<Interface> interfaces = new ArrayList<>();
    private InputStream in;
    private ByteOrder order = ByteOrder.BIG_ENDIAN;
    private boolean isPcapng;
    /** How many bytes have been read, and where the current block or record starts. */
    private long position;
    private long start;
    private long count;

    /** Reads the file's header. The name is for error messages. */
    CaptureFile(InputStream stream, String name) throws IOException {
        this.name = name;
        in = new BufferedInputStream(stream);
        in.mark(2);
        boolean isCompressed = in.read() == 0x1f && in.read() == 0x8b;

        in.reset();
        try {
            in = isCompressed ? new BufferedInputStream(new GZIPInputStream(in)) : in;
        } catch (EOFException | ZipException broken) {
            throw damaged("it cannot be unpacked");
        }
        readFileHeader();
    }

    private IOException damaged(String problem) {
        return new IOException(name + " is damaged at byte " + start + ", after " + count
                + (count == 1 ? " packet: " : " packets: ") + problem);
    }

    private ByteBuffer readUpTo(int size) throws IOException {
        try {
            byte[] bytes = in.readNBytes(size);

            position += bytes.length;
            return ByteBuffer.wrap(bytes).order(order);
        } catch (EOFException | ZipException broken) {
            throw damaged("it cannot be unpacked");
        }
    }

    private ByteBuffer complete(ByteBuffer bytes, int size) throws IOException {
        if (bytes.limit() < size) {
            throw damaged("the file is cut off in the middle of a "
                    + (isPcapng ? "block" : start == 0 ? "header" : "packet"));
        }
        return bytes;
    }

    private ByteBuffer read(int size) throws IOException {
        return complete(readUpTo(size), size);
    }

    /** Returns whether the word is the magic number in either byte order, and adopts that order. */
    private boolean adoptOrder(ByteBuffer word, int magic) {
        for (ByteOrder candidate : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            if (word.limit() == Integer.BYTES && word.order(candidate).getInt(0) == magic) {
                order = candidate;
                return true;
            }
        }
        return false;
    }

    private void readFileHeader() throws IOException {
        ByteBuffer magic = readUpTo(4);
        Interface only = new Interface();

        isPcapng = adoptOrder(magic, SECTION);
        if (isPcapng) {
            readSection();
            return;
        }
        if (adoptOrder(magic, PCAP_NANOSECONDS)) {
            only.ticksPerSecond = BILLION;
        } else if (!adoptOrder(magic, PCAP_MICROSECONDS)) {
            throw new IOException(name
                    + (magic.limit() == 0 ? " is empty" : " is neither a pcap nor a pcapng file"));
        }
        ByteBuffer header = read(20);

        checkVersion(header.getChar(0), 2);
        // The upper bits say whether frames end with their checksum, which counts as padding here.
        only.linkType = header.getInt(16) & 0xffff;
        interfaces.add(only);
    }

    private void checkVersion(int major, int known) throws IOException {
        if (major != known) {
            throw damaged("its format has version " + major + ", and not " + known);
        }
    }

    /** Returns the next packet, or null at the end of the file. */
    TestPacket next() throws IOException {
        for (;;) {
            start = position;
            ByteBuffer first = readUpTo(4);

            if (first.limit() == 0) {
                return null;
            }
            int word = complete(first, 4).getInt();
            TestPacket packet = isPcapng ? readBlock(word) : readRecord(word);

            if (packet != null) {
                count++;
                return packet;
            }
        }
    }

    private int checkedSize(String what, int size, int most) throws IOException {
        if (size < 0 || size > most) {
            throw damaged(what + " claims " + Integer.toUnsignedString(size)
                    + " bytes, and can have at most " + most);
        }
        return size;
    }

    private TestPacket readRecord(int seconds) throws IOException {
        ByteBuffer header = read(12);
        Interface only = interfaces.get(0);
        long ticks = Integer.toUnsignedLong(seconds) * only.ticksPerSecond.longValue()
                + Integer.toUnsignedLong(header.getInt());
        byte[] frame = read(checkedSize("a packet", header.getInt(), LARGEST_BLOCK)).array();

        return packet(only, only.timeOf(ticks), frame, header.getInt(), List.of());
    }

    /** Reads the rest of a block, and returns it without the size that ends it. */
    private ByteBuffer readBody(int size, int least) throws IOException {
        int rest = checkedSize("a block", size, LARGEST_BLOCK) - (int) (position - start);

        if (size % 4 != 0 || rest < least + 4) {
            throw damaged("a block has the impossible size " + size);
        }
        ByteBuffer body = read(rest);

        if (body.getInt(rest - 4) != size) {
            throw damaged("a block begins and ends with different sizes");
        }
        return body.limit(rest - 4);
    }

    /** Each section has its own byte order and interfaces. Its size comes before the order. */
    private void readSection() throws IOException {
        ByteBuffer size = read(4);

        if (!adoptOrder(read(4), BYTE_ORDER_MAGIC)) {
            throw damaged("a section does not say its byte order");
        }
        checkVersion(readBody(size.order(order).getInt(), 12).getChar(), 1);
        interfaces.clear();
    }

    /** Returns null for a block that is not a packet. */
    private TestPacket readBlock(int type) throws IOException {
        if (type == SECTION) {
            readSection();
            return null;
        }
        int size = read(4).getInt();

        switch (type) {
            case INTERFACE -> readInterface(readBody(size, 8));
            case PACKET, OLD_PACKET -> {
                return readPacket(readBody(size, 20), type == OLD_PACKET);
            }
            case SIMPLE_PACKET -> {
                return readSimplePacket(readBody(size, 4));
            }
            default -> readBody(size, 0);
        }
        return null;
    }

    /** Takes bytes from a block, and the padding after them. */
    private byte[] take(ByteBuffer body, String what, int size) throws IOException {
        byte[] bytes = new byte[checkedSize(what, size, body.remaining())];

        body.get(bytes).position(body.position() + (-size & 3));
        return bytes;
    }

    private List<Option> readOptions(ByteBuffer body) throws IOException {
        List<Option> options = new ArrayList<>();

        for (int code; body.hasRemaining() && (code = body.getChar()) != END_OF_OPTIONS;) {
            options.add(new Option(code,
                    ByteBuffer.wrap(take(body, "an option", body.getChar())).order(order)));
        }
        return options;
    }

    private ByteBuffer valueOf(Option option, int size) throws IOException {
        if (option.value.limit() != size) {
            throw damaged("option " + option.code + " has " + option.value.limit()
                    + " bytes, and not " + size);
        }
        return option.value;
    }

    private void readInterface(ByteBuffer body) throws IOException {
        Interface added = new Interface();

        added.linkType = body.getChar(0);
        added.snapLength = body.getInt(4);
        for (Option option : readOptions(body.position(8))) {
            if (option.code == INTERFACE_NAME) {
                added.name = option.text();
            } else if (option.code == INTERFACE_TIME_OFFSET) {
                added.offsetSeconds = valueOf(option, 8).getLong();
            } else if (option.code == INTERFACE_RESOLUTION) {
                int exponent = valueOf(option, 1).get();

                added.ticksPerSecond =
                        (exponent < 0 ? BigInteger.TWO : BigInteger.TEN).pow(exponent & 0x7f);
            }
        }
        interfaces.add(added);
    }

    private Interface interfaceOf(int number) throws IOException {
        if (number < 0 || number >= interfaces.size()) {
            throw damaged("a packet is from interface " + Integer.toUnsignedString(number)
                    + ", which the file does not describe");
        }
        return interfaces.get(number);
    }

    private TestPacket readPacket(ByteBuffer body, boolean isOld) throws IOException {
        Interface from = interfaceOf(isOld ? body.getChar(0) : body.getInt(0));
        long ticks = (long) body.getInt(4) << 32 | Integer.toUnsignedLong(body.getInt(8));
        byte[] frame = take(body.position(20), "a packet", body.getInt(12));

        return packet(from, from.timeOf(ticks), frame, body.getInt(16), readOptions(body));
    }

    private TestPacket readSimplePacket(ByteBuffer body) throws IOException {
        Interface from = interfaceOf(0);
        int size = body.getInt();
        int kept = from.snapLength > 0 ? Math.min(size, from.snapLength) : size;

        return packet(from, null, take(body, "a packet", kept), size, List.of());
    }

    private TestPacket packet(Interface from, Instant time, byte[] frame, int size,
            List<Option> options) throws IOException {
        // Some programs record a whole size that is below what they have kept.
        int wholeSize = Math.max(checkedSize("a packet", size, Integer.MAX_VALUE), frame.length);
        List<String> comments = new ArrayList<>();
        boolean isOutgoing = false;

        for (Option option : options) {
            if (option.code == COMMENT) {
                comments.add(option.text());
            } else if (option.code == PACKET_FLAGS) {
                isOutgoing = (valueOf(option, 4).getInt() & 3) == OUTBOUND;
            }
        }
        try {
            LinkHeader link = new LinkHeader(from.linkType, frame, wholeSize, order);

            link.isOutgoing |= isOutgoing;
            return new Remark(comments).packet(link, from.name, count + 1, time);
        } catch (IllegalArgumentException unreadable) {
            throw new IOException(name + ", packet " + (count + 1) + ": " + unreadable.getMessage());
        }
    }
}
