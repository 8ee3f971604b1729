// SPDX-License-Identifier: GPL-2.0
import java.util.HashMap;
import java.util.Map;
import kjvm.trace.Columns;
import kjvm.trace.Event;
import kjvm.trace.Probe;

/**
 * Prints each TCP connection when it ends: its owner, its ends, its traffic and its duration. The
 * bytes are counted in sequence numbers, so SYN and FIN can add one each.
 *
 * <p>Usage: kjvm tool tcplife
 */
public class TcpLife {
    private static final String SENT = "((struct tcp_sock *)skaddr)->bytes_acked";
    private static final String RECEIVED = "((struct tcp_sock *)skaddr)->bytes_received";
    private static final int IPV6 = 10;

    // The states of a connection.
    private static final int SYN_SENT = 2;
    private static final int SYN_RECV = 3;
    private static final int FIN_WAIT1 = 4;
    private static final int CLOSE = 7;
    private static final int LAST_ACK = 9;

    private static final Columns TABLE = new Columns(7, 16, 15, 5, 15, 5, -9, -9, -8);

    // By socket: when it began, and an event that happened in the process that owns it.
    private static final Map<Long, Long> BIRTHS = new HashMap<>();
    private static final Map<Long, Event> OWNERS = new HashMap<>();

    public static void main(String[] args) {
        Probe.tracepoint("sock:inet_sock_set_state").where("protocol == 6").with(SENT, RECEIVED)
                .attach(TcpLife::onChange);
        System.out.println(TABLE.line("PID", "COMM", "LADDR", "LPORT", "RADDR", "RPORT", "SENT",
                "RECEIVED", "MS"));
    }

    private static void onChange(Event event) {
        long socket = event.arg("skaddr");
        long state = event.arg("newstate");

        if (state == SYN_SENT || state == SYN_RECV) {
            BIRTHS.put(socket, event.nanoTime());
        }
        // connect() and close() cause these states. Arriving packets cause the others.
        if (state == SYN_SENT || state == FIN_WAIT1 || state == LAST_ACK) {
            OWNERS.put(socket, event);
        }
        if (state == CLOSE) {
            print(event, BIRTHS.remove(socket), OWNERS.remove(socket));
        }
    }

    private static void print(Event end, Long birth, Event owner) {
        boolean isIpv6 = end.arg("family") == IPV6;

        if (birth != null) {
            System.out.println(TABLE.line(owner == null ? "-" : owner.pid(),
                    owner == null ? "-" : owner.comm(),
                    end.address(isIpv6 ? "saddr_v6" : "saddr"), end.arg("sport"),
                    end.address(isIpv6 ? "daddr_v6" : "daddr"), end.arg("dport"),
                    end.arg(SENT), end.arg(RECEIVED), (end.nanoTime() - birth) / 1_000_000));
        }
    }
}
