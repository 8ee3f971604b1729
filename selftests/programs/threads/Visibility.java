// SPDX-License-Identifier: GPL-2.0
// Volatile accesses are sequentially consistent, final fields are published, and no long is torn.
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

public class Visibility {
    static final int ROUNDS = 20_000;

    static final class Cell {
        volatile int x;
        volatile int y;
        int sawX;
        int sawY;
    }

    record Frozen(int value, int[] array) { }

    static Frozen frozen = new Frozen(1, new int[] {1});
    static volatile long wide;
    static volatile boolean done;

    static void together(Runnable first, Runnable second) throws InterruptedException {
        Thread other = new Thread(first);
        other.start();
        second.run();
        other.join();
    }

    /** Keeps two threads within a few rounds of each other, so that they really race. */
    static void meet(AtomicInteger arrivals, int round) {
        if (round % 200 == 0) {
            arrivals.incrementAndGet();
            while (arrivals.get() < 2 * (round / 200 + 1)) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Cell[] cells = new Cell[ROUNDS];
        java.util.Arrays.setAll(cells, i -> new Cell());
        AtomicInteger arrivals = new AtomicInteger();
        together(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                meet(arrivals, i);
                cells[i].x = 1;
                cells[i].sawY = cells[i].y;
            }
        }, () -> {
            for (int i = 0; i < ROUNDS; i++) {
                meet(arrivals, i);
                cells[i].y = 1;
                cells[i].sawX = cells[i].x;
            }
        });
        System.out.println("both missed the other's store: "
                + java.util.Arrays.stream(cells).filter(c -> c.sawX + c.sawY == 0).count());

        int[] faults = {0};
        together(() -> {
            for (int i = 1; i <= ROUNDS; i++) {
                frozen = new Frozen(i, new int[] {i});
                wide = (i & 1) == 0 ? 0 : -1;
            }
            done = true;
        }, () -> {
            while (!done) {
                Frozen seen = frozen;
                long value = wide;
                faults[0] += seen.value() != seen.array()[0] || value != 0 && value != -1 ? 1 : 0;
            }
        });
        System.out.println("unfinished or torn: " + faults[0]);
        System.out.println(LongStream.range(0, 50_000).parallel().filter(n -> n % 3 == 0).sum());
    }
}
