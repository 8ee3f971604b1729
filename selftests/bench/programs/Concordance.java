// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Hash maps and tree maps: an inverted index, queried through an LRU cache. */
public final class Concordance extends Workload {
    private static final int WORDS = 1500;

    private final String[] words = new String[WORDS];
    private final Map<String, List<Integer>> index = new HashMap<>();

    Concordance() {
        for (int i = 0; i < WORDS; i++) {
            words[i] = Integer.toString(i * 7919 + 40_000, 36);
        }
    }

    /** Some words are much more common than others. */
    private String word() {
        return words[random(1 + random(WORDS))];
    }

    private int pagesWithBoth(String first, String second) {
        Set<Integer> pages = new HashSet<>(index.getOrDefault(first, List.of()));
        pages.retainAll(new HashSet<>(index.getOrDefault(second, List.of())));
        return pages.size();
    }

    private long query() {
        Map<String, Integer> cache = new LinkedHashMap<>(64, 0.75f, true);
        long digest = 0;
        for (int i = 0; i < 450; i++) {
            String word = word();
            Integer pages = cache.get(word);
            if (pages == null) {
                pages = pagesWithBoth(word, word());
                cache.put(word, pages);
            }
            if (cache.size() > 200) {
                cache.remove(cache.keySet().iterator().next());
            }
            digest = mix(digest, pages);
        }
        return digest;
    }

    @Override
    long round() {
        index.clear();
        for (int i = 0; i < 10_000; i++) {
            index.computeIfAbsent(word(), word -> new ArrayList<>()).add(i / 50);
        }
        TreeMap<String, Integer> counts = new TreeMap<>();
        for (Map.Entry<String, List<Integer>> entry : index.entrySet()) {
            counts.merge(entry.getKey().substring(0, 3), entry.getValue().size(), Integer::sum);
        }
        long digest = query();
        for (Map.Entry<String, Integer> entry : counts.tailMap("2").entrySet()) {
            digest = mix(digest, entry.getKey().hashCode() + entry.getValue());
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Concordance().measure(arguments, 167243504);
    }
}
