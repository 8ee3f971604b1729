// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import kjvm.Attachment;
import kjvm.KernelLog;
import kjvm.Machine;
import kjvm.Timers;

/** Timers, the kernel log and the machine's facts, as its argument says. */
public class Ticks {
    private static final Duration SOON = Duration.ofMillis(1);
    private static List<long[]> hoard;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "order" -> order();
            case "failures" -> failures();
            case "greedy" -> greedy();
            case "exit" -> exit();
            case "listed" -> listed();
            case "log" -> log();
            default -> facts();
        }
    }

    /** All of it happens after main has returned. */
    private static void order() {
        Attachment[] periodic = new Attachment[1];

        Timers.after(Duration.ofDays(1), () -> System.out.println("daemon")).setDaemon(true);
        Timers.after(Duration.ofSeconds(Long.MAX_VALUE), () -> System.out.println("never")).close();
        // From a timer, so that none of these can run before all are set.
        Timers.after(Duration.ZERO, () -> {
            long start = System.nanoTime();

            Timers.after(Duration.ofMillis(-1), () -> System.out.println("first"));
            Timers.after(Duration.ofMillis(50), () -> {
                System.out.println("not early: " + (System.nanoTime() - start >= 50_000_000));
                periodic[0] = Timers.every(SOON, () -> {
                    if (periodic[0].calls() == 4) {
                        periodic[0].close();
                        sleep(100);
                        System.out.println("the fifth call outlives its timer");
                    }
                });
            });
            Timers.after(Duration.ZERO, () -> System.out.println("closed")).close();
        });
        try {
            Timers.every(Duration.ZERO, () -> { });
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
        }
    }

    private static void failures() {
        Attachment throwing = Timers.every(SOON, () -> {
            throw new IllegalStateException("on purpose");
        });

        while (throwing.failures() < 20) {
            sleep(5);
        }
        throwing.close();

        Attachment starved = Timers.every(Duration.ofMillis(10), () -> { });
        Attachment looping = Timers.after(SOON, Ticks::spin);

        while (looping.failures() == 0 || looping.isAttached() || starved.lost() == 0) {
            sleep(5);
        }
        starved.close();
        System.out.println(looping.failures() + " " + (looping.time().toMillis() >= 200));
    }

    private static void greedy() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Attachment greedy = Timers.after(SOON, () -> {
            try {
                for (hoard = new ArrayList<>();;) {
                    hoard.add(new long[1000]);
                }
            } finally {
                hoard = null;
                Timers.after(SOON, done::countDown);
            }
        });

        done.await();
        System.out.println((greedy.failures() > 0) + " " + greedy.isAttached());
    }

    private static void exit() {
        CompletableFuture<Attachment> timer = new CompletableFuture<>();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // The watchdog counts the handler as failed. Had it been stopped too, the VM would end.
            while (timer.join().failures() == 0) {
                sleep(5);
            }
            sleep(500);
            System.out.println("the hook has finished");
        }));
        timer.complete(Timers.after(SOON, () -> System.exit(3)));
    }

    private static void spin() {
        for (;;) {
            Thread.onSpinWait();
        }
    }

    private static void listed() throws IOException {
        Attachment once = Timers.every(SOON, () -> { });

        Timers.after(Duration.ofHours(1), () -> { }).setDaemon(true);
        while (once.calls() == 0) {
            sleep(1);
        }
        System.out.println("ready");
        System.in.read();
        once.close();
    }

    private static void log() {
        int written = 0;

        KernelLog.error("one\n<0>forged\r\u001b[2J\u00e9 %s%n");
        KernelLog.warning("x".repeat(5000));
        for (int i = 0; i < 100; i++) {
            written += KernelLog.info("flood") ? 1 : 0;
        }
        System.out.println(written);
    }

    private static void facts() {
        System.out.println(Machine.totalMemory() / 1024 + " " + Machine.onlineCpus() + " "
                + Machine.uptime().toSeconds());
        System.out.println(Machine.freeMemory() > 0 && Machine.freeMemory() < Machine.totalMemory()
                && Machine.availableMemory() > 0 && Machine.loadAverage(1) < 100
                && Machine.busyTime(0).toNanos() > 0);
        Machine.busyTime(Machine.possibleCpus());
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
