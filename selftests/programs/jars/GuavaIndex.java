// SPDX-License-Identifier: GPL-2.0
// Checks Guava's collections, ranges, graphs, hashing and arithmetic by indexing a short text.
// jars: /usr/share/java/guava.jar
// packages: libguava-java
import com.google.common.base.*;
import com.google.common.collect.*;
import com.google.common.graph.*;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.math.*;
import java.util.List;

public class GuavaIndex {
    static final List<String> LINES = List.of(
        "the ferry leaves the harbour at dawn", "gulls follow the ferry, and the nets",
        "at noon the nets are full", "the harbour waits; gulls sleep");

    public static void main(String[] args) {
        Splitter words = Splitter.on(CharMatcher.anyOf(" ,;")).omitEmptyStrings();
        Multiset<String> counts = TreeMultiset.create();
        SetMultimap<String, Integer> index = TreeMultimap.create();
        Table<Character, Integer, String> shapes = TreeBasedTable.create();
        MutableGraph<String> follows = GraphBuilder.directed().build();
        for (int n = 0; n < LINES.size(); n++) {
            String previous = null;
            for (String word : words.split(LINES.get(n))) {
                counts.add(word);
                index.put(word, n + 1);
                shapes.put(word.charAt(0), word.length(), word);
                if (previous != null) follows.putEdge(previous, word);
                previous = word;
            }
        }
        System.out.println("commonest: " + ImmutableList.copyOf(Iterables.limit(Multisets.copyHighestCountFirst(counts).entrySet(), 4)));
        System.out.println("repeated: " + Joiner.on("; ").withKeyValueSeparator(" in ")
            .join(Maps.filterValues(index.asMap(), lines -> lines.size() > 1)));
        System.out.println("four letters: " + shapes.column(4));
        System.out.println("reachable from waits: " + ImmutableSortedSet.copyOf(Graphs.reachableNodes(follows, "waits")).size());
        System.out.println("cycle: " + Graphs.hasCycle(follows) + ", edges " + follows.edges().size());
        System.out.println("longest: " + Ordering.<Integer>natural().onResultOf(String::length)
            .compound(Ordering.<String>natural()).greatestOf(counts.elementSet(), 3));

        RangeSet<Integer> hours = TreeRangeSet.create();
        hours.add(Range.closedOpen(6, 12));
        hours.add(Range.closed(12, 18));
        hours.remove(Range.open(13, 15));
        System.out.println("hours: " + hours + ", 14 inside: " + hours.contains(14));
        System.out.println("murmur3: " + Hashing.murmur3_128().hashUnencodedChars(LINES.get(0)));
        System.out.println("base32: " + BaseEncoding.base32().encode("harbour".getBytes(Charsets.US_ASCII)));
        System.out.println("camel: " + CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, "ferry-at-dawn"));
        System.out.println("binomial: " + BigIntegerMath.binomial(90, 40) + ", prime: " + LongMath.isPrime((1L << 61) - 1));
    }
}
