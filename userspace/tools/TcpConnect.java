// SPDX-License-Identifier: GPL-2.0
import kjvm.trace.Columns;
import kjvm.trace.Probe;

/**
 * Prints each TCP connection that this machine tries to make.
 *
 * <p>Usage: kjvm tool tcpconnect
 */
public class TcpConnect {
    private static final int IPV6 = 10;

    public static void main(String[] args) {
        Columns table = new Columns(7, 16, 15, 15);

        // The protocol 6 is TCP, and the state 2 is SYN_SENT.
        Probe.tracepoint("sock:inet_sock_set_state").where("protocol == 6 && newstate == 2")
                .attach(event -> {
                    boolean isIpv6 = event.arg("family") == IPV6;

                    System.out.println(table.line(event.pid(), event.comm(),
                            event.address(isIpv6 ? "saddr_v6" : "saddr"),
                            event.address(isIpv6 ? "daddr_v6" : "daddr"), event.arg("dport")));
                });
        System.out.println(table.line("PID", "COMM", "SADDR", "DADDR", "DPORT"));
    }
}
