// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import kjvm.net.*;

/**
 * Replaces some words in TCP segments by longer or shorter ones, at the hook that the argument
 * names. Each word is a call of its own. The first with "mislay" is changed and then dropped.
 */
public class Edits {
    static final Map<String, String> WORDS = Map.of("grow", "GROWN-A-LOT", "shrink", "S",
            "huge", "H".repeat(3000), "vanish\n", "", "mislay", "FOUND-AGAIN");
    static final AtomicBoolean HAS_LOST = new AtomicBoolean();

    static Verdict edit(Packet packet) {
        if (packet.protocol() != Packet.TCP) {
            return Verdict.ACCEPT;
        }
        String text = new String(packet.payload(), ISO_8859_1);
        boolean loses = text.contains("mislay") && !HAS_LOST.getAndSet(true);

        for (Map.Entry<String, String> word : WORDS.entrySet()) {
            if (text.contains(word.getKey())) {
                text = text.replace(word.getKey(), word.getValue());
                packet.replacePayload(text.getBytes(ISO_8859_1));
            }
        }
        return loses ? Verdict.DROP : Verdict.ACCEPT;
    }

    public static void main(String[] arguments) {
        Netfilter filter = Netfilter.at(Hook.valueOf(arguments[0])).timeLimit(Duration.ofMinutes(5));

        (Boolean.getBoolean("untracked") ? filter : filter.trackConnections()).attach(Edits::edit);
        System.out.println("ready");
    }
}
