// SPDX-License-Identifier: GPL-2.0
package demo;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.invoke.MethodHandles;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import kjvm.Timers;
import kjvm.net.*;

/** A program of known behaviour. It carries out each line of its input, and then repeats it. */
public class Watched {
    static final int MIB = 1 << 20;
    static byte[] kept;
    static Object sink;
    static int sum;

    static class Passing { }

    /** Allocates 32 MiB, of which 3 stay, and ends with two full collections. */
    static void churn() {
        kept = new byte[3 * MIB];
        for (int i = 0; i < 29 * 1024; i++)
            sink = new byte[1008];
        System.gc();
        System.gc();
    }

    static void work(int rounds) {
        for (int i = 0; i < rounds; i++)
            sum = sum * 31 + i;
    }

    static void threeQuarters() { work(30_000); }

    static void oneQuarter() { work(10_000); }

    static void spin() {
        for (;;) {
            threeQuarters();
            oneQuarter();
        }
    }

    static void doze() {
        for (;;)
            LockSupport.park();
    }

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void unload() throws Exception {
        byte[] bytes = Watched.class.getResourceAsStream("Watched$Passing.class").readAllBytes();
        MethodHandles.lookup().defineHiddenClass(bytes, false);
        System.gc();
    }

    static void tick() throws InterruptedException {
        CountDownLatch ticks = new CountDownLatch(5);
        Timers.every(Duration.ofMillis(20), ticks::countDown).setDaemon(true);
        ticks.await();
    }

    static Verdict judge(Packet packet) {
        work(3000);
        return packet.protocol() == Packet.UDP ? Verdict.DROP : Verdict.ACCEPT;
    }

    static void tellCollectors() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans())
            System.out.println(bean.getName() + "=" + bean.getCollectionCount());
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String order; (order = input.readLine()) != null && !order.equals("exit"); ) {
            switch (order) {
                case "churn" -> churn();
                case "spin" -> start("spinner", Watched::spin);
                case "doze" -> start("do;zer\033[2J\n", Watched::doze);
                case "markup" -> start("</text><script>&'\u00e9\uffff\0", Watched::doze);
                case "unload" -> unload();
                case "tick" -> tick();
                case "filter" -> Netfilter.attach(Hook.LOCAL_IN, Watched::judge).setDaemon(true);
                case "collectors" -> tellCollectors();
                default -> throw new IllegalArgumentException(order);
            }
            System.out.println(order);
        }
    }
}
