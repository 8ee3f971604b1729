// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import kjvm.Attachment;
import kjvm.Script;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Packet;
import kjvm.net.Verdict;

/** A filter that keeps port 23 closed. It obeys its arguments and its input, as Service does. */
public class Wall {
    /** Ends the VM when it is read for the second time, which is in the middle of a swap. */
    static class Bomb implements Serializable {
        private static final long serialVersionUID = 1;
        static int fuse = Integer.MAX_VALUE;
        final AtomicLong changes = new AtomicLong();

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            if (--fuse == 0) {
                Runtime.getRuntime().halt(9);
            }
        }
    }

    static final Queue<Object> leaked = new ConcurrentLinkedQueue<>();
    static final List<Attachment> filters = new ArrayList<>();
    static volatile String leak = "";
    static AtomicLong calls = new AtomicLong();
    static Set<Object> things;

    public static void main(String[] args) {
        for (String order : args) {
            obey(order);
        }
        Script.onInput(Wall::obey);
    }

    static void obey(String order) {
        String[] words = order.split(" ", 2);

        switch (words[0]) {
            case "close" -> filters.forEach(Attachment::close);
            case "filter" -> filters.add(Netfilter.attach(Hook.LOCAL_IN, Wall::decide));
            case "watch" -> filters.add(Netfilter.at(Hook.LOCAL_IN).onFailure(Verdict.ACCEPT)
                    .attach(Wall::decide));
            case "slow" -> Netfilter.attach(Hook.LOCAL_IN, packet -> {
                Service.nap(200);
                return Verdict.ACCEPT;
            });
            case "leak" -> leak = words[1];
            case "tally" -> calls = Script.keep("calls", AtomicLong::new);
            case "calls" -> System.out.println("calls " + calls);
            case "things" -> things = Script.keep("things", ConcurrentHashMap::newKeySet);
            case "spoil" -> System.out.println("spoilt " + things.add(new Object()));
            case "spoilt" -> Script.keep("list", () -> new ArrayList<>(List.of(new Object())));
            case "fuse" -> Bomb.fuse = 2;
            case "bomb" -> calls = Script.keep("bomb", Bomb::new).changes;
            case "read" -> obey(readLine());
            default -> Service.obey(order);
        }
    }

    /** Lets a test decide what each run of the program does before it is ready. */
    static String readLine() {
        System.out.println("reading");
        return new Scanner(System.in).nextLine();
    }

    static Verdict decide(Packet packet) {
        if (leak.equals("heap")) {
            leaked.add(new byte[4000]);
        } else if (leak.equals("direct")) {
            leaked.add(ByteBuffer.allocateDirect(100_000));
        }
        calls.incrementAndGet();
        return packet.destinationPort() == 23 ? Verdict.DROP : Verdict.ACCEPT;
    }
}
