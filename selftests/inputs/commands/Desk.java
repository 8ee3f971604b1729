// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import kjvm.Attachment;
import kjvm.Script;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Verdict;

/** A script with a command for each thing that the tests want to see. */
public class Desk {
    static final List<byte[]> HOARD = new ArrayList<>();

    public static void main(String[] args) {
        List<String> settings = List.of(args);
        AtomicLong count = Script.keep("count", AtomicLong::new);
        Semaphore gate = new Semaphore(0);
        List<Attachment> commands = new ArrayList<>();

        if (settings.contains("filter")) {
            Netfilter.attach(Hook.LOCAL_IN, packet -> Verdict.ACCEPT);
        }
        commands.add(Script.onCommand("echo", words -> String.join("|", words)));
        commands.add(Script.onCommand("count", words -> "" + count.incrementAndGet()));
        commands.add(Script.onCommand("lines", (words, input) ->
                words + " " + input.lines().count() + " " + input.length()));
        commands.add(Script.onCommand("big", words -> "x".repeat(Integer.parseInt(words.get(0)))));
        commands.add(Script.onCommand("fail", words -> {
            throw new IOException("on purpose", new IllegalStateException("the cause"));
        }));
        commands.add(Script.onCommand("wait", words -> {
            gate.acquire();
            if (!words.isEmpty()) {
                throw new IllegalStateException(words.get(0));
            }
            return "passed as number " + count.incrementAndGet();
        }));
        commands.add(Script.onCommand("waiting", words -> "" + gate.getQueueLength()));
        commands.add(Script.onCommand("spin", words -> {
            for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end;) {
                Thread.onSpinWait();
            }
            return "spun";
        }));
        commands.add(Script.onCommand("hoard", words -> {
            try {
                for (;;) {
                    HOARD.add(new byte[1 << 16]);
                }
            } finally {
                HOARD.clear();
            }
        }));
        commands.add(Script.onCommand("crash", words -> {
            Runtime.getRuntime().halt(3);
            return null;
        }));
        commands.add(Script.onCommand("close", words -> {
            commands.forEach(Attachment::close);
            return null;
        }));
        if (settings.contains("gate")) {
            Script.onInput(line -> gate.release(Integer.parseInt(line)));
        }
        if (settings.contains("names")) {
            for (String name : List.of("echo", "", "-x", "two words", "x".repeat(64))) {
                try {
                    Script.onCommand(name, words -> null);
                } catch (IllegalArgumentException e) {
                    System.out.println(e.getMessage().replaceAll(": use.*|x{60}", ""));
                }
            }
            commands.forEach(Attachment::close);
        }
    }
}
