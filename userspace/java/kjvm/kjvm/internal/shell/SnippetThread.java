// SPDX-License-Identifier: GPL-2.0
package kjvm.internal.shell;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs one snippet after another. Stopping a snippet throws an error at whatever point the thread
 * has reached, so the thread is not used again after that.
 *
 * <p>This is no subclass of {@code Thread}, because the VM takes those in the script API for its
 * own threads, which cannot be stopped.
 */
final class SnippetThread {
    private static final ThreadLocal<SnippetThread> CURRENT = new ThreadLocal<>();
    private static final int RESERVE_BYTES =
            (int) Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 12);

    /** Is given up when a snippet fills the heap, so that the next one has room to empty it. */
    private static volatile byte[] reserve;

    private enum Phase { IDLE, RUNNING, ABORTED }

    /**
     * A snippet may end just as it is stopped, and the host must get exactly one reply. So the
     * reply is up to whichever thread changes this from {@code RUNNING}.
     */
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.IDLE);
    private final BlockingQueue<Message> requests = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> input = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::run, "main");
    private final ClassLoader loader;

    /** The input that has arrived, and how much of it has been read. */
    private String line = "";
    private int position;

    SnippetThread(ClassLoader loader) {
        this.loader = loader;
        thread.setContextClassLoader(loader);
        thread.setUncaughtExceptionHandler((dying, failure) -> {
            if (phase.get() != Phase.ABORTED) {
                Shell.giveUp(failure);
            }
        });
        thread.start();
    }

    void begin(Message request) {
        phase.set(Phase.RUNNING);
        requests.add(request);
    }

    void give(String bytes) {
        input.add(bytes);
    }

    /** Returns false if no snippet is running. */
    boolean abort() {
        if (!phase.compareAndSet(Phase.RUNNING, Phase.ABORTED)) {
            return false;
        }
        throwIn(thread, new Error("the snippet was stopped"));
        return true;
    }

    /** Returns whether the thread has ended within that time. */
    boolean awaitEnd(long millis) throws InterruptedException {
        thread.join(millis);
        return !thread.isAlive();
    }

    private void run() {
        CURRENT.set(this);
        while (phase.get() != Phase.ABORTED) {
            try {
                Message outcome = outcomeOf(requests.take());

                if (phase.compareAndSet(Phase.RUNNING, Phase.IDLE)) {
                    Shell.reply(outcome);
                }
            } catch (InterruptedException e) {
                // A snippet has interrupted its own thread.
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private Message outcomeOf(Message request) throws ReflectiveOperationException {
        Throwable thrown;

        try {
            renewReserve();
            return Outcomes.returned(evaluate(request));
        } catch (Throwable e) {
            thrown = e;
        }
        if (thrown instanceof OutOfMemoryError) {
            reserve = null;
        }
        try {
            return Outcomes.thrown(thrown);
        } catch (RuntimeException fromItsOwnMethods) {
            return Outcomes.thrown(fromItsOwnMethods);
        }
    }

    private static void renewReserve() {
        Runtime heap = Runtime.getRuntime();

        if (reserve == null && heap.totalMemory() - heap.freeMemory() < heap.maxMemory() / 2) {
            reserve = new byte[RESERVE_BYTES];
        }
    }

    private Object evaluate(Message request) throws Throwable {
        Class<?> owner = loader.loadClass(request.words().get(0));
        String name = request.words().get(1);

        if (request.kind() == Message.Kind.GET) {
            Field field = owner.getDeclaredField(name);

            field.setAccessible(true);
            return field.get(null);
        }
        Method method = owner.getDeclaredMethod(name);

        method.setAccessible(true);
        // Method.invoke() would wrap an exception, for which a full heap has no room.
        return MethodHandles.lookup().unreflect(method).invoke();
    }

    private int readInput() throws IOException {
        if (position == line.length()) {
            Shell.send(Message.of(Message.Kind.READ));
            try {
                line = input.take();
                position = 0;
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
        return line.isEmpty() ? -1 : line.charAt(position++);
    }

    /**
     * {@code System.in}. Between snippets the terminal belongs to the prompt, so a thread other
     * than a snippet's own finds the input at its end.
     */
    static final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            SnippetThread reader = CURRENT.get();

            return reader == null ? -1 : reader.readInput();
        }

        @Override
        public int available() {
            SnippetThread reader = CURRENT.get();

            return reader == null ? 0 : reader.line.length() - reader.position;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = 0;

            Objects.checkFromIndexSize(offset, length, bytes.length);
            while (count < length && (count == 0 || available() > 0)) {
                int next = read();

                if (next < 0) {
                    return -1;
                }
                bytes[offset + count++] = (byte) next;
            }
            return count;
        }
    }

    /** Does what {@code Thread.stop()} did before Java 20. */
    private static native void throwIn(Thread thread, Throwable error);
}
