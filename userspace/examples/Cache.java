// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/**
 * A cache of 16 MiB that speaks memcached's text protocol: get, set, add, replace, delete,
 * flush_all, version and quit. One thread serves all clients, and an idle one has no buffer.
 *
 * <p>Usage: kjvm start --allow socket Cache.java [PORT]
 */
public class Cache {
    static final int CAPACITY = 16 << 20, MAX_VALUE = 1 << 20, MAX_LINE = 8192, ITEM_COST = 160;
    static final int MONTH = 30 * 24 * 3600;
    static final byte[] NOTHING = {}, END = line("END"), STORED = line("STORED");

    /** An item keeps its whole answer to a get, so that a hit builds nothing. */
    record Item(byte[] answer, long expires) {
        int cost() {
            return answer.length + ITEM_COST;
        }
    }

    static final Map<String, Item> items = new LinkedHashMap<>(16, 0.75f, true);
    static final ByteBuffer buffer = ByteBuffer.allocateDirect(16384);
    static final byte[] sharedInput = new byte[buffer.capacity()];
    static long stored, heldForClients;

    final SocketChannel channel;
    final ArrayDeque<byte[]> answers = new ArrayDeque<>(2);
    byte[] input = NOTHING;
    int filled, sent;
    long held;
    boolean hasQuit;

    Cache(SocketChannel channel) {
        this.channel = channel;
    }

    static byte[] line(String text) {
        return (text + "\r\n").getBytes(ISO_8859_1);
    }

    static Item find(String key) {
        Item item = items.get(key);

        if (item != null && item.expires != 0 && item.expires <= System.currentTimeMillis()) {
            remove(key);
            return null;
        }
        return item;
    }

    static void remove(String key) {
        Item item = items.remove(key);

        stored -= item == null ? 0 : item.cost();
    }

    /** The words are: set KEY FLAGS SECONDS LENGTH. Over a month, the seconds count from 1970. */
    static void store(String[] words, byte[] from, int start, int length) {
        int flags = Integer.parseUnsignedInt(words[2]), seconds = Integer.parseInt(words[3]);
        byte[] head = line("VALUE " + words[1] + " " + (flags & 0xffffffffL) + " " + length);
        long base = seconds == 0 || seconds > MONTH ? 0 : System.currentTimeMillis();
        Item item = new Item(Arrays.copyOf(head, head.length + length + 2), base + 1000L * seconds);

        System.arraycopy(from, start, item.answer, head.length, length + 2);
        remove(words[1]);
        items.put(words[1], item);
        for (stored += item.cost(); stored > CAPACITY; ) {
            remove(items.keySet().iterator().next());
        }
    }

    /** Clients that never read, or never finish a request, may hold as much as the cache does. */
    void hold(long bytes) throws IOException {
        held += bytes;
        heldForClients += bytes;
        if (bytes > 0 && held > MAX_LINE && heldForClients > CAPACITY) {
            throw new IOException("too much is waiting");
        }
    }

    void answer(byte[] bytes) throws IOException {
        answers.add(bytes);
        hold(bytes.length);
    }

    /** The keys are the words of the input from start to end. */
    void get(int start, int end) throws IOException {
        for (int at = start; at <= end; at++) {
            if (at == end || input[at] == ' ') {
                Item item = find(new String(input, start, at - start, ISO_8859_1));

                if (item != null) {
                    answer(item.answer);
                }
                start = at + 1;
            }
        }
        answer(END);
    }

