// SPDX-License-Identifier: GPL-2.0
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import kjvm.Script;
import kjvm.Timers;

/** Runs out of memory in the way that its argument names, and shows that it can go on. */
public class Needy {
    static final byte[] FULL = "full\n".getBytes();
    static Object[] hog;
    static List<Object> kept = new ArrayList<>();
    static volatile int ticks;

    static class Filler {
    }

    /** The test moves this one to a later entry of the class path. */
    static class Late {
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static class Finalized {
        static final CountDownLatch DONE = new CountDownLatch(1);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            DONE.countDown();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.write(FULL, 0, 0);
        System.out.flush();
        Thread.sleep(1);
        switch (args[0]) {
            case "heap" -> goOnAfterHeap();
            case "metaspace" -> goOnAfterMetaspace();
            case "garbage" -> makeGarbage(Integer.parseInt(args[1]));
            case "stack" -> recurseAfterHeap();
            case "library" -> useLibraryWhileFull();
            case "overflow" -> useLibraryOnFullStack();
            case "late" -> loadWhileFull();
            case "services" -> starveServices();
            case "input" -> readWhileFull();
            case "closed" -> loseReader();
            case "threads" -> startThreads();
            case "brim" -> holdToTheBrim();
            default -> holdDirect();
        }
    }

    static void fillHeap() {
        for (int size = 4096; size > 0; size /= 8) {
            fillHeap(size);
        }
    }

    static void fillHeap(int size) {
        try {
            for (;;) {
                Object[] link = new Object[size];

                link[0] = hog;
                hog = link;
            }
        } catch (OutOfMemoryError e) {
            // That was the aim.
        }
    }

    static void goOnAfterHeap() {
        try {
            for (;;) {
                kept.add(new byte[100_000]);
            }
        } catch (OutOfMemoryError e) {
            kept = null;
            System.out.println(e.getMessage());
        }
        System.out.println(String.format("went on with %d MiB", ByteBuffer.allocateDirect(8 << 20)
                .capacity() >> 20));
    }

    static byte[] filler() throws Exception {
        try (InputStream in = Needy.class.getResourceAsStream("Needy$Filler.class")) {
            return in.readAllBytes();
        }
    }

    static OutOfMemoryError fillMetaspace(byte[] bytes) {
        try {
            for (;;) {
                kept.add(new Loader().define(bytes));
            }
        } catch (OutOfMemoryError e) {
            return e;
        }
    }

    static void goOnAfterMetaspace() throws Exception {
        OutOfMemoryError error = fillMetaspace(filler());

        kept = null;
        System.out.println(String.format("went on after %s", error.getMessage()));
    }

    /** Each kind of object holds far more of the kernel's memory than of the heap. */
    static void makeGarbage(int megabytes) {
        for (int i = 0; i < megabytes * 4; i++) {
            new Deflater();
        }
        for (int i = 0; i < megabytes * 25; i++) {
            new Inflater();
        }
        for (int i = 0; i < megabytes; i++) {
            ByteBuffer.allocateDirect(1 << 20);
        }
        System.out.println("done");
    }

    static int depth(int wanted) {
        return wanted == 0 ? 0 : 1 + depth(wanted - 1);
    }

    static void recurseAfterHeap() throws Exception {
        fillHeap(4096);
        hog = null;
        System.out.println(depth(50_000));
        fillHeap(4096);
        hog = null;
        for (int i = 0; i < 20; i++) {
            park();
        }
        System.out.println("started");
    }

