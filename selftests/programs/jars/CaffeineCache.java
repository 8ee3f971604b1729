// SPDX-License-Identifier: GPL-2.0
// Checks Caffeine's bounded cache, whose buffers use sun.misc.Unsafe, from several threads.
// jars: /usr/share/java/caffeine.jar
// packages: libcaffeine-java
import com.github.benmanes.caffeine.cache.*;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

public class CaffeineCache {
    public static void main(String[] args) throws Exception {
        AtomicLong now = new AtomicLong(), wrong = new AtomicLong();
        LoadingCache<Integer, String> cache = Caffeine.newBuilder().maximumSize(50).recordStats()
                .expireAfterWrite(1, TimeUnit.MINUTES).ticker(now::get).executor(Runnable::run)
                .build(Integer::toHexString);
        Thread[] threads = new Thread[3];

        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int n = 0; n < 1000; n++) {
                    int key = n % 3 == 0 ? n : n % 20;
                    wrong.addAndGet(cache.get(key).equals(Integer.toHexString(key)) ? 0 : 1);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        cache.cleanUp();
        System.out.println(cache.estimatedSize() + " kept, " + cache.stats().requestCount() + " requests, "
                + wrong + " wrong, hits: " + (cache.stats().hitCount() > 1000));
        now.set(TimeUnit.MINUTES.toNanos(2));
        cache.cleanUp();
        System.out.println(cache.estimatedSize() + " after they expire");
    }
}
