// SPDX-License-Identifier: GPL-2.0
import kjvm.trace.Columns;
import kjvm.trace.Probe;

/**
 * Prints who opens which files, and with what result. A pattern such as '/etc/*' selects paths.
 *
 * <p>Usage: kjvm tool opensnoop [PATTERN]
 */
public class OpenSnoop {
    public static void main(String[] args) {
        Columns table = new Columns(7, 16, -6);

        // At the exit, one event has both the path and the result. Not every processor has open().
        for (String call : new String[] {"open", "openat", "openat2"}) {
            if (Probe.list("syscall:".concat(call)).isEmpty()) {
                continue;
            }
            Probe opens = Probe.syscallExit(call);

            (args.length > 0 ? opens.where("filename ~ '" + args[0] + "'") : opens).attach(event ->
                    System.out.println(table.line(event.pid(), event.comm(), event.result(),
                            event.string("filename") + (event.isCut("filename") ? "..." : ""))));
        }
        System.out.println(table.line("PID", "COMM", "RESULT", "PATH"));
    }
}
