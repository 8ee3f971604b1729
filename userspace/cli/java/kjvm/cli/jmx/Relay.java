// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sends bytes to the VM through the relay process, whose socket is our standard input.
 * userspace/cli/jmx/relay.c describes the frames.
 */
final class Relay {
    /** The VM gave no reply, for example because it is paused. */
    static final class Unanswered extends Exception {
        private static final long serialVersionUID = 1;

        Unanswered(String reason) {
            super(reason);
        }
    }

    private record Answer(boolean failed, byte[] bytes) {
    }

    private final OutputStream out = new FileOutputStream(FileDescriptor.in);
    private final AtomicInteger lastTag = new AtomicInteger();
    private final Map<Integer, CompletableFuture<Answer>> waiting = new ConcurrentHashMap<>();

    Relay() {
        new Thread(this::receive, "relay").start();
    }

    byte[] ask(byte[] request) throws IOException, Unanswered {
        CompletableFuture<Answer> future = new CompletableFuture<>();
        int tag = lastTag.incrementAndGet();
        byte[] frame = ByteBuffer.allocate(3 * Integer.BYTES + request.length)
                .putInt(tag).putInt(0).putInt(request.length).put(request).array();

        waiting.put(tag, future);
        synchronized (out) {
            out.write(frame);
        }
        Answer answer = future.join();

        if (answer.failed) {
            throw new Unanswered(new String(answer.bytes, StandardCharsets.UTF_8));
        }
        return answer.bytes;
    }

    /** When the VM has ended, the relay says so and closes its socket. This process ends too. */
    private void receive() {
        try {
            for (var in = new DataInputStream(new BufferedInputStream(System.in)); ; ) {
                int tag = in.readInt();
                boolean failed = in.readInt() != 0;
                byte[] bytes = new byte[in.readInt()];

                in.readFully(bytes);
                waiting.remove(tag).complete(new Answer(failed, bytes));
            }
        } catch (IOException e) {
            Runtime.getRuntime().halt(1);
        } catch (OutOfMemoryError e) {
            Bridge.fail("the VM's replies have filled the heap of the JMX bridge");
        }
    }
}
