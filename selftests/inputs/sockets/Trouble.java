// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.Callable;
import kjvm.net.*;

/** Puts sockets into the awkward situation that the first argument names. */
public class Trouble {
    static InetSocketAddress local(int port) {
        return new InetSocketAddress("127.0.0.1", port);
    }

    static Thread start(Callable<?> task) {
        Thread thread = new Thread(() -> {
            try {
                task.call();
            } catch (Exception e) {
                e.printStackTrace();
            }
        });

        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Closes sockets that each have a datagram which nobody has read. */
    static void abandon(int count) throws IOException {
        DatagramChannel sender = DatagramChannel.open();
        ByteBuffer bytes = ByteBuffer.allocateDirect(10000);

        for (int i = 0; i < count; i++) {
            try (DatagramChannel receiver = DatagramChannel.open().bind(local(0))) {
                sender.send(bytes.clear(), receiver.getLocalAddress());
            }
        }
    }

    /** Leaves a thread in each kind of wait. */
    static void block() throws Exception {
        ServerSocket server = new ServerSocket(7000);
        SocketChannel channel = SocketChannel.open(local(7000));
        Socket accepted = server.accept();
        List<Callable<?>> waits = List.of(server::accept, () -> Selector.open().select(),
                () -> channel.read(ByteBuffer.allocate(1)),
                () -> channel.write(ByteBuffer.allocateDirect(12 << 20)),
                () -> DatagramChannel.open().bind(local(7000)).receive(ByteBuffer.allocate(1)));

        for (Callable<?> wait : waits) {
            Thread thread = start(wait);

            while (Arrays.stream(thread.getStackTrace()).noneMatch(frame -> frame.isNativeMethod()
                    && frame.getMethodName().matches("accept|poll|wait|(read|write|receive)0"))) {
                Thread.sleep(5);
            }
        }
        System.gc();
        System.out.println("blocked");
        Thread.sleep(Long.MAX_VALUE);
        accepted.close();
    }

    /** Answers each datagram with the greeting. */
    static void answer(String greeting) throws IOException {
        DatagramChannel server = DatagramChannel.open().bind(local(7000));

        for (;;) {
            server.send(ByteBuffer.wrap((greeting + "\n").getBytes()),
                    server.receive(ByteBuffer.allocate(1)));
        }
    }

    /** Uses an interface, waits until it has gone, and uses it again. */
    static void outlive(String name) throws Exception {
        NetworkInterface device = NetworkInterface.getByName(name);
        InetAddress own = InetAddress.getByName("10.0.3.1");
        ServerSocket server = new ServerSocket(7000, 1, own);
        Socket client = new Socket(own, 7000);
        DatagramChannel member = DatagramChannel.open(StandardProtocolFamily.INET);

        member.bind(new InetSocketAddress(own, 7000));
        member.join(InetAddress.getByName("239.1.1.1"), device);
        System.out.println("joined");
        while (NetworkInterface.getByName(name) != null) {
            Thread.sleep(50);
        }
        try {
            member.send(ByteBuffer.allocate(1), new InetSocketAddress("10.0.3.2", 7000));
        } catch (SocketException e) {
            System.out.println(e.getMessage());
        }
        member.close();
        client.close();
        server.close();
    }

    /** A packet handler that sends from a socket, often enough to be compiled. */
    static void relay(int count) throws Exception {
        DatagramChannel peer = DatagramChannel.open().bind(local(7001));
        DatagramChannel relay = DatagramChannel.open().connect(local(7001));

        relay.configureBlocking(false);
        try (var filter = Netfilter.at(Hook.LOCAL_IN).timeLimit(Duration.ofMinutes(5))
                .attach(packet -> {
                    if (packet.destinationPort() != 7000) {
                        return Verdict.ACCEPT;
                    }
                    relay.write(ByteBuffer.wrap(packet.payload()));
                    return Verdict.DROP;
                })) {
            kjvm.Script.ready();
            for (int i = 0; i < count; i++) {
                ByteBuffer echo = ByteBuffer.allocate(4);

                peer.send(ByteBuffer.allocate(4).putInt(0, i), local(7000));
                peer.receive(echo);
                if (echo.getInt(0) != i) {
                    throw new AssertionError(echo.getInt(0) + " in place of " + i);
                }
            }
        }
    }

    /** A name server whose records, an alias and an address, are damaged at random. */
    static Void serveDamagedNames(DatagramChannel server) throws IOException {
        byte[] records = HexFormat.of().parseHex("c00c000500010000003c0002c00c"
                + "c00c000100010000003c00040a000001");
        Random random = new Random(1);

        for (;;) {
            ByteBuffer message = ByteBuffer.allocate(512);
            SocketAddress client = server.receive(message);
            int start = message.position();

            message.put(records).put(2, (byte) 0x81).put(7, (byte) random.nextInt(4)).flip();
            for (int left = random.nextInt(4); left > 0; left--) {
                message.put(start + random.nextInt(records.length), (byte) (random.nextBoolean()
                        ? random.nextInt() : start + random.nextInt(records.length)));
            }
            if (random.nextInt(4) == 0) {
                message.limit(start + random.nextInt(records.length));
            }
            server.send(message, client);
        }
    }

    static void lookUp(int count) throws IOException {
        DatagramChannel server = DatagramChannel.open().bind(local(53));
        Set<String> outcomes = new TreeSet<>();

        start(() -> serveDamagedNames(server));
        for (int i = 0; i < count; i++) {
            try {
                InetAddress.getByName("host" + i + ".test.");
                outcomes.add("found");
            } catch (UnknownHostException e) {
                outcomes.add(e.getMessage().replaceAll(".*: ", ""));
            }
        }
        outcomes.forEach(System.out::println);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "abandon" -> abandon(Integer.parseInt(args[1]));
            case "block" -> block();
            case "answer" -> answer(args[1]);
            case "outlive" -> outlive(args[1]);
            case "relay" -> relay(Integer.parseInt(args[1]));
            case "names" -> lookUp(Integer.parseInt(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        }
        System.out.println("done");
    }
}
