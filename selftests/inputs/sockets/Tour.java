// SPDX-License-Identifier: GPL-2.0
import static java.net.StandardSocketOptions.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** Uses each kind of socket on the loopback interface. Unix sockets go in the folder args[0]. */
public class Tour {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    interface Action {
        void run() throws Exception;
    }

    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }

    static String outcome(Action action) {
        try {
            action.run();
            return "no exception";
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    /** Starts the action on a thread, and returns when that is in a native method that waits. */
    static Thread block(String what, Action action) throws InterruptedException {
        Thread thread = new Thread(() -> show(what, outcome(action)));

        thread.start();
        while (Arrays.stream(thread.getStackTrace()).noneMatch(frame -> frame.isNativeMethod()
                && Set.of("accept", "poll", "read0", "receive0", "wait", "write0")
                        .contains(frame.getMethodName()))) {
            Thread.sleep(5);
        }
        return thread;
    }

    static void endBy(String what, Closeable socket, Action action) throws Exception {
        Thread thread = block(what, action);

        System.gc();
        if (socket == null) {
            thread.interrupt();
        } else {
            socket.close();
        }
        thread.join();
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static String read(ReadableByteChannel channel) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(100);
        int count = channel.read(buffer);

        return count < 0 ? "the end" : new String(buffer.array(), 0, count);
    }

    static void streams(InetAddress address) throws Exception {
        ServerSocket server = new ServerSocket(0, 5, address);
        Socket client = new Socket(address, server.getLocalPort());
        Socket peer = server.accept();

        show("peer", peer.getInetAddress().getHostAddress() + " "
                + (peer.getPort() == client.getLocalPort()));
        client.getOutputStream().write(new byte[] {1, 2, 3});
        show("read", peer.getInputStream().read() + ", left " + peer.getInputStream().available());
        client.setSoTimeout(20);
        show("timeout", outcome(() -> client.getInputStream().read()));
        client.setSoTimeout(0);
        client.shutdownOutput();
        show("to the end", Arrays.toString(peer.getInputStream().readAllBytes()));
        peer.setSoLinger(true, 0);
        peer.close();
        show("reset", outcome(() -> client.getInputStream().read()));
        client.close();
        show("in use", outcome(() -> new ServerSocket(server.getLocalPort(), 5, address)));
        endBy("closed in accept", server, server::accept);
        show("refused", outcome(() -> new Socket(address, server.getLocalPort())));
    }

    static void options() throws IOException {
        try (SocketChannel tcp = SocketChannel.open();
                DatagramChannel udp = DatagramChannel.open()) {
            tcp.setOption(SO_RCVBUF, 20_000).setOption(SO_SNDBUF, 30_000).setOption(SO_LINGER, 7);
            tcp.setOption(TCP_NODELAY, true).setOption(SO_KEEPALIVE, true).setOption(IP_TOS, 16);
            tcp.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 33);
            udp.setOption(SO_BROADCAST, true).setOption(IP_MULTICAST_TTL, 9);
            udp.setOption(IP_MULTICAST_LOOP, false).setOption(SO_REUSEPORT, true);
            for (SocketOption<?> option : List.of(SO_RCVBUF, SO_SNDBUF, SO_LINGER, TCP_NODELAY,
                    SO_KEEPALIVE, SO_REUSEADDR, IP_TOS, ExtendedSocketOptions.TCP_KEEPIDLE)) {
                show(option.name(), tcp.getOption(option));
            }
            for (SocketOption<?> option : List.of(SO_BROADCAST, IP_MULTICAST_TTL,
                    IP_MULTICAST_LOOP, SO_REUSEPORT)) {
                show(option.name(), udp.getOption(option));
            }
        }
    }

    static void channels() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT)) {
            SocketChannel client = SocketChannel.open(server.getLocalAddress());
            SocketChannel peer = server.accept();
            ByteBuffer[] out = new ByteBuffer[20];
            ByteBuffer in = ByteBuffer.allocateDirect(20 * 300_000);

            Arrays.setAll(out, i -> ByteBuffer.allocateDirect(300_000).putInt(299_996, i));
            FutureTask<Long> writing = new FutureTask<>(() -> client.write(out));
            new Thread(writing).start();
            while (in.hasRemaining()) {
                peer.read(new ByteBuffer[] {ByteBuffer.allocate(0), in});
            }
            show("one blocking write", writing.get() + " " + in.getInt(17 * 300_000 - 4));
            endBy("interrupted in read", null, () -> read(peer));
            show("its peer", read(client));
            client.close();

            SocketChannel writer = SocketChannel.open(server.getLocalAddress());
            endBy("closed in write", writer, () -> {
                try {
                    for (;;) {
                        writer.write(in.clear());
                    }
                } catch (ClosedChannelException duringOrAfterAWrite) {
                    return;
                }
            });
            server.accept().close();
            endBy("interrupted in accept", null, server::accept);
        }
    }

    static void selectors() throws Exception {
        try (Selector selector = Selector.open();
                ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
                SocketChannel client = SocketChannel.open()) {
            Pipe pipe = Pipe.open();

            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, "server");
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ, "pipe");
            show("idle", selector.selectNow() + " " + selector.select(10) + " " + server.accept());
            client.connect(server.getLocalAddress());
            selector.select(key -> show("ready", key.attachment()));
            selector.select(key -> show("still ready", key.attachment()));
            server.accept().close();
            pipe.sink().write(bytes("through"));
            selector.select(key -> show("ready", key.attachment()));
            show("pipe", read(pipe.source()));
            endBy("woken", selector::wakeup, selector::select);
            endBy("interrupted in select", null, selector::select);
            pipe.sink().close();
            selector.select(key -> show("ready", key.attachment()));
            show("pipe", read(pipe.source()));
            pipe.source().close();
        }
    }

    static void datagrams() throws Exception {
        DatagramSocket server = new DatagramSocket(ANY_PORT);
        DatagramChannel client = DatagramChannel.open();
        DatagramPacket packet = new DatagramPacket(new byte[4], 4);

        client.send(bytes("longer"), server.getLocalSocketAddress());
        server.receive(packet);
        server.send(packet);
        client.connect(server.getLocalSocketAddress());
        client.write(new ByteBuffer[] {bytes("a"), bytes("b")});
        server.receive(packet);
        server.send(packet);
        show("datagram", read(client));
        show("too long", outcome(() -> client.write(ByteBuffer.allocate(70_000))));
        endBy("closed in receive", server, () -> server.receive(packet));
        client.write(bytes("lost"));
        show("unreachable", outcome(() -> read(client)));

        int port = client.socket().getLocalPort();
        client.disconnect();
        client.send(bytes("self"), new InetSocketAddress(LOOPBACK, port));
        show("same port", ((InetSocketAddress) client.receive(ByteBuffer.allocate(9))).getPort()
                == port);
        client.close();
    }

    static void multicast() throws Exception {
        NetworkInterface lo = NetworkInterface.getByInetAddress(LOOPBACK);
        InetAddress group = InetAddress.getByName("239.1.2.3");

        show("interface", lo.getName() + " " + lo.isUp() + " " + lo.isLoopback() + " " + lo.getMTU()
                + " " + lo.getHardwareAddress() + " "
                + new TreeSet<>(lo.getInterfaceAddresses().stream().map(a -> "" + a).toList()));
        try (DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
            ByteBuffer buffer = ByteBuffer.allocate(9);

            channel.bind(null).setOption(IP_MULTICAST_IF, lo).join(group, lo);
            channel.send(bytes("all"),
                    new InetSocketAddress(group, channel.socket().getLocalPort()));
            channel.receive(buffer);
            show("group", buffer.position() + " " + channel.getOption(IP_MULTICAST_IF).getName());
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open()) {
            Future<AsynchronousSocketChannel> peer = server.accept();

            client.connect(server.getLocalAddress()).get();
            Future<Integer> count = peer.get().read(ByteBuffer.allocate(9));
            client.write(bytes("later"));
            show("asynchronous", count.get());
        }
    }

    static void unix(Path path) throws Exception {
        var address = UnixDomainSocketAddress.of(path);

        show("missing", outcome(() -> SocketChannel.open(address)));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                var client = SocketChannel.open(address);
                var peer = server.accept()) {
            client.write(bytes("local"));
            show("unix", read(peer) + " " + server.getLocalAddress().equals(address) + " "
                    + peer.getLocalAddress().equals(address) + " "
                    + peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user()
                            .equals(Files.getOwner(path)));
        }
        show("in use",
                outcome(() -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)));
        show("refused", outcome(() -> SocketChannel.open(address)));
        Files.delete(path);
    }

    public static void main(String[] args) throws Exception {
        streams(LOOPBACK);
        streams(InetAddress.getByName("::1"));
        options();
        channels();
        selectors();
        datagrams();
        multicast();
        asynchronous();
        unix(Path.of(args[0], "socket"));
    }
}
