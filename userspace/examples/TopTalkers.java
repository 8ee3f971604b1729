// SPDX-License-Identifier: GPL-2.0

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import kjvm.Timers;
import kjvm.net.*;
import kjvm.util.*;

/**
 * Prints the addresses that send the most bytes. The argument is the seconds between reports.
 *
 * <pre>kjvm run --allow net TopTalkers.java 5</pre>
 */
public class TopTalkers {
    static final Map<Address, LongAdder> BYTES = new ExpiringMap<>(10_000, Duration.ofHours(1));
    static final Counter PACKETS = new Counter();

    static void report() {
        System.out.println(PACKETS.sumThenReset() + " packets");
        BYTES.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), entry.getValue().sumThenReset()))
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<Address, Long>comparingByValue().reversed())
                .limit(10)
                .forEach(entry -> System.out.printf("%12d bytes from %s%n", entry.getValue(),
                        entry.getKey()));
    }

    public static void main(String[] arguments) {
        Netfilter.at(Hook.PRE_ROUTING).onFailure(Verdict.ACCEPT).attach(packet -> {
            BYTES.computeIfAbsent(packet.source(), key -> new LongAdder()).add(packet.length());
            PACKETS.increment();
            return Verdict.ACCEPT;
        });
        long seconds = arguments.length > 0 ? Long.parseLong(arguments[0]) : 5;
        Timers.every(Duration.ofSeconds(seconds), TopTalkers::report);
    }
}
