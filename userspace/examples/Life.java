// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Conway's Game of Life, written to keep a collector busy. Each generation is a new set, and most
 * of what goes into making it dies young. A few generations are remembered, and so grow old.
 *
 * <p>{@code kjvm run -verbose:gc -Xmx8m -Xmn512k Life.java [GENERATIONS [--stay]]}
 */
public class Life {
    private static final int WIDTH = 64;
    private static final int HEIGHT = 14;
    private static final int REMEMBERED = 40;
    private static final String[] ACORN = {
        ".#.....",
        "...#...",
        "##..###",
    };

    /** A place on a board whose edges wrap round. */
    record Cell(int x, int y) {
        Cell moved(int right, int down) {
            return new Cell(Math.floorMod(x + right, WIDTH), Math.floorMod(y + down, HEIGHT));
        }
    }

    static Set<Cell> plant(String[] picture) {
        Set<Cell> cells = new HashSet<>();
        for (int y = 0; y < picture.length; y++) {
            for (int x = 0; x < picture[y].length(); x++) {
                if (picture[y].charAt(x) == '#') {
                    cells.add(new Cell(x, y).moved(WIDTH / 2, HEIGHT / 2));
                }
            }
        }
        return cells;
    }

    static Set<Cell> next(Set<Cell> living) {
        Map<Cell, Integer> nearby = new HashMap<>();
        for (Cell cell : living) {
            for (int i = 0; i < 9; i++) {
                nearby.merge(cell.moved(i % 3 - 1, i / 3 - 1), 1, Integer::sum);
            }
        }
        // Each count includes the cell itself.
        return nearby.entrySet().stream()
                .filter(e -> e.getValue() == 3 || e.getValue() == 4 && living.contains(e.getKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Draws the living cells. A dot marks a place where a cell lived recently. */
    static String draw(Deque<Set<Cell>> history) {
        Set<Cell> living = history.getLast();
        Set<Cell> trail = history.stream().flatMap(Set::stream).collect(Collectors.toSet());
        String edge = "+" + "-".repeat(WIDTH) + "+";
        StringJoiner picture = new StringJoiner("\n", edge + "\n", "\n" + edge);
        for (int y = 0; y < HEIGHT; y++) {
            Cell first = new Cell(0, y);
            picture.add(IntStream.range(0, WIDTH).mapToObj(x -> first.moved(x, 0))
                    .map(cell -> living.contains(cell) ? "#" : trail.contains(cell) ? "." : " ")
                    .collect(Collectors.joining("", "|", "|")));
        }
        return picture.toString();
    }

    public static void main(String[] arguments) throws InterruptedException {
        int generations = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 150;
        System.out.println("Life on " + System.getProperty("java.vm.name")
                + ", with the library of Java " + System.getProperty("java.version"));

        Deque<Set<Cell>> history = new ArrayDeque<>();
        history.add(plant(ACORN));
        for (int generation = 1; generation <= generations; generation++) {
            history.add(next(history.getLast()));
            if (history.size() > REMEMBERED) {
                history.remove();
            }
            if (generation % 50 == 0) {
                System.out.println("Generation %d: %d alive%n%s"
                        .formatted(generation, history.getLast().size(), draw(history)));
            }
        }
        history.clear();
        System.gc();
        System.out.println("Done.");
        if (arguments.length > 1 && arguments[1].equals("--stay")) {
            Thread.sleep(Long.MAX_VALUE);
        }
    }
}
