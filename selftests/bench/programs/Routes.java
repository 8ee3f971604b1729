// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;

/** Lists, queues and iterators: shortest paths and breadth-first search on a road map. */
public final class Routes extends Workload {
    record Road(int to, int length) implements Comparable<Road> {
        @Override
        public int compareTo(Road other) {
            return Integer.compare(length, other.length);
        }
    }

    private static final int TOWNS = 1200;

    private final List<List<Road>> roads = new ArrayList<>();

    private List<Integer> distancesFrom(int start) {
        List<Integer> distances = new ArrayList<>(Collections.nCopies(TOWNS, -1));
        PriorityQueue<Road> frontier = new PriorityQueue<>();
        frontier.add(new Road(start, 0));
        while (!frontier.isEmpty()) {
            Road route = frontier.poll();
            if (distances.get(route.to()) >= 0) {
                continue;
            }
            distances.set(route.to(), route.length());
            for (Road road : roads.get(route.to())) {
                if (distances.get(road.to()) < 0) {
                    frontier.add(new Road(road.to(), route.length() + road.length()));
                }
            }
        }
        return distances;
    }

    private int reachableFrom(int start) {
        BitSet seen = new BitSet();
        Deque<Integer> waiting = new ArrayDeque<>(List.of(start));
        while (!waiting.isEmpty()) {
            for (Road road : roads.get(waiting.remove())) {
                if (!seen.get(road.to())) {
                    seen.set(road.to());
                    waiting.add(road.to());
                }
            }
        }
        return seen.cardinality();
    }

    @Override
    long round() {
        roads.clear();
        for (int town = 0; town < TOWNS; town++) {
            List<Road> out = new ArrayList<>();
            out.add(new Road((town + 1) % TOWNS, 1 + random(90)));
            for (int i = random(5); i > 0; i--) {
                out.add(new Road(random(TOWNS), 1 + random(400)));
            }
            roads.add(out);
        }
        require(reachableFrom(0) == TOWNS, "the ring road reaches every town");
        long digest = 0;
        for (int i = 0; i < 2; i++) {
            List<Integer> distances = distancesFrom(random(TOWNS));
            Collections.sort(distances);
            digest = mix(digest, distances.hashCode());
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Routes().measure(arguments, -528987291);
    }
}
