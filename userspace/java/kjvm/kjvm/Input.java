// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import kjvm.internal.FullHeap;

/**
 * The thread that reads {@code System.in} for {@link Script#onInput}.
 *
 * <p>No line is lost when the heap is full; the thread waits and tries again. All progress is kept
 * in fields, and a step that runs out of memory changes none of them, so it can be repeated.
 */
final class Input extends Thread {
    private static final int USUAL_LINE = 256;
    private static final long FIRST_DELAY_NANOS = 20_000_000;
    private static final long LONGEST_DELAY_NANOS = 1_000_000_000;

    /** Only ever grows, and changes under the lock of this class. */
    private static final List<Consumer<String>> HANDLERS = new CopyOnWriteArrayList<>();
    private static boolean started;

    private final InputStream source = System.in;
    private final byte[] unprintable =
            "Exception in a handler of input; there is no memory to print it\n"
                    .getBytes(StandardCharsets.UTF_8);

    /** The part of a line that has been read. */
    private byte[] bytes = new byte[USUAL_LINE];
    private int length;
    private boolean complete;
    private boolean afterReturn;
    private boolean ended;

    private Input() {
        super("Script Input");
        setDaemon(false);
    }

    /** Adds a handler. The first one starts the thread. */
    static synchronized void addHandler(Consumer<String> handler) {
        HANDLERS.add(handler);
        if (started) {
            return;
        }
        try {
            // Loads the classes that the thread needs, while there is memory.
            LockSupport.parkNanos(0);
            OneAtATime.isEnabled();
            FullHeap.prepare();
            new Input().start();
            started = true;
        } catch (OutOfMemoryError e) {
            HANDLERS.clear();
            throw e;
        }
    }

    @Override
    public void run() {
        // A handler could call this method through Thread.currentThread().
        if (currentThread() != this) {
            throw new IllegalStateException("this thread is running already");
        }
        for (String line; (line = awaitLine()) != null;) {
            for (int i = 0, count = HANDLERS.size(); i < count; i++) {
                deliver(HANDLERS.get(i), line);
            }
        }
    }

    private String awaitLine() {
        for (long delay = FIRST_DELAY_NANOS;; delay = Math.min(2 * delay, LONGEST_DELAY_NANOS)) {
            try {
                return readLine();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (OutOfMemoryError e) {
                FullHeap.serviceFailed();
                // An interrupt that a handler has left behind would cut every wait short.
                interrupted();
                LockSupport.parkNanos(delay);
            }
        }
    }

    /** Returns null at the end of the input. */
    private String readLine() throws IOException {
        while (!complete && !ended) {
            readByte();
        }
        if (!complete && length == 0) {
            return null;
        }
        byte[] next = bytes.length > USUAL_LINE ? new byte[USUAL_LINE] : bytes;
        String line = new String(bytes, 0, length, StandardCharsets.UTF_8);

        bytes = next;
        length = 0;
        complete = false;
        return line;
    }

    /**
     * Reads one byte at a time, because a longer read that fails does not say how much it has
     * consumed.
     */
    private void readByte() throws IOException {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(2L * length, Integer.MAX_VALUE));
        }
        int next = source.read();

        if (next < 0) {
            ended = true;
        } else if (next == '\r' || next == '\n') {
            complete = next == '\r' || !afterReturn;
        } else {
            bytes[length++] = (byte) next;
        }
        afterReturn = next == '\r';
    }

    private void deliver(Consumer<String> handler, String line) {
        if (!OneAtATime.isEnabled()) {
            call(handler, line);
            return;
        }
        synchronized (OneAtATime.lock()) {
            call(handler, line);
        }
    }

    private void call(Consumer<String> handler, String line) {
        try {
            handler.accept(line);
        } catch (Throwable failure) {
            try {
                report(failure);
            } catch (Throwable e) {
                // Even starting that method can take memory. What the handler of uncaught
                // exceptions throws is ignored too, as for any thread.
            }
        }
    }

    private void report(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            FullHeap.serviceFailed();
        }
        try {
            getUncaughtExceptionHandler().uncaughtException(this, failure);
        } catch (OutOfMemoryError e) {
            System.err.write(unprintable, 0, unprintable.length);
        }
    }
}
