// SPDX-License-Identifier: GPL-2.0

import java.util.function.IntConsumer;
import kjvm.Metric;
import kjvm.Metrics;
import kjvm.Script;
import kjvm.util.Counter;
import kjvm.util.Gauge;
import kjvm.util.Histogram;

/** Has a command that does nothing, and one that times each kind of metric. */
public class MetricCosts {
    private static final int ROUNDS = 50_000;

    private static long time(IntConsumer use) {
        long start = System.nanoTime();

        for (int i = 0; i < ROUNDS; i++) {
            use.accept(i);
        }
        return (System.nanoTime() - start) / ROUNDS;
    }

    /** The least of several times, of which the first ones include the compiler's work. */
    private static String row(String name, IntConsumer use) {
        long least = Long.MAX_VALUE;

        for (int i = 0; i < 5; i++) {
            least = Math.min(least, time(use));
        }
        return "| " + name + " | " + least + " |\n";
    }

    public static void main(String[] args) {
        Counter plain = new Counter();
        Counter counter = Metrics.counter("events_total", "Events", "kind", "fixed");
        Gauge gauge = Metrics.gauge("level", "A level");
        Histogram sizes = Metrics.histogram("size_bytes", "Sizes", new long[] {64, 256, 1500, 9000});
        Metric<Counter> texts = Metrics.counters("texts_total", "Events", "kind");
        Metric<Counter> ports = Metrics.counters("ports_total", "Events", "port");

        Script.onCommand("ping", words -> "pong");
        Script.onCommand("costs", words -> row("the loop alone", i -> { })
                + row("a plain `Counter`", i -> plain.increment())
                + row("a metric's counter", i -> counter.increment())
                + row("`Gauge.add`", i -> gauge.add(1))
                + row("`Gauge.set`", i -> gauge.set(i))
                + row("a histogram with 4 bounds", i -> sizes.record(i & 2047))
                + row("`with` a string, and its counter", i -> texts.with("known").increment())
                + row("`with` a port, and its counter", i -> ports.with(80 + i % 8).increment()));
    }
}