    /** Returns where the next request starts, or -1 if this one's data has yet to arrive. */
    int obey(int start, int end, int next) throws IOException {
        if (end - start > 4 && input[start] == 'g' && input[start + 1] == 'e'
                && input[start + 2] == 't' && input[start + 3] == ' ') {
            get(start + 4, end);
            return next;
        }
        String request = new String(input, start, end - start, ISO_8859_1);
        String[] words = request.split(" ");
        boolean isQuiet = request.endsWith(" noreply");
        byte[] result;

        // The number is that of the arguments.
        switch (words[0] + "/" + (words.length - (isQuiet ? 2 : 1))) {
            case "set/4", "add/4", "replace/4" -> {
                int length = Integer.parseInt(words[4]);

                if (length < 0 || length > MAX_VALUE) {
                    throw new IllegalArgumentException();
                } else if (filled - next < length + 2) {
                    return -1;
                } else if (input[next + length] != '\r' || input[next + length + 1] != '\n') {
                    throw new IllegalArgumentException();
                } else if (words[0].equals(find(words[1]) == null ? "replace" : "add")) {
                    result = line("NOT_STORED");
                } else {
                    store(words, input, next, length);
                    result = STORED;
                }
                next += length + 2;
            }
            case "delete/1" -> {
                result = line(find(words[1]) == null ? "NOT_FOUND" : "DELETED");
                remove(words[1]);
            }
            case "flush_all/0" -> {
                items.clear();
                stored = 0;
                result = line("OK");
            }
            default -> {
                hasQuit = request.equals("quit");
                isQuiet = hasQuit;
                result = line(request.equals("version") ? "VERSION 1.4.0" : "ERROR");
            }
        }
        if (!isQuiet) {
            answer(result);
        }
        return next;
    }

    void read() throws IOException {
        int count = channel.read(buffer.clear()), start = 0;

        if (count < 0) {
            hasQuit = true;
            return;
        }
        if (filled == 0) {
            input = sharedInput;
        } else if (filled + count > input.length) {
            input = Arrays.copyOf(input, filled + count + filled / 2);
        }
        buffer.get(0, input, filled, count);
        filled += count;
        hold(count);
        try {
            for (int end = 0; end < filled && !hasQuit; end++) {
                if (input[end] == '\n') {
                    boolean hasReturn = end > start && input[end - 1] == '\r';
                    int next = obey(start, hasReturn ? end - 1 : end, end + 1);

                    if (next < 0) {
                        break;
                    }
                    start = next;
                    end = next - 1;
                } else if (end - start > MAX_LINE) {
                    throw new IllegalArgumentException();
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            answer(line("CLIENT_ERROR bad command line format"));
            hasQuit = true;
        }
        // A client has an array of its own only while its request is unfinished.
        if (start > 0 || input == sharedInput) {
            input = start == filled ? NOTHING : Arrays.copyOfRange(input, start, filled);
        }
        filled -= start;
        hold(-start);
    }

    void write() throws IOException {
        int skip = sent;

        buffer.clear();
        for (Iterator<byte[]> all = answers.iterator(); all.hasNext() && buffer.hasRemaining(); ) {
            byte[] bytes = all.next();

            buffer.put(bytes, skip, Math.min(bytes.length - skip, buffer.remaining()));
            skip = 0;
        }
        sent += channel.write(buffer.flip());
        while (!answers.isEmpty() && sent >= answers.peek().length) {
            sent -= answers.peek().length;
            hold(-answers.remove().length);
        }
    }

    /** A client that has answers waiting is not listened to, until it has read them. */
    void serve(SelectionKey key) throws IOException {
        boolean wasReading = answers.isEmpty();

        try {
            if (wasReading) {
                read();
            }
            if (!answers.isEmpty()) {
                write();
            }
        } catch (IOException gone) {
            answers.clear();
            hasQuit = true;
        }
        if (hasQuit && answers.isEmpty()) {
            hold(-held);
            channel.close();
        } else if (wasReading != answers.isEmpty()) {
            key.interestOps(wasReading ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
        }
    }

    static void accept(ServerSocketChannel server, Selector selector) throws IOException {
        for (SocketChannel client; (client = server.accept()) != null; ) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            client.register(selector, SelectionKey.OP_READ, new Cache(client));
        }
    }

    public static void main(String[] args) throws IOException {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 11211;
        ServerSocketChannel server = ServerSocketChannel.open();
        Selector selector = Selector.open();

        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        for (;;) {
            selector.select(key -> {
                try {
                    if (key.attachment() instanceof Cache client) {
                        client.serve(key);
                    } else {
                        accept(server, selector);
                    }
                } catch (IOException tooManyClients) {
                    LockSupport.parkNanos(1_000_000);
                }
            });
        }
    }
}
