// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The thread that reads {@code System.in} for {@link Script#onInput}. */
final class Input {
    private static final List<Consumer<String>> HANDLERS = new ArrayList<>();

    private Input() {
    }

    /** Adds a handler. The first one starts the thread. */
    static void addHandler(Consumer<String> handler) {
        synchronized (HANDLERS) {
            if (HANDLERS.isEmpty()) {
                Thread reader = new Thread(Input::read, "Script Input");

                reader.setDaemon(false);
                reader.start();
            }
            HANDLERS.add(handler);
        }
    }

    private static List<Consumer<String>> handlers() {
        synchronized (HANDLERS) {
            return List.copyOf(HANDLERS);
        }
    }

    private static void read() {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

        try {
            for (String line; (line = input.readLine()) != null;) {
                for (Consumer<String> handler : handlers()) {
                    deliver(handler, line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void deliver(Consumer<String> handler, String line) {
        try {
            OneAtATime.run(() -> handler.accept(line));
        } catch (Throwable failure) {
            Thread self = Thread.currentThread();

            self.getUncaughtExceptionHandler().uncaughtException(self, failure);
        }
    }
}
