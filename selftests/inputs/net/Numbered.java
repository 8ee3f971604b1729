// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntPredicate;
import kjvm.*;
import kjvm.net.*;
import kjvm.util.*;

/**
 * Gives the verdicts that "flood" expects, in the manner that the first argument names. The
 * property "interface" puts the filter at XDP.
 */
public class Numbered {
    record Key(Address source, int port) { }

    static final Map<Key, AtomicLong> FLOWS = new ConcurrentHashMap<>();
    static final Map<Integer, Integer> MERGED = new ConcurrentHashMap<>();
    static final Map<Address, Long> RECENT = new ExpiringMap<>(64, Duration.ofHours(1));
    static final AddressSet LOCAL = AddressSet.of("127.0.0.0/8", "10.0.0.0/8", "::1");
    static final ReentrantLock LOCK = new ReentrantLock();
    static final LongAdder ADDER = new LongAdder();
    static final Counter COUNTER = new Counter();
    static final AtomicReferenceArray<int[]> SURVIVORS = new AtomicReferenceArray<>(1024);
    static final Map<Integer, Integer> PLAIN = new HashMap<>();
    static double average;
    static int inside;

    public static void main(String[] arguments) {
        PacketHandler handler = switch (arguments[0]) {
            case "busy" -> Numbered::busy;
            case "allocating" -> Numbered::allocating;
            case "interrupting" -> interrupting();
            default -> takingTurns();
        };
        PacketHandler onUdp = packet -> packet.protocol() == Packet.UDP ? handler.handle(packet)
                : Verdict.ACCEPT;

        if (System.getProperty("interface") != null) {
            Xdp.on(System.getProperty("interface")).timeLimit(Duration.ofHours(1)).attach(onUdp);
        } else {
            Netfilter.at(Hook.LOCAL_IN).ipv4Only().timeLimit(Duration.ofHours(1))
                    .queueLimit(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 4096)
                    .attach(onUdp);
        }
        System.out.println("ready");
    }

    static Verdict verdictOn(int number) {
        return number % 7 == 3 ? Verdict.DROP : Verdict.ACCEPT;
    }

    /** All that a handler should be able to do without parking. */
    static Verdict busy(Packet packet) {
        int number = packet.payloadInt(0);
        Object fresh = new StringBuffer("port ").append(packet.sourcePort());
        IntPredicate isOwn = other -> other == number;
        String text = fresh + " of " + packet.inputInterface() + ":" + number;
        List<Object> parts = new ArrayList<>(List.of(text, packet.payload().clone()));

        FLOWS.computeIfAbsent(new Key(packet.source(), packet.sourcePort()),
                key -> new AtomicLong()).incrementAndGet();
        MERGED.merge(number % 8, 1, Integer::sum);
        RECENT.put(packet.source(), System.nanoTime());
        ADDER.add(fresh.hashCode());
        COUNTER.add(Arrays.copyOf(parts.toArray(new Object[0]), 5).length);
        LOCK.lock();
        LOCK.unlock();
        synchronized (Numbered.class) {
            average = 0.9 * average + Math.sqrt(number) + Math.log(1 + number);
        }
        return parts.get(0) instanceof CharSequence && isOwn.test(number) && average >= 0
                && LOCAL.contains(packet.source())
                ? verdictOn(Integer.parseInt(text.substring(text.indexOf(':') + 1)))
                : Verdict.REJECT;
    }

    /** The verdict comes from objects that a collection may move, and some of them survive. */
    static Verdict allocating(Packet packet) {
        int[] first = {packet.payloadInt(0), packet.sourcePort()};
        int[] large = new int[200 + first[0] % 200];
        String text = "number " + first[0];

        large[large.length - 1] = first[0];
        int[] old = SURVIVORS.getAndSet((first[0] * 31 + first[1]) % 1024, large);
        if (old != null && (old[old.length - 1] % 200 != old.length - 200 || old[0] != 0)) {
            throw new AssertionError("a survivor has changed");
        }
        return numberIn(text) == packet.payloadInt(0) ? verdictOn(large[large.length - 1])
                : Verdict.REJECT;
    }

    static synchronized int numberIn(String text) {
        return Integer.parseInt(text.substring("number ".length()));
    }

    /** Packets come on top of threads that compute and allocate, and must not disturb them. */
    static PacketHandler interrupting() {
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            new Thread(Numbered::compute).start();
        }
        return packet -> Math.sqrt(Math.pow(packet.payloadInt(0), 2)) == packet.payloadInt(0)
                ? allocating(packet) : Verdict.REJECT;
    }

    static void compute() {
        for (;;) {
            double[] sum = {0};

            for (int i = 1; i <= 100; i++) {
                sum = new double[] {sum[0] + i * 0.5};
            }
            if (sum[0] != 2525) {
                throw new AssertionError("a sum has become " + sum[0]);
            }
        }
    }

    static PacketHandler takingTurns() {
        OneAtATime.enable();
        Timers.every(Duration.ofMillis(5), () -> alone(-1));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OneAtATime.run(() -> {
            PLAIN.remove(-1);
            System.out.println(PLAIN.values().stream().mapToInt(count -> count).sum());
        })));
        return packet -> alone(packet.payloadInt(0));
    }

    /** Now and then it lets others run in the middle of an update. */
    static Verdict alone(int number) {
        int count = PLAIN.getOrDefault(number, 0);

        if (++inside != 1) {
            throw new AssertionError("two callbacks run at once");
        }
        if (number % 16 == 0 || number < 0) {
            Thread.yield();
        }
        inside--;
        PLAIN.put(number, count + 1);
        return verdictOn(number);
    }
}