    static Thread park() {
        Thread thread = new Thread(() -> {
            while (kept != null) {
                LockSupport.park();
            }
        });

        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static String useLibrary() {
        return String.format("%5.2f %s", 1.5, java.time.LocalDate.of(2020, 2, 29).plusYears(1));
    }

    /** Each attempt has a little more room, and so fails a little further on. */
    static void useLibraryWhileFull() {
        int failures = 0;

        fillHeap();
        for (; hog != null; hog = (Object[]) hog[0]) {
            try {
                useLibrary();
                break;
            } catch (Error e) {
                // The library wraps some of them in errors of its own.
                failures++;
            }
        }
        hog = null;
        System.out.println((failures > 0) + " " + useLibrary());
    }

    static void loadWhileFull() {
        fillHeap(1024);
        fillHeap(8);
        for (; hog != null; hog = (Object[]) hog[0]) {
            try {
                new Late();
                break;
            } catch (OutOfMemoryError e) {
                // There will be more room next time.
            }
        }
        hog = null;
        System.out.println(new Late().getClass().getName());
        Timers.every(Duration.ofHours(1), () -> { });
    }

    static String useLibraryOnTheWayBack() {
        try {
            return useLibraryOnTheWayBack();
        } catch (Error e) {
            return useLibrary();
        }
    }

    static void useLibraryOnFullStack() {
        System.out.println(useLibraryOnTheWayBack());
    }

    /** None of the services has had any work before, so their code has yet to be translated. */
    static void starveServices() throws Exception {
        var queue = new ReferenceQueue<Object>();
        var cleaned = new CountDownLatch(1);
        Object[] doomed = { new Object(), new Finalized() };
        var reference = new WeakReference<>(doomed, queue);
        byte[] bytes = filler();

        Cleaner.create().register(doomed, cleaned::countDown);
        Timers.every(Duration.ofMillis(100), () -> ticks++).setDaemon(true);
        System.gc();
        fillMetaspace(bytes);
        doomed = null;
        System.gc();
        Thread.sleep(300);
        kept = null;

        cleaned.await();
        Finalized.DONE.await();
        for (int before = ticks; ticks < before + 2;) {
            Thread.sleep(10);
        }
        System.out.println(queue.remove() == reference);
    }

    /** The first line fills the heap, and main empties it once the reader has had to wait. */
    static void readWhileFull() throws Exception {
        var reader = new Thread[1];
        var filled = new CountDownLatch(1);

        Script.onInput(line -> {
            if (reader[0] == null) {
                reader[0] = Thread.currentThread();
                filled.countDown();
                fillHeap();
            } else {
                System.out.println(line.length());
            }
        });
        Thread.currentThread().getState();
        filled.await();
        while (reader[0].isAlive() && reader[0].getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(10);
        }
        hog = null;
    }

    static void loseReader() {
        Timers.every(Duration.ofHours(1), () -> { });
        Script.onInput(line -> {
            try {
                System.in.close();
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    static void startThreads() throws Exception {
        Thread[] threads = new Thread[1000];
        int count = 0;

        LockSupport.unpark(null);
        new Thread().join();
        try {
            for (;; count++) {
                threads[count] = park();
            }
        } catch (OutOfMemoryError e) {
            kept = null;
            while (count-- > 0) {
                LockSupport.unpark(threads[count]);
                threads[count].join();
            }
            System.out.println(e.getMessage());
        }
    }

    /** Takes all the direct memory that it can get, says so, and keeps it until there is input. */
    static void holdToTheBrim() throws Exception {
        ByteBuffer[] buffers = new ByteBuffer[1000];
        int count = 0;

        for (int size = 1 << 20; size >= 1 << 12; size /= 16) {
            try {
                for (;; count++) {
                    buffers[count] = ByteBuffer.allocateDirect(size);
                }
            } catch (OutOfMemoryError e) {
                // That was the aim.
            }
        }
        // None of the code that this needs has run yet.
        System.err.println(new StringBuilder("full").reverse().reverse());
        System.in.read();
        Reference.reachabilityFence(buffers);
    }

    static void holdDirect() {
        try {
            for (;;) {
                kept.add(ByteBuffer.allocateDirect(4 << 20));
            }
        } catch (OutOfMemoryError e) {
            kept = null;
            System.out.println(e.getMessage());
        }
    }
}
