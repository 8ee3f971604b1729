// SPDX-License-Identifier: GPL-2.0
// Threads that load, link and initialise the same classes at once all get the same ones.
import classfiles.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

public class LoadingRaces {
    static final int THREADS = 4;
    static final int CLASSES = 30;
    static final List<byte[]> FILES = new ArrayList<>();

    /** Takes no lock itself: unless a loader is parallel capable, the VM does. */
    static class Careless extends ClassLoader {
        final AtomicInteger unlocked = new AtomicInteger();

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("C")) {
                return super.loadClass(name);
            }
            if (!Thread.holdsLock(this)) {
                unlocked.incrementAndGet();
            }
            Thread.yield();
            byte[] file = FILES.get(Integer.parseInt(name.substring(1)));
            return defineClass(name, file, 0, file.length);
        }
    }

    static class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final AtomicInteger locked = new AtomicInteger();

        @Override
        protected Class<?> findClass(String name) {
            if (Thread.holdsLock(this)) {
                locked.incrementAndGet();
            }
            byte[] file = FILES.get(Integer.parseInt(name.substring(1)));
            return defineClass(name, file, 0, file.length);
        }
    }

    static int race(ClassLoader loader) throws InterruptedException {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < THREADS; t++) {
            threads.add(new Thread(() -> {
                try {
                    start.await();
                    for (int i = CLASSES - 1; i >= 0; i--) {
                        seen.add(Class.forName("C" + i, true, loader).getField("x").get(null));
                        seen.add(Class.forName("[[LC" + i + ";", false, loader));
                    }
                } catch (Exception | LinkageError e) {
                    System.out.println(e);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        return seen.size();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < CLASSES; i++) {
            FILES.add(Scenario.assemble("C" + i, (i % 3 == 0 ? "" : "super C" + (i - 1) + ",")
                    + "field 9 x L~Object;, method 8 <clinit> ()V, make C" + i
                    + ", putstatic C" + i + ".x:L~Object;, return"));
        }
        for (int round = 0; round < 3; round++) {
            Careless careless = new Careless();
            Parallel parallel = new Parallel();
            System.out.println(race(careless) + " objects, asked without the lock "
                    + careless.unlocked + " times");
            System.out.println(race(parallel) + " objects, asked with the lock "
                    + parallel.locked + " times");
        }
    }
}
