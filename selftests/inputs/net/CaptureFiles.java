// SPDX-License-Identifier: GPL-2.0
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import kjvm.net.*;

/** Reads capture files of each kind, and then as many damaged ones as the argument says. */
public class CaptureFiles extends MadeUp {
    static final String MACS = "020000000002020000000001";
    static final String V4 = hex(TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53)
            .withPayload(new byte[] {1, 2, 3, 4, 5}).bytes());
    static final String V6 = hex(TestPacket.tcp("2001:db8::1", 4000, "2001:db8::2", 80)
            .withTcpOptions(new byte[] {2, 4, 5, 6}).withFragmentation(true).bytes());
    static final String V4_TEXT = "UDP 192.0.2.1:4000 > 192.0.2.2:53, 33 bytes";
    static final String V6_TEXT = "TCP [2001:db8::1]:4000 > [2001:db8::2]:80, 72 bytes, fragment";
    static final String REMARK = "kjvm verdict=DROP failure=exception thrown=a.%C3%84 held=parked "
            + "vm=1 filter=2 hook=FORWARD in=a%25b out=c mark=4294967295 state=RELATED ct-mark=3 "
            + "owner=4 later=1";

    static final List<byte[]> SEEDS = new ArrayList<>();
    static ByteOrder order;

    public static void main(String[] arguments) throws IOException {
        for (ByteOrder each : List.of(BIG_ENDIAN, LITTLE_ENDIAN)) {
            order = each;
            linkTypes();
            pcapng();
            snapshots();
            damage();
        }
        fuzz(Integer.parseInt(arguments[0]));
        System.out.println("done");
    }

    static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    /** An Integer, a Character and a Long are written in the current order, and a String is hex. */
    static String join(Object... parts) {
        ByteBuffer out = ByteBuffer.allocate(4096).order(order);

        for (Object part : parts) {
            if (part instanceof Integer word) {
                out.putInt(word);
            } else if (part instanceof Character half) {
                out.putChar(half);
            } else if (part instanceof Long number) {
                out.putLong(number);
            } else {
                out.put(HexFormat.of().parseHex((String) part));
            }
        }
        return hex(Arrays.copyOf(out.array(), out.position()));
    }

    static String padded(String bytes) {
        return bytes + "0".repeat(-bytes.length() & 7);
    }

    static String pcap(int magic, int linkType, String frame, int kept) {
        return join(magic, (char) 2, (char) 4, 0L, 65535, linkType, 1700000000, 123456, kept,
                frame.length() / 2, frame.substring(0, 2 * kept));
    }

    static String pcap(int linkType, String frame) {
        return pcap(0xa1b2c3d4, linkType, frame, frame.length() / 2);
    }

    static String block(int type, Object... parts) {
        String body = padded(join(parts));

        return join(type, body.length() / 2 + 12, body, body.length() / 2 + 12);
    }

    static String option(int code, String value) {
        return join((char) code, (char) (value.length() / 2), padded(value));
    }

    static String section(int linkType, String options) {
        return block(0x0a0d0d0a, 0x1a2b3c4d, (char) 1, (char) 0, -1L)
                + block(1, (char) linkType, (char) 0, 0, options);
    }

    static String packet(int from, String frame, String options) {
        return block(6, from, 0, 1536, frame.length() / 2, frame.length() / 2, padded(frame), options);
    }

    static List<TestPacket> read(String file) throws IOException {
        byte[] bytes = HexFormat.of().parseHex(file);

        SEEDS.add(bytes);
        return TestPacket.read(new ByteArrayInputStream(bytes));
    }

    static void linkTypes() throws IOException {
        Map<String, Integer> headers = Map.of(MACS + "0800", 1, MACS + "88a80005810000060800", 1,
                "02000000", 0, "00000002", 108, "ff030021", 9, "21", 9, "", 101,
                "000000010006" + "00".repeat(8) + "0800", 113, "0800" + "00".repeat(18), 276,
                join("02000000", (char) 5, (char) 1, 0, (char) 37, (char) 9), 239);

        for (Map.Entry<String, Integer> header : headers.entrySet()) {
            expect(List.of(V4_TEXT), read(pcap(header.getValue(), header.getKey() + V4 + "000000")));
        }
        expect(List.of(V4_TEXT), read(pcap(228, V4)));
        expect(List.of(V6_TEXT), read(pcap(229, V6)));
        expect(List.of(V6_TEXT), read(pcap(12, V6)));
        expect(List.of(V6_TEXT), read(pcap(0, join(30, V6))));

        TestPacket frame = read(pcap(0x44000001, MACS + "8100e00586dd" + V6 + "deadbeef")).get(0);

        expect("[02:00:00:00:00:01, 5, 72, PRE_ROUTING, null]", Arrays.asList(frame.sourceMac(),
                frame.vlan(), frame.bytes().length, frame.hook(), frame.recordedVerdict()));
        expect("2023-11-14T22:13:20.123456Z", frame.recording().time());
        expect("2023-11-14T22:13:20.000123456Z",
                read(pcap(0xa1b23c4d, 101, V4, 33)).get(0).recording().time());
        expect(true, read(pcap(1, MACS + "81000001".repeat(9) + "0800" + V4)).get(0).isMalformed());
    }

    static void pcapng() throws IOException {
        String first = section(1, "") + block(1, (char) 101, (char) 0, 0,
                option(2, hex("tun0".getBytes())), option(9, "8a"), option(14, join(60L)))
                + packet(1, V6, option(2, join(2))) + block(0xbad, 1, 2)
                + packet(0, "00".repeat(12) + "0800" + V4, option(1, hex("mine".getBytes()))
                        + option(1, hex(REMARK.getBytes())));
        ByteOrder before = order;

        order = order == BIG_ENDIAN ? LITTLE_ENDIAN : BIG_ENDIAN;
        String file = first + section(228, "") + block(3, 33, V4)
                + block(2, (char) 0, (char) 9, 0, 0, 33, 33, V4);
        List<TestPacket> packets = read(file);
        TestPacket sent = packets.get(0);
        TestPacket ours = packets.get(1);

        order = before;
        expect(List.of(V6_TEXT, V4_TEXT, V4_TEXT, V4_TEXT), packets);
        expect("[POST_ROUTING, tun0, 1970-01-01T00:01:01.500Z]",
                List.of(sent.hook(), sent.outputInterface(), sent.recording().time()));
        expect(new Recording(2, ours.recording().time(), Verdict.DROP, "exception", "a.\u00c4",
                "parked", 2, "mine\n" + REMARK), ours.recording());
        expect("[FORWARD, a%b, c, -1, RELATED, 3, 4, null]", Arrays.asList(ours.hook(),
                ours.inputInterface(), ours.outputInterface(), ours.mark(), ours.connectionState(),
                ours.connectionMark(), ours.socketOwner(), ours.sourceMac()));

        ByteArrayOutputStream packed = new ByteArrayOutputStream();

        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(HexFormat.of().parseHex(file));
        }
        expect(packets, read(hex(packed.toByteArray())));
        expect(List.of(), read(section(1, "")));
    }

    static void snapshots() throws IOException {
        TestPacket packet = read(pcap(0xa1b2c3d4, 1, MACS + "0800" + V4, 14 + 30)).get(0);
        TestPacket shorter = read(pcap(0xa1b2c3d4, 1, MACS + "0800" + V4, 14 + 22)).get(0);

        expect(V4_TEXT, packet);
        expect("5 258", packet.payloadLength() + " " + packet.payloadShort(0));
        expectThrow(IllegalStateException.class, () -> packet.payloadByte(2));
        expectThrow(IndexOutOfBoundsException.class, () -> packet.payloadByte(5));
        expect("192.0.2.1", shorter.source());
        expectThrow(IllegalStateException.class, shorter::destinationPort);
        expect("[a packet whose headers were not captured]",
                read(pcap(0xa1b2c3d4, 1, MACS + "0800" + V4, 3)));
    }

    static void expectError(String wanted, String file) throws IOException {
        Path path = Files.write(Path.of("bad.pcap"), HexFormat.of().parseHex(file));

        try {
            expect(wanted, TestPacket.read(path));
        } catch (IOException error) {
            expect(wanted, error.getMessage().contains(wanted) ? wanted : error.getMessage());
        }
    }

    static void damage() throws IOException {
        String good = pcap(101, V4);
        String start = section(101, "");

        expectError("bad.pcap is empty", "");
        expectError("bad.pcap is neither a pcap nor a pcapng file", hex("hello".getBytes()));
        expectError("cannot be unpacked", "1f8b0800");
        expectError("bad.pcap is damaged at byte 73, after 1 packet: the file is cut off",
                good + good.substring(48, 100));
        expectError("a packet claims 4294967295 bytes", good + join(0, 0, -1, -1));
        expectError("bad.pcap, packet 1: its link type is 105", pcap(105, V4));
        expectError("the impossible size 0", start + join(6, 0, 0));
        expectError("begins and ends with different sizes", start + join(7, 12, 16));
        expectError("from interface 1, which", start + packet(1, V4, ""));
        expectError("an option claims 99 bytes", start + packet(0, V4, join((char) 1, (char) 99)));
        expectError("packet 1: its comment has a wrong value for \"verdict\"",
                start + packet(0, V4, option(1, hex("kjvm verdict=MAYBE".getBytes()))));
    }

    /** A file may be refused, and a packet may refuse a change. Nothing else may be thrown. */
    static void fuzz(int rounds) {
        Random random = new Random(1);
        int packets = 0;

        for (int round = 0; round < rounds; round++) {
            byte[] file = SEEDS.get(random.nextInt(SEEDS.size())).clone();

            for (int i = random.nextInt(4); i >= 0; i--) {
                file[random.nextInt(file.length)] = (byte) (random.nextInt(256) >> random.nextInt(9));
            }
            try {
                for (TestPacket packet : TestPacket.read(new ByteArrayInputStream(file, 0,
                        random.nextInt(8) == 0 ? random.nextInt(file.length) : file.length))) {
                    use(packet);
                    packets++;
                }
            } catch (IOException refused) {
                expect(true, refused.getMessage().startsWith("the capture"));
            } catch (RuntimeException | Error wrong) {
                throw new AssertionError(hex(file), wrong);
            }
        }
        expect(true, packets > rounds / 4);
    }

    static void use(TestPacket packet) {
        Runnable[] changes = {
            () -> packet.setTtl(1), () -> packet.setDscp(1), () -> packet.setSourcePort(1),
            () -> packet.setPayload(0, packet.payload()), () -> packet.replacePayload(new byte[7]),
            () -> packet.reply(new byte[1]), packet::sendBack, () -> packet.tcpOption(2),
            () -> {
                if (packet.version() != 0) {
                    packet.setSource(packet.destination());
                    packet.dnat(packet.source(), 1);
                }
            },
            () -> packet.withTcpOptions(new byte[5]), () -> packet.withFragmentation(false),
            packet::withTruncation,
        };

        // A damaged length may claim gigabytes, and payload() would allocate them.
        if (packet.toString().matches(".*[0-9]{7} bytes.*")) {
            return;
        }
        Fields.of(packet);
        for (Runnable change : changes) {
            try {
                change.run();
            } catch (IllegalStateException refused) {
                continue;
            }
        }
        Fields.of(packet);
    }
}
