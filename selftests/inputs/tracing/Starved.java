// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import kjvm.Attachment;
import kjvm.trace.Probe;

/** Counts the writes of "subject". One byte of input fills the heap, and the next frees it. */
public class Starved {
    private static Object[] hoard;

    public static void main(String[] args) throws IOException {
        // A handler's interrupt must not cut the thread's pauses short.
        Attachment probe = Probe.syscall("write").comm("subject").withKernelStack()
                .attach(event -> Thread.currentThread().interrupt());
        byte[] ready = "ready\n".getBytes();
        byte[] full = "full\n".getBytes();

        System.out.write(ready);
        System.in.read();
        Probe.flush();
        for (int size = 1 << 16; size > 0;) {
            try {
                Object[] more = new Object[size];

                more[0] = hoard;
                hoard = more;
            } catch (OutOfMemoryError e) {
                size /= 4;
            }
        }
        System.out.write(full);
        System.in.read();
        Probe.flush();
        hoard = null;
        System.in.read();
        probe.close();
        System.out.println(probe.calls() + " calls, " + probe.lost() + " lost");
    }
}
