// SPDX-License-Identifier: GPL-2.0
import java.util.HashMap;
import java.util.Map;
import kjvm.OneAtATime;
import kjvm.Script;
import kjvm.trace.Probe;

/**
 * Counts system calls, of all programs or of one, and tells which are the busiest.
 *
 * <pre>kjvm start --allow trace --name syscalls SyscallCount.java [PROGRAM]
 * kjvm call syscalls top</pre>
 */
public class SyscallCount {
    public static void main(String[] args) {
        Map<String, Long> counts = new HashMap<>();
        Probe calls = args.length > 0 ? Probe.syscall().comm(args[0]) : Probe.syscall();

        // The probe and the command have a thread each, and share the map.
        OneAtATime.enable();
        calls.attach(event -> counts.merge(event.name(), 1L, Long::sum));
        Script.onCommand("top", words -> {
            StringBuilder table = new StringBuilder();

            counts.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(10)
                    .forEach(row -> table.append(row.getValue() + "\t" + row.getKey() + "\n"));
            return table.toString();
        });
    }
}
