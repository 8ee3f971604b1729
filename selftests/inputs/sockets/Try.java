// SPDX-License-Identifier: GPL-2.0
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Carries out each argument as an order, such as "bind 80", and prints what came of it. */
public class Try {
    static final List<Object> open = new ArrayList<>();

    static SocketAddress address(String text) {
        return text.contains("/") ? UnixDomainSocketAddress.of(text)
                : new InetSocketAddress("127.0.0.1", Integer.parseInt(text));
    }

    static ServerSocketChannel listen(String text) throws IOException {
        ServerSocketChannel server = text.contains("/")
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();

        open.add(server);
        return server.bind(address(text), 4096);
    }

    /** Greets each client from main(), as a plain server does. A line on stdin crashes it. */
    static void greet(ServerSocketChannel server, String greeting) throws IOException {
        kjvm.Script.onInput(line -> Runtime.getRuntime().halt(3));
        for (;;) {
            try (SocketChannel client = server.accept()) {
                client.write(ByteBuffer.wrap((greeting + "\n").getBytes()));
            }
        }
    }

    /** Keeps each connection and reads nothing, or fills it and closes every other one. */
    static void hoard(ServerSocketChannel server, boolean fills) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 16);

        for (int count = 1; ; count++) {
            SocketChannel client = server.accept();

            open.add(client.configureBlocking(false));
            while (fills && client.write(zeros.clear()) > 0) {
                continue;
            }
            if (fills && count % 2 == 0) {
                client.close();
            }
            System.out.println("accepted " + count);
        }
    }

    /** All of the readers block at once, which few platform threads could not do. */
    static int readOnVirtualThreads(int count) throws Exception {
        var threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                .invoke(null);
        ServerSocketChannel server = listen("7000");
        var reads = new ArrayList<Future<Integer>>();
        var peers = new ArrayList<SocketChannel>();
        int sum = 0;

        for (int i = 0; i < count; i++) {
            reads.add(threads.submit(() -> {
                try (Socket socket = new Socket("127.0.0.1", 7000)) {
                    return socket.getInputStream().read();
                }
            }));
            peers.add(server.accept());
        }
        for (SocketChannel peer : peers) {
            peer.write(ByteBuffer.wrap(new byte[] {2}));
        }
        for (Future<Integer> read : reads) {
            sum += read.get();
        }
        return sum;
    }

    static Object obey(String[] words) throws Exception {
        switch (words[0]) {
            case "bind" -> listen(words[1]);
            case "connect" -> open.add(SocketChannel.open(address(words[1])));
            case "selector" -> Selector.open();
            case "greet" -> greet(listen(words[1]), words[2]);
            case "hoard", "fill" -> hoard(listen(words[1]), words[0].equals("fill"));
            case "exhaust" -> {
                for (;;) {
                    open.add(SocketChannel.open());
                }
            }
            case "hear" -> {
                return new Scanner(SocketChannel.open(address(words[1]))).next();
            }
            case "find" -> {
                return Arrays.stream(InetAddress.getAllByName(words[1]))
                        .map(InetAddress::getHostAddress).toList();
            }
            case "count" -> {
                return InetAddress.getAllByName(words[1]).length;
            }
            case "name" -> {
                return InetAddress.getByName(words[1]).getHostName();
            }
            case "virtual" -> {
                return readOnVirtualThreads(Integer.parseInt(words[1]));
            }
            case "own" -> {
                return InetAddress.getLocalHost();
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return "ok";
    }

    public static void main(String[] args) throws Exception {
        for (String order : args) {
            try {
                System.out.println(obey(order.split(" ")));
            } catch (IOException e) {
                System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
            }
        }
    }
}
