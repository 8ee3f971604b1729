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
        String quote = args.length > 0 && args[0].contains("'") ? "\"" : "'";

        // At the exit, one event has both the path and the result. Not every processor has open().
        for (String call : new String[] {"open", "openat", "openat2"}) {
            if (Probe.list("syscall:".concat(call)).isEmpty()) {
                continue;
            }
            Probe opens = Probe.syscallExit(call);

            if (args.length > 0) {
                opens = opens.where("filename ~ " + quote + args[0] + quote);
            }
            opens.attach(event ->
                    System.out.println(table.line(event.pid(), event.comm(), event.result(),
                            event.string("filename") + (event.isCut("filename") ? "..." : ""))));
        }
        System.out.println(table.line("PID", "COMM", "RESULT", "PATH"));
    }
}
