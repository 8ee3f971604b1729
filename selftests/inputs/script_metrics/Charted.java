// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayList;
import java.util.List;
import kjvm.Metric;
import kjvm.Metrics;
import kjvm.OneAtATime;
import kjvm.Script;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Verdict;
import kjvm.util.Counter;
import kjvm.util.Gauge;
import kjvm.util.Histogram;

/** Makes the metrics that its arguments name. */
public class Charted {
    static final List<Object> HOARD = new ArrayList<>();
    static volatile int level = 7;

    static void plain() {
        Counter events = Metrics.counter("events", "Events", "kind", "plain");
        Gauge depth = Metrics.gauge("depth", "The depth");
        Histogram waits = Metrics.histogram("wait_nanoseconds", "Waits", new long[] {1000, 2500});

        Metrics.gauge("level", "The level", () -> level / 2.0);
        Metrics.gauge("broken", "It throws", () -> 1 / (level - level));
        Script.onCommand("event", words -> {
            events.increment();
            depth.decrement();
            waits.record(Long.parseLong(words.get(0)));
            level++;
            return null;
        });
    }

    static void hostile() {
        Metric<Counter> odd = Metrics.counters("odd_total", " two\nlines \\ \"\0\ud800", "a", "b");
        Metric<Counter> many = Metrics.counters("many_total", "", "n");
        Metric<Histogram> wide = Metrics.histograms("wide", "Wide", new long[] {-1, 0, 1, 2, 3, 4, 5,
            6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}, "n");

        for (String text : List.of("q\"\\\n} 1", "\0", "\u001b", "\udc00", "\ud83d\ude00", "")) {
            odd.with(text, null).increment();
        }
        odd.with("x".repeat(255) + "\ud83d\ude00".repeat(100_000), 5).increment();
        for (int i = 0; i < 3000; i++) {
            many.with(i).increment();
        }
        for (int i = 0; i < 1000; i++) {
            wide.with(i).record(i);
        }
        Metrics.histogram("usual", "Usual").record(5);
    }

    static void refuse(Runnable action) {
        try {
            action.run();
            System.out.println("accepted");
        } catch (IllegalArgumentException | IllegalStateException e) {
            System.out.println(e.getMessage().replaceAll("[:;].*", ""));
        }
    }

    static void mistakes() {
        Counter first = Metrics.counter("used_total", "Used", "a", "1");

        System.out.println(first == Metrics.counters("used_total", "Again", "a").with(1));
        refuse(() -> Metrics.counter("two words", ""));
        refuse(() -> Metrics.counter("kjvm_up", ""));
        refuse(() -> Metrics.gauge("queue_count", ""));
        refuse(() -> Metrics.counter("x", "", "vm", "1"));
        refuse(() -> Metrics.counter("x", "", "a"));
        refuse(() -> Metrics.counter("used_total", "", "b", "1"));
        refuse(() -> Metrics.counters("y", "", "a", "b").with(1));
        refuse(() -> Metrics.histogram("z", "", new long[] {2, 1}));
        refuse(() -> {
            for (int i = 0;; i++) {
                Metrics.gauge("g" + i, "");
            }
        });
    }

    public static void main(String[] args) {
        for (String word : args) {
            switch (word) {
                case "plain" -> plain();
                case "hostile" -> hostile();
                case "long" -> {
                    Metric<Counter> texts = Metrics.counters("texts_total", "", "a", "b", "c", "d");

                    for (int i = 0; i < 1000; i++) {
                        String text = i + "\u20ac".repeat(250);

                        texts.with(text, text, text, text).increment();
                    }
                    System.gc();
                    System.out.println(Runtime.getRuntime().totalMemory()
                            - Runtime.getRuntime().freeMemory() < 3 << 20);
                }
                case "mistakes" -> mistakes();
                case "rival" -> Metrics.histogram("depth", "Another kind").record(1);
                case "stay" -> Script.onCommand("stay", words -> null);
                case "filter" -> {
                    Metric<Counter> packets = Metrics.counters("packets_total", "Packets", "port");

                    Netfilter.attach(Hook.LOCAL_IN, packet -> {
                        packets.with(packet.destinationPort()).increment();
                        return Verdict.DROP;
                    });
                }
                case "hang" -> {
                    OneAtATime.enable();
                    Script.onCommand("hang", words -> {
                        System.out.println("hanging");
                        try {
                            for (;;) {
                                HOARD.add(new long[100]);
                            }
                        } catch (OutOfMemoryError full) {
                            for (;;) {
                                Thread.sleep(Long.MAX_VALUE);
                            }
                        }
                    });
                }
                default -> throw new IllegalArgumentException(word);
            }
        }
    }
}
