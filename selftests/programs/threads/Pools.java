// SPDX-License-Identifier: GPL-2.0
// Checks executors, cancellation, CompletableFuture, ForkJoin, parallel streams and ConcurrentHashMap.
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class Pools {
    static class Squares extends RecursiveTask<Long> {
        final int from, to;

        Squares(int from, int to) { this.from = from; this.to = to; }

        @Override protected Long compute() {
            if (to - from <= 100) return LongStream.range(from, to).map(n -> n * n).sum();
            int middle = (from + to) / 2;
            ForkJoinTask<Long> left = new Squares(from, middle).fork();
            return new Squares(middle, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>(2);
        List<Callable<Integer>> jobs = new ArrayList<>();
        for (int i = 1; i <= 6; i++) {
            int step = i;
            jobs.add(() -> {
                for (int key = 0; key < 2000; key += step) counts.merge(key, 1, Integer::sum);
                return step * step;
            });
        }
        List<Integer> results = new ArrayList<>();
        for (Future<Integer> f : pool.invokeAll(jobs)) results.add(f.get());
        System.out.println("invokeAll: " + results);
        System.out.println("map: " + counts.size() + " keys, total " + counts.reduceValues(100, Integer::sum));

        try {
            pool.submit(() -> Integer.parseInt("x")).get();
        } catch (ExecutionException e) {
            System.out.println("failed task: " + e.getCause().getClass().getName());
        }
        CountDownLatch running = new CountDownLatch(1);
        Future<?> stuck = pool.submit(() -> { running.countDown(); return new SynchronousQueue<>().take(); });
        running.await();
        System.out.println("cancelled: " + stuck.cancel(true) + ", done " + stuck.isDone());

        CompletableFuture<Integer> six = CompletableFuture.supplyAsync(() -> 6, pool);
        CompletableFuture<Integer> seven = six.thenApplyAsync(n -> n + 1, pool);
        System.out.println("combined: " + six.thenCombineAsync(seven, (a, b) -> a * b, pool).join());
        System.out.println("recovered: " + six.thenApplyAsync(n -> "value " + 1 / (n - 6), pool)
            .exceptionally(e -> e.getCause().getClass().getName()).join());
        pool.shutdown();
        System.out.println("terminated: " + pool.awaitTermination(100, TimeUnit.SECONDS));
        try { pool.execute(() -> {}); } catch (RuntimeException e) { System.out.println("late: " + e.getClass().getName()); }

        System.out.println("fork/join: " + new ForkJoinPool(3).invoke(new Squares(0, 10_000)));
        System.out.println("parallel groups: " + IntStream.range(0, 5000).parallel().boxed()
            .collect(Collectors.groupingBy(n -> Integer.bitCount(n) % 4, TreeMap::new, Collectors.counting())));
        System.out.println("parallel order: " + IntStream.range(0, 26).parallel()
            .mapToObj(n -> String.valueOf((char) ('a' + n))).collect(Collectors.joining()));
    }
}
