// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import kjvm.Attachment;
import kjvm.Script;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Packet;
import kjvm.net.Verdict;
import kjvm.security.Decision;
import kjvm.security.Place;
import kjvm.security.Policy;
import kjvm.trace.Probe;
import kjvm.util.Counter;

/**
 * Plays the roles that follow its first argument, which is the protected folder, and counts what it
 * serves of the attempts of load.c. It takes the orders "crash", "hoard" and "report NUMBER".
 */
public class Chaos {
    private static final long RUN = System.nanoTime();

    /** These two survive a replacement, but not a crash. */
    private static final AtomicLong LIFE = Script.keep("life", () -> new AtomicLong(RUN));
    private static final Counter SERVED = Script.keep("served", Counter::new);

    private static Attachment attachment;

    public static void main(String[] args) throws IOException {
        for (String role : List.of(args).subList(1, args.length)) {
            switch (role) {
                case "filter" -> attachment = Netfilter.attach(Hook.LOCAL_IN, Chaos::filter);
                case "tracer" -> trace();
                case "policy" -> protect(Place.of(args[0]));
                default -> listen();
            }
        }
        Script.onInput(Chaos::obey);
        Script.ready();
    }

    private static Verdict filter(Packet packet) {
        if (packet.protocol() != Packet.UDP) {
            return Verdict.ACCEPT;
        }
        if (packet.destinationPort() != 80) {
            return Verdict.DROP;
        }
        SERVED.increment();
        return Verdict.ACCEPT;
    }

    /** The filter sees no packet. It is there because only a script with one is restarted. */
    private static void trace() {
        Netfilter.attach(Hook.FORWARD, packet -> Verdict.ACCEPT);
        attachment = Probe.syscall("getsid").comm("load").attach(event -> SERVED.increment());
    }

    private static void protect(Place folder) {
        attachment = Policy.opens().within(folder).timeLimit(Duration.ofSeconds(60))
                .attach(request -> {
                    if (!request.path().endsWith("/open")) {
                        return Decision.DENY;
                    }
                    SERVED.increment();
                    return Decision.ALLOW;
                });
    }

    private static void listen() throws IOException {
        ServerSocket listener = new ServerSocket(7000, 50, InetAddress.getLoopbackAddress());

        new Thread(() -> {
            while (!listener.isClosed()) {
                try (Socket client = listener.accept()) {
                    byte[] request = client.getInputStream().readNBytes(8);

                    SERVED.increment();
                    client.getOutputStream().write(request);
                } catch (IOException | OutOfMemoryError e) {
                    // The client counts this as not served.
                }
            }
        }).start();
    }

    private static void obey(String order) {
        if (order.equals("crash")) {
            System.exit(3);
        } else if (order.equals("hoard")) {
            hoard();
        } else {
            System.out.println(new StringBuilder(order).append(' ').append(LIFE).append(' ')
                    .append(RUN).append(' ').append(SERVED).append(' ')
                    .append(attachment == null ? -1 : attachment.lost() + attachment.failures()));
        }
    }

    /** Takes all the memory that there is for a moment, so that the handlers' allocations fail. */
    private static void hoard() {
        List<byte[]> hoard = new ArrayList<>();

        try {
            for (;;) {
                hoard.add(new byte[16_000]);
            }
        } catch (OutOfMemoryError full) {
            LockSupport.parkNanos(200_000_000);
            hoard.clear();
        }
    }
}
