// SPDX-License-Identifier: GPL-2.0
// jars: build/examples
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;
import kjvm.net.*;

/** Tests the cookbook's handlers with made-up packets, and the parts of the API that are plain Java. */
public class MadeUp {
    static int checks;

    public static void main(String[] arguments) throws Exception {
        handlers();
        packets();
        addresses();
        sets();
        System.out.println(checks + " checks");
    }

    static void expect(Object wanted, Object actual) {
        checks++;
        if (!String.valueOf(wanted).equals(String.valueOf(actual))) {
            throw new AssertionError("expected " + wanted + ", got " + actual);
        }
    }

    static void expectThrow(Class<?> type, Runnable action) {
        Object thrown = "no exception";

        try {
            action.run();
        } catch (RuntimeException exception) {
            thrown = exception.getClass();
        }
        expect(type, thrown);
    }

    static Packet query(String name) {
        return TestPacket.udp("192.0.2.1", 4000, "192.0.2.2", 53)
                .withPayload(("\0".repeat(12) + name).getBytes(ISO_8859_1));
    }

    static void handlers() {
        DnsBlocklist.block("Ads.Example.");
        expect(Verdict.REJECT, DnsBlocklist.decide(query("\3www\3ADS\7example\0")));
        expect(Verdict.ACCEPT, DnsBlocklist.decide(query("\4bads\7example\0")));
        expect(Verdict.ACCEPT, DnsBlocklist.decide(query("\3ads\77exam")));

        for (int host = 1; host <= 11; host++) {
            expect(host <= 10 ? Verdict.ACCEPT : Verdict.REJECT,
                    Firewall.decide(TestPacket.tcp("2001:db8::" + host, 4000, "2001:db8:1::1", 22)));
        }
        TestPacket stranger = TestPacket.tcp("192.0.2.1", 4000, "192.0.2.2", 25);
        expect(Verdict.DROP, Firewall.decide(stranger));
        expect(Verdict.ACCEPT,
                Firewall.decide(stranger.withConnectionState(ConnectionState.ESTABLISHED)));
        expect(Verdict.DROP,
                Firewall.decide(TestPacket.tcp("192.0.2.1", 1, "192.0.2.2", 22).withTruncation()));
    }

    static void packets() {
        TestPacket packet = TestPacket.udp("10.0.0.1", 1, "10.0.0.2", 2)
                .withPayload(new byte[] {1, -2, 3, 4}).withHook(Hook.LOCAL_OUT);

        packet.setDestination(Address.of("10.0.0.3"));
        packet.setSourcePort(0xabcd);
        packet.setDscp(46);
        packet.setPayload(3, new byte[] {5});
        expect("45b8002000000000401100000a0000010a000003abcd0002000c000001fe0305",
                HexFormat.of().formatHex(packet.bytes()));
        expect("UDP 10.0.0.1:43981 > 10.0.0.3:2, 32 bytes", packet);
        expect(List.of(254, 0xfe03, 0x01fe0305, "", "eth0"),
                List.of(packet.payloadByte(1), packet.payloadShort(1), packet.payloadInt(0),
                        packet.inputInterface(), packet.outputInterface()));
        expectThrow(IndexOutOfBoundsException.class, () -> packet.payloadShort(3));
        expectThrow(IllegalArgumentException.class, () -> packet.setSourcePort(65536));
        expectThrow(IllegalArgumentException.class, () -> packet.setSource(Address.of("::1")));
        expect("UDP 10.0.0.1 > 10.0.0.3, 24 bytes, fragment", packet.withFragmentation(false));
        expectThrow(IllegalStateException.class, () -> packet.setSourcePort(1));
        expect("ICMPv6 ::1 > ::2, 48 bytes", TestPacket.icmp("::1", "::2", 128, 0));
        expect("TCP [::1]:1 > [::2]:2, 68 bytes, fragment",
                TestPacket.tcp("::1", 1, "::2", 2).withFragmentation(true));
    }

    static void addresses() {
        for (String pair : List.of(" 192.0.2.1\n=192.0.2.1", "::=::", "[::1]=::1", "1::=1::",
                "2001:0DB8:0:0:1:0:0:1=2001:db8::1:0:0:1", "1:0:2:3:4:5:6:7=1:0:2:3:4:5:6:7",
                "1:0:0:2:0:0:0:3=1:0:0:2::3", "::ffff:c000:201=::ffff:192.0.2.1",
                "1:2:3:4:5:6:1.2.3.4=1:2:3:4:5:6:102:304")) {
            Address address = Address.of(pair.split("=")[0]);

            expect(pair.split("=")[1], address);
            expect(true, address.equals(Address.of(address.bytes())));
        }
        for (String bad : List.of("", "1.2.3", "1.2.3.256", "01.2.3.4", "1.2.3.4.", "+1.2.3.4",
                "\u0661.2.3.4", "example.org", ":::", "1::2::3", "1:2:3:4:5:6:7", "12345::",
                "1:2:3:4::5:6:7:8", "1.2.3.4::", ":1", "fe80::1%eth0")) {
            expectThrow(IllegalArgumentException.class, () -> Address.of(bad));
        }
        expect(false, Address.of("::c000:201").equals(Address.of("192.0.2.1")));
        expect("2001:db8:0:1:8000::", Address.of("2001:db8:0:1:ffff::1").network(65));
    }

    static void sets() {
        AddressSet set = AddressSet.of("10.1.0.0/16", "10.9.9.9/8", "192.0.2.7", "fe80::/10");

        expect("[10.0.0.0/8, 192.0.2.7, fe80::/10]", set);
        for (String inside : List.of("10.0.0.0", "10.255.255.255", "192.0.2.7", "febf::ffff")) {
            expect(true, set.contains(Address.of(inside)));
        }
        for (String outside : List.of("9.255.255.255", "11.0.0.0", "::ffff:10.0.0.1", "fec0::")) {
            expect(false, set.contains(Address.of(outside)));
        }
        expect("[0.0.0.0/0, fe80::/10]", set.with("0.0.0.0/0"));
        expect(false, AddressSet.of("::/0").contains(Address.of("1.2.3.4")));
        for (String bad : List.of("10.0.0.0/33", "10.0.0.0/", "::/129", "10.0.0.0/-1")) {
            expectThrow(IllegalArgumentException.class, () -> AddressSet.of(bad));
        }
    }
}
