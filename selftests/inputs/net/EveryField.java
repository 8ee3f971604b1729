// SPDX-License-Identifier: GPL-2.0
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kjvm.net.*;

/** Checks that a TestPacket can be given every field of Packet, and shows what a handler has done. */
public class EveryField extends MadeUp {
    /** With right checksums: 10.0.1.2:4000 to 10.0.2.2:7000, "hello". */
    static final String REAL = "450000211234400040111195" + "0a0001020a000202" + "0fa01b58000d7a06"
            + "68656c6c6f";

    public static void main(String[] arguments) {
        getters();
        builders();
        actions();
        checksums();
        System.out.println("done");
    }

    static TestPacket tcp() {
        return TestPacket.tcp("192.0.2.1", 4000, "192.0.2.2", 80);
    }

    static TestPacket udp() {
        return TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53);
    }

    /** This fails if Packet gains a getter that no way of building a TestPacket changes. */
    static void getters() {
        Map<String, String> plain = Fields.of(tcp());
        Set<String> unchanged = new TreeSet<>(plain.keySet());

        for (TestPacket packet : List.of(TestPacket.icmp("::1", "::2", 3, 4), tcp().withTruncation(),
                tcp().withFragmentation(false), tcp().withEthernet("2:0:0:0:0:1", "2:0:0:0:0:2"),
                tcp().withVlan(5), everything())) {
            Fields.of(packet).forEach((name, value) -> {
                if (!value.equals(plain.get(name))) {
                    unchanged.remove(name);
                }
            });
            expect(Fields.of(packet), Fields.of(packet.copy()));
        }
        expect(Set.of(), unchanged);

        Set<String> others = new TreeSet<>();
        Set<String> called = new HashSet<>(List.of("dnat", "snat", "reply", "redirect", "sendBack",
                "getPayload", "payloadByte", "payloadShort", "payloadInt", "tcpOption",
                "replacePayload"));

        Arrays.stream(Packet.class.getMethods())
                .filter(method -> method.getDeclaringClass() == Packet.class)
                .filter(method -> !Fields.isGetter(method) && !called.contains(method.getName()))
                .forEach(method -> others.add(method.getName()));
        // A setter shows its effect through the getter of its name. Any other new method needs a
        // way to assert its effect, and a check in actions().
        others.removeIf(name -> name.startsWith("set")
                && plain.containsKey(Character.toLowerCase(name.charAt(3)) + name.substring(4)));
        expect(Set.of(), others);
    }

    static TestPacket everything() {
        return tcp().withPayload(new byte[] {1, 2, 3, 4}).withTcpOptions(new byte[] {2, 4, 5, 6, 1})
                .withTcpFlags(Packet.ACK).withTcpSequence(0xfffffff0L, 7).withTcpWindow(512)
                .withPorts(1, 2).withTtl(9).withDscp(46).withMark(-2).withConnectionMark(0xffffffffL)
                .withConnectionState(ConnectionState.RELATED).withSocketOwner(1000)
                .withHook(Hook.FORWARD).withInterfaces("left", "right");
    }

    static void builders() {
        Packet packet = everything();

        expect("[16, 4294967280, 7, 512, 1, 2, 9, 46, -2, 4294967295, 1000, 20, 48, 16909060]",
                List.of(packet.tcpFlags(), packet.tcpSequence(), packet.tcpAcknowledgment(),
                        packet.tcpWindow(), packet.sourcePort(), packet.destinationPort(),
                        packet.ttl(), packet.dscp(), packet.mark(), packet.connectionMark(),
                        packet.socketOwner(), packet.transportOffset(), packet.payloadOffset(),
                        packet.payloadInt(0)));
        expect("[5, 6]", Arrays.toString(packet.tcpOption(2)));
        expect("protocol 132 [::1]:5 > [::2]:6, 55 bytes",
                TestPacket.ip(132, "::1", "::2").withPorts(5, 6).withPayload(new byte[3]));
        expect(3, TestPacket.ip(47, "10.0.0.1", "10.0.0.2").withPayload(new byte[3]).payloadLength());
        expect(everything(), TestPacket.of(everything().bytes()));
        expect(true, TestPacket.of(new byte[0]).isMalformed());
        expect("EtherType 0x806 02:00:00:00:00:01 > ff:ff:ff:ff:ff:ff, 2 bytes",
                TestPacket.frame(HexFormat.of().parseHex("ffffffffffff020000000001810000070806abcd")));
        expect(Fields.of(udp().withPayload(new byte[9]).withFragmentation(true).withTruncation()),
                Fields.of(udp().withTruncation().withFragmentation(true).withPayload(new byte[9])));
        expectThrow(IllegalStateException.class, () -> udp().withTcpWindow(1));
        expectThrow(IllegalArgumentException.class, () -> udp().withPayload(new byte[65508]));
    }

    static void actions() {
        Address backend = Address.of("10.0.0.9");
        TestPacket packet = udp().withHook(Hook.PRE_ROUTING);

        expect(Verdict.ACCEPT, packet.dnat(backend, 5353));
        expect(Verdict.DROP, packet.reply(new byte[] {7}));
        packet.replacePayload(new byte[5]);
        expect("UDP 192.0.2.1:4000 > 10.0.0.9:5353, 33 bytes", packet);
        expect("[true, false, 7]", List.of(packet.isDestinationTranslated(),
                packet.isSourceTranslated(), packet.replies().get(0)[0]));
        expectThrow(IllegalStateException.class, () -> packet.snat(backend));
        expect(Verdict.ACCEPT, packet.withHook(Hook.POST_ROUTING).snat(backend, 9));
        expect("true 9", packet.isSourceTranslated() + " " + packet.sourcePort());
        expectThrow(IllegalStateException.class, () -> tcp().replacePayload(new byte[1]));

        TestPacket segment = tcp().withTcpFlags(Packet.ACK).withPayload(new byte[1]);

        segment.replacePayload(new byte[9]);
        expect(49, segment.length());
        expectThrow(IllegalStateException.class, () -> udp().redirect("eth1"));

        TestPacket frame = udp().withEthernet("02:00:00:00:00:01", "02:00:00:00:00:02");

        frame.sendBack();
        frame.setTtl(1);
        frame.redirect("eth1");
        expect("[eth0, eth1]", frame.redirects());
        expect("[02:00:00:00:00:02 64, 02:00:00:00:00:01 1]", frame.sentFrames().stream()
                .map(sent -> sent.sourceMac() + " " + sent.ttl()).toList());
        expectThrow(IllegalStateException.class, () -> frame.dnat(backend));
        while (frame.replies().size() < 14) {
            frame.reply(new byte[0]);
        }
        expectThrow(IllegalStateException.class, frame::sendBack);
    }

    static void checksums() {
        TestPacket packet = TestPacket.of(HexFormat.of().parseHex(REAL));
        Runnable[] changes = {
            () -> { }, () -> packet.setTtl(3), () -> packet.setDscp(9), () -> packet.setSourcePort(1),
            () -> packet.setSource(Address.of("203.0.113.200")),
            () -> packet.setPayload(1, new byte[] {-1, 2}),
            () -> packet.replacePayload(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}),
            () -> packet.dnat(Address.of("10.9.9.9"), 99),
        };

        for (Runnable change : changes) {
            change.run();
            byte[] bytes = packet.bytes();

            expect(0, sum(bytes, 0, 20, 0));
            expect(0, sum(bytes, 12, bytes.length, Packet.UDP + bytes.length - 20));
        }
    }

    static int sum(byte[] bytes, int from, int to, int total) {
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, to + 1));

        for (int at = from; at < to; at += 2) {
            total += words.getChar(at);
        }
        return total % 0xffff;
    }
}
