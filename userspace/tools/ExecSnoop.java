// SPDX-License-Identifier: GPL-2.0
import kjvm.trace.Columns;
import kjvm.trace.Probe;

/**
 * Prints each program that is started, with its arguments. With -x, failed attempts show too.
 *
 * <p>Usage: kjvm tool execsnoop [-x]
 */
public class ExecSnoop {
    public static void main(String[] args) {
        Columns table = new Columns(16, 7, 7, -4);
        Probe execs = Probe.syscallExit("execve", "execveat");

        (args.length > 0 ? execs : execs.where("retval == 0")).attach(event ->
                System.out.println(table.line(event.comm(), event.pid(), event.ppid(),
                        event.result(),
                        String.join(" ", event.argv()).concat(event.isCut("argv") ? "..." : ""))));
        System.out.println(table.line("COMM", "PID", "PPID", "RET", "ARGS"));
    }
}
