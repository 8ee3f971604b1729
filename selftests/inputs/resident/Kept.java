// SPDX-License-Identifier: GPL-2.0
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import kjvm.Script;
import kjvm.net.Address;
import kjvm.net.AddressSet;
import kjvm.util.Counter;
import kjvm.util.ExpiringMap;
import kjvm.util.Histogram;

/**
 * Keeps one object of each kind. A successor first makes changes of its own, and then waits for a
 * line, so that a test can have the old program change everything in the middle of the start.
 */
public class Kept {
    record Limit(int rate) implements Serializable {
    }

    static class Plain implements Serializable {
        private static final long serialVersionUID = 1;
        final AtomicLong hits = new AtomicLong();
        Limit limit = new Limit(1);
        int starts;
    }

    static class Token implements Serializable {
        private static final long serialVersionUID = 1;
    }

    static final Counter counter = Script.keep("counter", Counter::new);
    static final LongAdder adder = Script.keep("adder", LongAdder::new);
    static final Histogram sizes = Script.keep("sizes", Histogram::new);
    static final AtomicLongArray cells = Script.keep("cells", () -> new AtomicLongArray(2));
    static final int[] numbers = Script.keep("numbers", () -> new int[2]);
    static final AtomicBoolean flag = Script.keep("flag", AtomicBoolean::new);
    static final BitSet bits = Script.keep("bits", BitSet::new);
    static final Address home = Script.keep("home", () -> Address.of("192.0.2.1"));
    static final AtomicReference<AddressSet> blocked =
            Script.keep("blocked", () -> new AtomicReference<>(AddressSet.of("10.0.0.0/8")));
    static final ExpiringMap<Address, AtomicLong> seen =
            Script.keep("seen", () -> new ExpiringMap<>(10, Duration.ofHours(1)));
    static final Set<String> names = Script.keep("names", () -> new TreeSet<>(Set.of("a", "b")));
    static final Set<Token> tokens = Script.keep("tokens", () -> new HashSet<>(Set.of(new Token())));
    static final Map<String, Integer> tries =
            Script.keep("tries", () -> new TreeMap<>(Map.of("x", 1, "gone", 1)));
    static final List<String> lines = Script.keep("lines", () -> new ArrayList<>(List.of("one")));
    static final Deque<Integer> window =
            Script.keep("window", () -> new ArrayDeque<>(List.of(1, 2)));
    static final Map<String, Plain> plains = Script.keep("plains", TreeMap::new);
    static final Plain plain = Script.keep("plain", Plain::new);

    /** A part that the program holds on to, and that must stay a part. */
    static final AtomicLong ofHome = seen.computeIfAbsent(home, key -> new AtomicLong());

    public static void main(String[] args) {
        plain.starts++;
        if (args.length > 0) {
            counter.add(100);
            names.add("mine");
            lines.add("mine");
            plains.computeIfAbsent("both", key -> new Plain()).hits.addAndGet(100);
            Wall.readLine();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> adder.add(1000)));
        Script.onInput(line -> System.out.println(line.equals("change") ? change() : describe()));
    }

    static String change() {
        counter.add(5);
        adder.add(6);
        sizes.record(7);
        cells.addAndGet(1, 8);
        numbers[1] = 9;
        flag.set(true);
        bits.set(3);
        blocked.set(AddressSet.of("172.16.0.0/12"));
        ofHome.addAndGet(10);
        seen.put(Address.of("192.0.2.2"), new AtomicLong(11));
        names.remove("a");
        names.add("c");
        tokens.add(new Token());
        tries.merge("x", 1, Integer::sum);
        tries.remove("gone");
        lines.add("two");
        window.add(window.remove() + 2);
        plain.hits.addAndGet(12);
        plains.computeIfAbsent("both", key -> new Plain()).hits.addAndGet(14);
        plain.limit = new Limit(13);
        return "changed";
    }

    static String describe() {
        return Arrays.asList(counter, adder, sizes.sum(), sizes.count(), cells, numbers[1], flag,
                bits, home, blocked.get().contains(Address.of("172.16.0.1")), ofHome,
                seen.get(home) == ofHome, seen.get(Address.of("192.0.2.2")), names, tokens.size(),
                tries, lines, window, plain.hits, plain.limit, plain.starts,
                plains.get("both").hits).toString();
    }
}
