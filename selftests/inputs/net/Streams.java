// SPDX-License-Identifier: GPL-2.0
// jars: build/examples
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import kjvm.net.*;

/**
 * Checks FirstBytes and AddressSet with made-up input, and gives the parsers that are written in
 * Java mutated bytes. None of them may throw.
 */
public class Streams {
    static final int FIRST = -3;
    static final Random RANDOM = new Random(1);
    static final byte[] HELLO = HexFormat.of().parseHex("160301003f0100003b0303" + "00".repeat(32)
            + "00" + "00021301" + "0100" + "0010" + "0000000c000a0000076f6b2e74657374");
    static final byte[] QUERY = HexFormat.of().parseHex("000701000001000000000000016103" + "6c616e"
            + "0000010001");

    /** A connection, whose mark goes from each of its segments to the next. */
    static final class Client {
        final FirstBytes filter;
        final int port;
        long mark = 7;

        Client(FirstBytes filter, int port) throws Exception {
            this.filter = filter;
            this.port = port;
            expect(send(Packet.SYN, -1, ""), Verdict.ACCEPT);
        }

        Verdict send(int offset, String text) throws Exception {
            return send(Packet.ACK, offset, text);
        }

        Verdict send(int flags, int offset, String text) throws Exception {
            Packet packet = TestPacket.tcp("192.0.2.1", port, "192.0.2.2", 80).withTcpFlags(flags)
                    .withTcpSequence(FIRST + offset, 0).withPayload(text.getBytes());

            packet.setConnectionMark(mark);
            Verdict verdict = filter.handle(packet);

            mark = packet.connectionMark();
            expect(mark & 0xffff, 7L);
            return verdict;
        }
    }

    public static void main(String[] arguments) throws Exception {
        checkStreams();
        checkLimits();
        checkSets();
        checkParsers();
        System.out.println("done");
    }

    static Verdict judge(Packet packet, byte[] bytes) {
        String text = new String(bytes);

        return !text.contains(".") ? null
                : text.startsWith("good.") ? Verdict.ACCEPT : Verdict.DROP;
    }

    static void checkStreams() throws Exception {
        FirstBytes filter = new FirstBytes(Streams::judge);
        Client client = new Client(filter, 1);

        expect(client.send(2, "od."), Verdict.DROP);
        expect(client.send(0, "go"), Verdict.ACCEPT);
        expect(client.send(0, "g"), Verdict.ACCEPT);
        expect(client.send(Packet.SYN, 50, ""), Verdict.DROP);
        expect(client.send(1, "ood."), Verdict.ACCEPT);
        expect(client.send(900, "anything"), Verdict.ACCEPT);
        expect(client.send(Packet.SYN, 50, ""), Verdict.DROP);

        client = new Client(filter, 2);
        expect(client.send(0, "ba"), Verdict.ACCEPT);
        expect(client.send(0, "good."), Verdict.REJECT);

        client = new Client(filter, 3);
        expect(client.send(0, "bad."), Verdict.DROP);
        expect(client.send(0, "good."), Verdict.REJECT);

        TestPacket older = TestPacket.tcp("192.0.2.1", 4, "192.0.2.2", 80).withTcpFlags(Packet.ACK);

        expect(filter.handle(older), Verdict.ACCEPT);
        expect(filter.handle(older.withConnectionState(ConnectionState.INVALID)), Verdict.DROP);
    }

    static void checkLimits() throws Exception {
        FirstBytes filter = new FirstBytes(4, Duration.ofHours(1), Streams::judge);
        Client[] crowd = new Client[1000];
        int rejected = 0;

        expect(new Client(filter, 1).send(0, "good."), Verdict.REJECT);
        for (int i = 0; i < crowd.length; i++) {
            crowd[i] = new Client(filter, 1000 + i);
            expect(crowd[i].send(0, "a"), Verdict.ACCEPT);
        }
        for (Client client : crowd) {
            rejected += client.send(1, "") == Verdict.REJECT ? 1 : 0;
        }
        expect(rejected, crowd.length - 256);

        FirstBytes hasty = new FirstBytes(99, Duration.ofNanos(1), Streams::judge);
        TestPacket late = TestPacket.tcp("192.0.2.1", 1, "192.0.2.2", 80);

        hasty.handle(late);
        Thread.sleep(50);
        expect(hasty.handle(late.withTcpFlags(Packet.ACK).withTcpSequence(1, 0)
                .withPayload("good.".getBytes())), Verdict.REJECT);
    }

    /** A comment that starts with slashes sends a line through the general parser. */
    static void checkSets() {
        for (int count : new int[] {0, 1, 2, 3, 40, 700}) {
            int[][] networks = new int[count][];
            String[] plain = new String[count];

            for (int i = 0; i < count; i++) {
                networks[i] = new int[] {RANDOM.nextInt(), 4 + RANDOM.nextInt(29)};
                plain[i] = addressOf(networks[i][0]) + "/" + networks[i][1];
            }
            AddressSet set = AddressSet.of(plain);

            expect(set.toString(), AddressSet.of(Arrays.stream(plain).map(line -> line + " // c")
                    .toList()).toString());
            for (int i = 0; i < 2000; i++) {
                int address = count == 0 ? i : networks[i % count][0] ^ 1 << RANDOM.nextInt(32);

                expect(set.contains(addressOf(address)), Arrays.stream(networks)
                        .anyMatch(network -> (network[0] ^ address) >>> 32 - network[1] == 0));
            }
        }
        expect(AddressSet.of("9.9.9.9/0").contains(addressOf(-1)), true);
    }

    static Address addressOf(int bits) {
        return Address.of(java.nio.ByteBuffer.allocate(4).putInt(bits).array());
    }

    static void checkParsers() {
        byte[] options = {1, 2, 4, 5, 6, 3, 3, 7};

        DnsResponder.add("a.lan", "192.0.2.7");
        expect(ServerNames.nameIn(HELLO), "ok.test");
        expect(ServerNames.nameIn(Arrays.copyOf(HELLO, HELLO.length - 1)), null);
        expect(ask(QUERY).replies().get(0).length, QUERY.length + 16);
        expect(segment(options).tcpOption(3)[0], (byte) 7);
        for (int round = 0; round < 20_000; round++) {
            ServerNames.nameIn(mutated(HELLO));
            ask(mutated(QUERY));
            segment(mutated(options)).tcpOption(RANDOM.nextInt(5));
        }
    }

    static TestPacket ask(byte[] query) {
        TestPacket packet = TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53).withPayload(query);

        DnsResponder.decide(packet);
        return packet;
    }

    static Packet segment(byte[] options) {
        return TestPacket.tcp("::1", 1, "::2", 2).withTcpOptions(options);
    }

    static byte[] mutated(byte[] seed) {
        byte[] bytes = Arrays.copyOf(seed, RANDOM.nextBoolean() ? seed.length
                : RANDOM.nextInt(seed.length + 4));

        for (int changes = RANDOM.nextInt(4); changes > 0 && bytes.length > 0; changes--) {
            bytes[RANDOM.nextInt(bytes.length)] = (byte) (RANDOM.nextInt() >> RANDOM.nextInt(32));
        }
        return bytes;
    }

    static void expect(Object actual, Object expected) {
        if (!java.util.Objects.equals(actual, expected)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }
}
