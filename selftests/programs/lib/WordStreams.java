// SPDX-License-Identifier: GPL-2.0
// Checks regular expressions, sequential streams, collectors and Scanner on a string.
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

public class WordStreams {
    record Order(String customer, String item, int quantity, double price) {}

    public static void main(String[] args) {
        String text = "ann:bolt x12 @0.25; bob:gear x3 @4.50; ann:gear x1 @4.50; broken entry; cy:axle x2 @11.00";
        Pattern entry = Pattern.compile("(?<who>\\w+):(\\p{Lower}+) x(\\d+) @([\\d.]+)");
        List<Order> orders = entry.matcher(text).results()
                .map(m -> new Order(m.group(1), m.group(2), Integer.parseInt(m.group(3)), Double.parseDouble(m.group(4))))
                .toList();
        orders.forEach(o -> System.out.println("parsed: " + o));
        System.out.println("rewritten: " + entry.matcher(text).replaceAll("$3*$2>${who}"));
        System.out.println("split: " + Arrays.toString("a,,b,,".split(",", -1)) + Arrays.toString("oneTwoThree".split("(?=[A-Z])")));
        System.out.println("back reference: " + "abcabc".matches("(.+)\\1") + " possessive " + "aaa".matches("a*+a"));
        System.out.println("reluctant: " + "<a><b>".replaceFirst("<.*?>", "_"));
        try {
            Pattern.compile("a(b");
        } catch (PatternSyntaxException e) {
            System.out.println("bad pattern at: " + e.getIndex());
        }
        System.out.println("spent: " + orders.stream().collect(
                Collectors.groupingBy(Order::customer, TreeMap::new, Collectors.summingDouble(o -> o.quantity() * o.price()))));
        System.out.println("bulk: " + orders.stream().collect(
                Collectors.partitioningBy(o -> o.quantity() > 2, Collectors.mapping(Order::item, Collectors.joining("+")))).get(true));
        System.out.println("by price: " + orders.stream()
                .sorted(Comparator.comparingDouble(Order::price).reversed()).map(Order::item).distinct().toList());
        IntSummaryStatistics stats = orders.stream().mapToInt(Order::quantity).summaryStatistics();
        System.out.println("quantities: " + stats.getMin() + " " + stats.getMax() + " " + stats.getAverage());
        System.out.println("lazy: " + Stream.iterate(1L, n -> n * 3).filter(n -> n % 10 == 7).limit(4).toList());
        System.out.println("flat: " + IntStream.rangeClosed(1, 4).flatMap(n -> IntStream.range(0, n)).boxed().toList());
        Scanner scanner = new Scanner("17 -4.5 true word\nrest of line").useLocale(Locale.US);
        System.out.println("scanned: " + scanner.nextInt() + " " + scanner.nextDouble() + " " + scanner.nextBoolean()
                + " " + scanner.hasNextInt() + " " + scanner.next());
        scanner.nextLine();
        System.out.println("last line: " + scanner.nextLine() + " more " + scanner.hasNext());
    }
}
