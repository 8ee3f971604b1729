// SPDX-License-Identifier: GPL-2.0
import java.util.ArrayList;
import java.util.List;

/** Holds as many MiB as its argument says, or as it can get, until its input ends. */
public class Holder {
    public static void main(String[] args) throws Exception {
        int chunks = Integer.parseInt(args[0]) * 16;
        List<byte[]> held = new ArrayList<>(chunks);
        String outcome = "holding";

        try {
            while (held.size() < chunks) {
                held.add(new byte[64 << 10]);
            }
        } catch (OutOfMemoryError e) {
            held.clear();
            outcome = "out of memory";
        }

        Thread keeper = new Thread(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                held.clear();
            }
        }, "keeper");
        keeper.start();
        System.out.println(outcome);
        System.in.read();
        keeper.interrupt();
    }
}
