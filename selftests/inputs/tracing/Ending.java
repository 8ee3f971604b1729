// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import kjvm.Attachment;
import kjvm.OneAtATime;
import kjvm.Script;
import kjvm.trace.Probe;

/**
 * Lets the writes of "subject" pile up until a line of input arrives, and then ends as its argument
 * says. Its shutdown hook prints how many the handler has seen.
 */
public class Ending {
    private static final CountDownLatch GO = new CountDownLatch(1);
    private static int seen;

    public static void main(String[] args) throws IOException {
        String how = args[0];

        if (how.equals("close-in-turn")) {
            OneAtATime.enable();
        }
        Attachment probe = Probe.syscall("write").comm("subject").attach(event -> handle(how));

        Runtime.getRuntime().addShutdownHook(
                new Thread(() -> System.out.println(seen + " seen, " + probe.lost() + " lost")));
        Script.ready();
        if (how.equals("close-in-turn")) {
            GO.countDown();
            OneAtATime.run(() -> {
                awaitLine();
                probe.close();
            });
            return;
        }
        awaitLine();
        GO.countDown();
        switch (how) {
            case "exit" -> System.exit(0);
            case "halt" -> Runtime.getRuntime().halt(0);
            case "return" -> probe.setDaemon(true);
            case "close" -> probe.close();
            default -> System.out.println("going");
        }
    }

    private static void awaitLine() {
        System.out.println("ready");
        try {
            System.in.read();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void handle(String how) {
        try {
            GO.await();
            if (seen == 0 || how.equals("crawl")) {
                Thread.sleep(how.equals("halt") ? Long.MAX_VALUE : 500);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        if (++seen == 10 && how.equals("exit-in-handler")) {
            System.exit(0);
        }
    }
}
