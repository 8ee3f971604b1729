// SPDX-License-Identifier: GPL-2.0
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import kjvm.net.Address;
import kjvm.trace.Columns;
import kjvm.trace.Event;
import kjvm.trace.TestEvent;

/** Prints what a handler would read from made-up events. It runs on a stock JVM. */
public class MadeUpEvents {
    public static void main(String[] args) {
        TestEvent plain = TestEvent.of("openat").with("dfd", -100).with("filename", "/a\n");
        Event open = plain.withComm("a name that is too long").withProcess(7, 8, 9).withUser(3, 4)
                .withCpu(1).withNanoTime(55).withResult(-2);
        Event connect = TestEvent.of("tcp_connect").with("daddr", Address.of("192.0.2.1"))
                .with("to", Address.of("::1"), 443).with("args", new long[] {1, -2})
                .withEnum("sock->state", 1, "SS_UNCONNECTED").withCut("path", "/long")
                .withUnreadable("sk->sk_mark").withArgv("curl", "-s").withDurationNanos(12)
                .withKernelStack("tcp_connect", "connect").withUserStack("main");

        System.out.println(plain + "\n" + open + "\n" + connect);
        System.out.println(new Columns().line(open.pid(), open.tid(), open.ppid(), open.uid(),
                open.gid(), open.cpu(), open.nanoTime(), open.argNames(), open.arg(0),
                open.arg("arg0"), open.string(1), open.isCut(1), open.isCut("argv"), open.argv()));
        System.out.println(new Columns().line(connect.argNames(), connect.address("daddr"),
                Arrays.toString(connect.bytes("daddr")), connect.address("to"), connect.port("to"),
                Arrays.toString(connect.array("args")), connect.arg("sock->state"),
                connect.string("sock->state"), connect.isCut("path")));
        System.out.println(new Columns().line(connect.has("sk->sk_mark"),
                connect.arg("sk->sk_mark"), connect.string("sk->sk_mark"),
                connect.address("sk->sk_mark"), connect.port("sk->sk_mark"), connect.argv(),
                connect.durationNanos(), connect.kernelStack(), connect.userStack()));
        for (Function<Event, Object> mistake : List.<Function<Event, Object>>of(Event::result,
                Event::durationNanos, event -> event.arg("flags"), event -> event.arg(2),
                event -> event.address("dfd"))) {
            try {
                System.out.println(mistake.apply(plain));
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
