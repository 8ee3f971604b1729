// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The comment that {@code kjvm capture} puts on a packet, in cli/capture/remark.c. It has words of
 * the form name=value. A name that this release does not know is skipped.
 */
final class Remark {
    private static final String PREFIX = "kjvm verdict=";

    private final Map<String, String> words = new HashMap<>();
    private final String comment;

    Remark(List<String> comments) {
        comment = String.join("\n", comments);
        for (String line : comment.split("\n")) {
            for (String word : line.startsWith(PREFIX) ? line.split(" ") : new String[0]) {
                int sign = word.indexOf('=');

                if (sign > 0) {
                    words.put(word.substring(0, sign), word.substring(sign + 1));
                }
            }
        }
    }

    private <T> T value(String name, Function<String, T> parser, T absent) {
        String word = words.get(name);

        try {
            return word == null ? absent : parser.apply(URLDecoder.decode(word, UTF_8));
        } catch (IllegalArgumentException wrong) {
            throw new IllegalArgumentException("its comment has a wrong value for \"" + name + "\"");
        }
    }

    private String text(String name, String absent) {
        return value(name, word -> word, absent);
    }

    private long number(String name, long absent) {
        return value(name, word -> Integer.toUnsignedLong(Integer.parseUnsignedInt(word)), absent);
    }

    private static Hook hookOf(String word) {
        return switch (word) {
            case "XDP", "TC_INGRESS" -> Hook.PRE_ROUTING;
            case "TC_EGRESS" -> Hook.POST_ROUTING;
            default -> Hook.valueOf(word);
        };
    }

    /** Returns the packet, at the place that the comment names if there is one. */
    TestPacket packet(LinkHeader link, String interfaceName, long number, Instant time) {
        Verdict verdict = value("verdict", word -> word.equals("none") ? null : Verdict.valueOf(word),
                null);
        Recording recording = new Recording(number, time, verdict, text("failure", null),
                text("thrown", null), text("held", null), (int) number("filter", 0), comment);
        Hook hook = value("hook", Remark::hookOf, null);

        if (hook == null) {
            TestPacket packet = new TestPacket(link, recording);

            return interfaceName == null ? packet
                    : packet.withInterfaces(interfaceName, interfaceName);
        }
        link.datagram.isAtNetfilter = hook.name().equals(text("hook", null));
        link.datagram.isMerged = words.containsKey("merged");
        if (!words.containsKey("link")) {
            link.addresses[Packet.SOURCE] = link.addresses[Packet.DESTINATION] = -1;
        }
        return new TestPacket(link, recording)
                .recordedAt(hook, !link.datagram.isAtNetfilter, text("in", ""), text("out", ""))
                .withMark((int) number("mark", 0)).withSocketOwner(number("owner", -1))
                .withConnectionMark(number("ct-mark", 0))
                .withConnectionState(value("state", ConnectionState::valueOf, ConnectionState.NEW));
    }
}
