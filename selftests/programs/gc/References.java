// SPDX-License-Identifier: GPL-2.0
// Checks weak, soft and phantom references, their queues, cycles and WeakHashMap.
// flags: -Xmx32m
import java.lang.ref.*;
import java.util.*;
import java.util.function.BooleanSupplier;

public class References {
    static class Ring { Ring next; byte[] ballast = new byte[1000]; }

    static Object sink;

    static boolean eventually(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 600; i++) {
            System.gc();
            if (condition.getAsBoolean()) return true;
            Thread.sleep(Math.min(1 + i, 200));
        }
        return false;
    }

    static Ring ring(int size) {
        Ring first = new Ring(), last = first;
        for (int i = 1; i < size; i++) last = last.next = new Ring();
        return last.next = first;
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Ring kept = ring(50);
        Map<Reference<?>, String> names = new IdentityHashMap<>();
        Reference<Object> weakKept = new WeakReference<>(kept.next, queue);
        Reference<Object> weakLost = new WeakReference<>(ring(50), queue);
        Reference<Object> phantomKept = new PhantomReference<>(kept, queue);
        names.put(weakKept, "weak kept");
        names.put(weakLost, "weak lost");
        names.put(phantomKept, "phantom kept");
        names.put(new PhantomReference<>(ring(3), queue), "phantom lost");
        for (int i = 0; i < 2000; i++) sink = new byte[50_000];
        Set<String> queued = new TreeSet<>();
        eventually(() -> {
            for (Reference<?> r; (r = queue.poll()) != null; ) queued.add(names.get(r));
            return queued.size() >= 2;
        });
        System.out.println("queued: " + queued);
        System.out.println("lost cleared: " + (weakLost.get() == null) + ", kept follows: " + (weakKept.get() == kept.next));
        System.out.println("phantom get: " + phantomKept.get() + ", refersTo: " + phantomKept.refersTo(kept));

        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            keys.add(new Object());
            map.put(keys.get(keys.size() - 1), i);
            if (i % 10 != 3) keys.remove(keys.size() - 1);
        }
        System.out.println("map shrank: " + eventually(() -> map.size() == keys.size()));
        System.out.println("map values: " + new TreeSet<>(map.values()));

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        SoftReference<Ring> softKept = new SoftReference<>(kept);
        for (int i = 0; i < 400; i++) cache.add(new SoftReference<>(new byte[200_000]));
        System.out.println("soft entries: " + cache.size() + ", some cleared: " + cache.stream().anyMatch(r -> r.get() == null));
        System.out.println("strongly held soft referent stays: " + (softKept.get() == kept));
        Reference.reachabilityFence(keys);
    }
}
