// SPDX-License-Identifier: GPL-2.0

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Verdict;
import kjvm.trace.Probe;

/** A filter and a tracer, whose handlers leave it to virtual threads to write files in a folder. */
public class Spawner {
    static final ExecutorService EXECUTOR = Executors.newVirtualThreadPerTaskExecutor();

    static void write(Path file) {
        EXECUTOR.submit(() -> {
            Thread.sleep(1);
            return Files.writeString(file, "virtual: " + Thread.currentThread().isVirtual());
        });
    }

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);

        Netfilter.attach(Hook.LOCAL_IN, packet -> {
            if (packet.protocol() != 17 || packet.destinationPort() < 9000
                    || packet.destinationPort() >= 9100) {
                return Verdict.ACCEPT;
            }
            write(folder.resolve("port" + packet.destinationPort()));
            return Verdict.DROP;
        });
        Probe.syscallExit("openat").attach(event -> {
            if ("/dev/zero".equals(event.string("filename"))) {
                write(folder.resolve("opened"));
            }
        });
        System.out.println("ready");
    }
}
