// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import kjvm.KernelLog;
import kjvm.net.*;

/**
 * Drops what goes to port 23 or comes from 127.0.0.2, after doing what the first argument says.
 * With a second argument, it also collects garbage all the time.
 */
public class Flooded {
    static final Address SCANNER = Address.of("127.0.0.2");
    static final ConcurrentHashMap<Address, Integer> TRIES = new ConcurrentHashMap<>();

    public static void main(String[] arguments) throws InterruptedException {
        String action = arguments[0];

        Netfilter.at(Hook.LOCAL_IN).timeLimit(Duration.ofHours(1)).attach(packet -> {
            if (packet.destinationPort() != 23 && !packet.source().equals(SCANNER)) {
                return Verdict.ACCEPT;
            }
            act(action, packet.source());
            return Verdict.DROP;
        });
        System.out.println("ready");
        while (arguments.length > 1) {
            System.gc();
            Thread.sleep(100);
        }
    }

    static void act(String action, Address source) throws InterruptedException {
        switch (action) {
            case "print" -> System.out.println(source + ", try " + TRIES.merge(source, 1, Integer::sum));
            case "log" -> {
                System.out.println(source + ", try " + TRIES.merge(source, 1, Integer::sum));
                System.err.println(source);
                KernelLog.info("from " + source);
            }
            case "nap" -> Thread.sleep(1000);
            case "block" -> Thread.sleep(Long.MAX_VALUE);
            default -> throw new IllegalStateException("as asked");
        }
    }
}
