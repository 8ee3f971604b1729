// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import kjvm.internal.shell.Frames;
import kjvm.internal.shell.Message;

/**
 * The {@code kjvm run} whose VM runs the snippets. Two threads pass its output on at all times, so
 * what handlers print appears also while JShell waits at its prompt.
 */
final class ShellVm {
    private final Process process;
    private final CompletableFuture<Void> drained;

    /** An empty one stands for the end of the VM. */
    private final BlockingQueue<Optional<Message>> messages = new LinkedBlockingQueue<>();
    /** Has a permit for each reply up to which stderr has been passed on. */
    private final Semaphore errorsPassed = new Semaphore(0);

    private volatile Runnable endAction = () -> { };

    private interface PacketHandler {
        void handle(byte[] packet) throws IOException;
    }

    ShellVm(List<String> command, OutputStream out, OutputStream err) throws IOException {
        process = new ProcessBuilder(command).start();
        drained = CompletableFuture.allOf(
                pass(process.getInputStream(), out, packet -> messages.add(Optional.of(
                        Message.read(new DataInputStream(new ByteArrayInputStream(packet)))))),
                pass(process.getErrorStream(), err, packet -> errorsPassed.release()));
        drained.whenComplete((nothing, failure) -> end());
    }

    private CompletableFuture<Void> pass(InputStream from, OutputStream to, PacketHandler handler) {
        return CompletableFuture.runAsync(() -> {
            try {
                for (DataInputStream stream = new DataInputStream(from);;) {
                    handler.handle(Frames.read(stream, to));
                }
            } catch (IOException ended) {
                // Usually the process is ending anyway. If it sent nonsense, it must end too.
                kill();
            }
        }, task -> new Thread(task, "VM's output").start());
    }

    private void end() {
        endAction.run();
        messages.add(Optional.empty());
        errorsPassed.release();
    }

    /** Has {@code action} run when the VM has ended and its last output has been passed on. */
    void onEnd(Runnable action) {
        endAction = action;
    }

    synchronized void send(Message message) {
        try {
            process.getOutputStream().write(message.toBytes());
            process.getOutputStream().flush();
        } catch (IOException ended) {
            // The next receive() reports that.
        }
    }

    /** Waits for the VM's next message. Returns null if the VM has ended. */
    Message receive() {
        try {
            Optional<Message> next = messages.take();

            if (next.isEmpty()) {
                messages.add(next);
            } else if (next.get().kind() != Message.Kind.READ) {
                errorsPassed.acquire();
            }
            return next.orElse(null);
        } catch (InterruptedException e) {
            return null;
        }
    }

    /** The process's own methods would also close its streams, and lose its last output. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    /** On SIGTERM, {@code kjvm run} gives the VM's shutdown hooks a limited time. */
    void close() {
        endAction = () -> { };
        process.toHandle().destroy();
        process.onExit().join();
        drained.join();
    }
}
