// SPDX-License-Identifier: GPL-2.0
package kjvm.internal.shell;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kjvm.internal.shell.Message.Kind;

/**
 * The program that the VM of {@code kjvm shell} runs. Its main thread reads the host's messages,
 * and a {@link SnippetThread} runs the snippets, so that they can be stopped.
 */
public final class Shell {
    /** How long a stopped snippet has for its {@code finally} blocks, before the prompt returns. */
    private static final long UNWIND_MILLIS = 5000;

    private static final OutputStream OUT = unclosable(FileDescriptor.out);
    private static final OutputStream ERR = unclosable(FileDescriptor.err);
    private static final Loader LOADER = new Loader();

    /** Only the main thread uses this. */
    private static SnippetThread snippets;

    private Shell() {
    }

    private static final class Loader extends ClassLoader {
        final Map<String, String> files = new ConcurrentHashMap<>();

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            String file = files.get(name);

            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, file.getBytes(StandardCharsets.ISO_8859_1), 0, file.length());
        }
    }

    /**
     * Serves the host until that closes the standard input.
     *
     * @param arguments none
     */
    public static void main(String[] arguments) {
        DataInputStream host = new DataInputStream(
                new BufferedInputStream(new FileInputStream(FileDescriptor.in)));

        System.setIn(new SnippetThread.Input());
        System.setOut(printing(OUT, "stdout.encoding"));
        System.setErr(printing(ERR, "stderr.encoding"));
        try {
            snippets = new SnippetThread(LOADER);
            reply(Message.of(Kind.VALUE));
            while (true) {
                obey(Message.read(host));
            }
        } catch (EOFException end) {
            System.exit(0);
        } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            giveUp(failure);
        }
    }

    /** The replies use these streams too, so a snippet's {@code System.out.close()} must not. */
    private static OutputStream unclosable(FileDescriptor stream) {
        return new FileOutputStream(stream) {
            @Override
            public void close() {
            }
        };
    }

    private static PrintStream printing(OutputStream stream, String encodingProperty) {
        String encoding = System.getProperty(encodingProperty);

        return new PrintStream(stream, true,
                encoding == null ? Charset.defaultCharset() : Charset.forName(encoding));
    }

    private static void obey(Message message) throws IOException, InterruptedException {
        switch (message.kind()) {
            case LOAD -> LOADER.files.put(message.words().get(0), message.words().get(1));
            case CALL, GET -> snippets.begin(message);
            case INPUT -> snippets.give(message.words().get(0));
            case STOP -> stop();
            default -> throw new IOException("the host has sent " + message.kind());
        }
    }

    private static void stop() throws IOException, InterruptedException {
        if (!snippets.abort()) {
            return;
        }
        if (!snippets.awaitEnd(UNWIND_MILLIS)) {
            ERR.write("kjvm: the snippet has not ended yet; /reset ends it\n"
                    .getBytes(StandardCharsets.US_ASCII));
        }
        snippets = new SnippetThread(LOADER);
        reply(Message.of(Kind.STOPPED));
    }

    static void send(Message message) throws IOException {
        Frames.write(OUT, message.toBytes());
    }

    /** The empty packet tells the host that it has all that the snippet wrote to stderr. */
    static void reply(Message message) throws IOException {
        send(message);
        Frames.write(ERR, new byte[0]);
    }

    /** The host would wait for its reply for ever, so end the VM. JShell then starts a new one. */
    static void giveUp(Throwable failure) {
        try {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
