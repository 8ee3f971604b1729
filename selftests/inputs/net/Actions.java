// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CountDownLatch;
import kjvm.Script;
import kjvm.net.*;

/**
 * Does what a datagram to port 7000 says. Each argument is a place: a netfilter hook, or "xdp",
 * "all" (XDP with all frames), "ingress" or "egress" with a colon and an interface. A command that
 * starts with "slow" parks its call first. A TCP segment to port 7001 is held, and one to 7002 is
 * rejected. The script exits with the status of any line of input.
 */
public class Actions {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final Duration LIMIT = Duration.ofMinutes(5);

    public static void main(String[] places) {
        for (String place : places) {
            String[] parts = place.split(":");

            if (parts.length == 1) {
                Netfilter.at(Hook.valueOf(place)).timeLimit(LIMIT).attach(Actions::obey);
            } else {
                at(parts[0], parts[1]).timeLimit(LIMIT).attach(Actions::obey);
            }
        }
        if (Boolean.getBoolean("input")) {
            Script.onInput(line -> System.exit(Integer.parseInt(line)));
        }
        System.out.println("ready");
    }

    static LinkFilter at(String hook, String name) {
        return switch (hook) {
            case "xdp" -> Xdp.on(name);
            case "all" -> Xdp.on(name).allFrames();
            case "ingress" -> Tc.ingress(name);
            default -> Tc.egress(name);
        };
    }

    static Verdict obey(Packet packet) throws Exception {
        if (packet.version() == 0 || packet.isMalformed() || packet.ttl() == 77) {
            System.out.println(packet + " vlan " + packet.vlan() + " payload "
                    + HexFormat.of().formatHex(packet.payload()));
        }
        if (packet.protocol() == Packet.TCP) {
            return onSegment(packet);
        }
        if (packet.destinationPort() != 7000) {
            return Verdict.ACCEPT;
        }
        String[] words = new String(packet.payload(), ISO_8859_1).split(" ");

        if (words[0].startsWith("slow")) {
            Thread.sleep(1);
        }
        return obey(packet, words[0].replace("slow-", ""), words.length > 1 ? words[1] : "");
    }

    static Verdict onSegment(Packet packet) throws InterruptedException {
        if (packet.destinationPort() == 7001) {
            Thread.sleep(1);
        }
        if (packet.destinationPort() == 7003 && packet.isSyn()) {
            System.out.println("segment " + packet.tcpSequence() + " " + packet.tcpAcknowledgment()
                    + " window " + packet.tcpWindow() + " mss "
                    + HexFormat.of().formatHex(packet.tcpOption(2)) + " at "
                    + packet.transportOffset() + " " + packet.payloadOffset());
        }
        return packet.destinationPort() == 7002 ? Verdict.REJECT : Verdict.ACCEPT;
    }

    static Verdict obey(Packet packet, String command, String argument) throws Exception {
        switch (command) {
            case "drop":
                return Verdict.DROP;
            case "reject":
                return Verdict.REJECT;
            case "reply":
                return packet.reply(pattern(Integer.parseInt(argument)));
            case "back":
                return sendBack(packet);
            case "redirect":
                packet.setDestinationMac(MacAddress.of("02:00:00:00:00:02"));
                return packet.redirect(argument);
            case "dnat":
                return packet.dnat(Address.of(argument), 7100);
            case "snat":
                return packet.snat(Address.of(argument), 4444);
            case "wait":
                NEVER.await();
                return null;
            default:
                change(packet, command, argument);
                return Verdict.ACCEPT;
        }
    }

    static void change(Packet packet, String command, String argument) throws Exception {
        switch (command) {
            case "upper" -> packet.setPayload(packet.payloadLength() - 1, new byte[] {'R'});
            case "resize" -> packet.replacePayload(pattern(Integer.parseInt(argument)));
            case "macs" -> say(packet, packet.sourceMac() + " " + packet.destinationMac());
            case "owner" -> say(packet, "owner " + packet.socketOwner());
            case "mark" -> {
                long before = packet.connectionMark();

                packet.setConnectionMark(Long.parseLong(argument));
                say(packet, "was " + before);
            }
            case "send" -> send(Address.of(argument));
            default -> { }
        }
    }

    static void send(Address to) throws Exception {
        NewPacket.udp(4001, to, 7100).ttl(9).payload(pattern(3000)).send();
        NewPacket.tcp(4001, to, 7003, Packet.SYN).sequence(0xfffffff0L, 7).window(512)
                .options(new byte[] {1, 2, 4, 5, 6}).send();
    }

    static Verdict sendBack(Packet packet) {
        Address source = packet.source();

        packet.setSource(packet.destination());
        packet.setDestination(source);
        packet.setDestinationPort(packet.sourcePort());
        packet.setSourcePort(7000);
        return packet.sendBack();
    }

    static void say(Packet packet, String text) {
        packet.replacePayload(text.getBytes(ISO_8859_1));
    }

    /** Starts with its own length, as a text. */
    static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        byte[] text = (length + "\n").getBytes(ISO_8859_1);

        for (int i = 0; i < length; i++) {
            bytes[i] = i < text.length ? text[i] : (byte) (i % 251);
        }
        return bytes;
    }
}
