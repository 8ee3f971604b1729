// SPDX-License-Identifier: GPL-2.0

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.summingLong;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams: a sales report by grouping, flattening, sorting and reducing records. */
public final class Sales extends Workload {
    enum Region { NORTH, EAST, SOUTH, WEST }

    record Line(int product, int quantity, int price) {
        long amount() {
            return (long) quantity * price;
        }
    }

    record Order(int customer, Region region, List<Line> lines) {
        long total() {
            return lines.stream().mapToLong(Line::amount).sum();
        }
    }

    private Order order(int number) {
        List<Line> lines = Stream.generate(() -> new Line(random(200), 1 + random(9), random(500)))
                .limit(1 + random(5)).toList();
        return new Order(random(300), Region.values()[number % 4], lines);
    }

    @Override
    long round() {
        List<Order> orders = IntStream.range(0, 1100).mapToObj(this::order).toList();

        Map<Region, Long> byRegion = orders.stream()
                .collect(groupingBy(Order::region, TreeMap::new, summingLong(Order::total)));
        Map<Integer, Long> byProduct = orders.stream().flatMap(order -> order.lines().stream())
                .collect(groupingBy(Line::product, summingLong(Line::amount)));
        require(byRegion.values().stream().reduce(0L, Long::sum)
                .equals(byProduct.values().stream().reduce(0L, Long::sum)), "the books balance");

        String bestSellers = byProduct.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry::getKey))
                .limit(10).map(entry -> entry.getKey().toString()).collect(joining(","));
        Map<Boolean, Long> bulk = orders.stream().collect(partitioningBy(
                order -> order.lines().stream().anyMatch(line -> line.quantity() > 7), counting()));
        long customers = orders.stream().filter(order -> order.region() != Region.WEST)
                .map(Order::customer).distinct().count();
        return mix(mix(mix(byRegion.get(Region.EAST), bestSellers.hashCode()), bulk.get(true)),
                customers);
    }

    public static void main(String[] arguments) {
        new Sales().measure(arguments, 300363393);
    }
}
