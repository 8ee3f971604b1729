// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import kjvm.Attachment;
import kjvm.net.Address;
import kjvm.net.AddressSet;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Packet;
import kjvm.net.PacketHandler;
import kjvm.net.Tc;
import kjvm.net.Verdict;
import kjvm.net.Xdp;

/**
 * A rule of the packet table, at a hook. Prints "ready", and at the end of its input how many
 * packets it has counted, and how many in a million were parked.
 */
public class PacketRules {
    static final Map<Address, AtomicLong> SOURCES = new ConcurrentHashMap<>();

    static Verdict trivial(Packet packet) {
        return packet.protocol() == 17 && packet.destinationPort() == 9 ? Verdict.DROP
                : Verdict.ACCEPT;
    }

    static Verdict stateful(Packet packet) {
        AtomicLong count = SOURCES.get(packet.source());

        if (count == null) {
            count = SOURCES.computeIfAbsent(packet.source(), source -> new AtomicLong());
        }
        count.incrementAndGet();
        return trivial(packet);
    }

    /** Reads the file "networks", and writes the milliseconds that it took to "loading-kjvm". */
    static PacketHandler blocklist() throws IOException {
        long start = System.nanoTime();
        AddressSet blocked = AddressSet.read(Path.of("networks"));

        Files.writeString(Path.of("loading-kjvm"), (System.nanoTime() - start) / 1_000_000 + "\n");
        return packet -> blocked.contains(packet.source()) ? Verdict.DROP : trivial(packet);
    }

    public static void main(String[] arguments) throws IOException {
        PacketHandler rule = switch (arguments[0]) {
            case "trivial" -> PacketRules::trivial;
            case "stateful" -> PacketRules::stateful;
            default -> blocklist();
        };

        try (Attachment filter = switch (arguments[1]) {
            case "xdp" -> Xdp.attach("lo", rule);
            case "tc" -> Tc.ingress("lo", rule);
            default -> Netfilter.attach(Hook.LOCAL_IN, rule);
        }) {
            System.out.println("ready");
            System.in.readAllBytes();
            System.out.println(SOURCES.values().stream().mapToLong(AtomicLong::get).sum() + " "
                    + filter.parks() * 1_000_000 / filter.calls());
        }
    }
}
