// SPDX-License-Identifier: GPL-2.0
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import kjvm.net.*;

/**
 * A handler that prints all that it can read of a packet with a TTL of 77 or to port 7000, and its
 * verdict. The argument is a place as for Actions, or else a capture of that, which is replayed.
 */
public class Replayed {
    static final Duration LIMIT = Duration.ofMinutes(5);

    public static void main(String[] arguments) throws Exception {
        String[] parts = arguments[0].split(":");

        if (arguments[0].endsWith(".pcapng")) {
            for (TestPacket packet : TestPacket.read(Path.of(arguments[0]))) {
                if (decide(packet) != packet.recordedVerdict()) {
                    throw new AssertionError(packet.recording());
                }
            }
            return;
        }
        if (parts.length == 1) {
            Netfilter.at(Hook.valueOf(parts[0])).trackConnections().timeLimit(LIMIT)
                    .attach(Replayed::decide);
        } else {
            Actions.at(parts[0], parts[1]).allFrames().timeLimit(LIMIT).attach(Replayed::decide);
        }
        System.out.println("ready");
    }

    static Verdict decide(Packet packet) throws Exception {
        if (packet.ttl() != 77 && packet.destinationPort() != 7000 && packet.etherType() != 0x88b5) {
            return Verdict.ACCEPT;
        }
        Map<String, String> fields = Fields.of(packet);
        Verdict verdict = packet.ttl() == 77 ? Verdict.DROP : Actions.obey(packet);

        // The kernel refuses this at XDP and tc, where a TestPacket has a default.
        if (packet.sourceMac() != null) {
            fields.remove("connectionState");
        }
        System.out.println("saw " + fields + " " + verdict + " " + packet);
        return verdict;
    }
}
