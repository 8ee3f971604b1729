// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import kjvm.Script;
import kjvm.net.Address;
import kjvm.security.Decision;
import kjvm.security.Place;
import kjvm.security.Policy;
import kjvm.security.Signal;
import kjvm.trace.Probe;

/** Attaches the policies that its first argument names. A line of input makes it crash. */
public class Rules {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    public static void main(String[] args) {
        switch (args[0]) {
            case "prefix" -> Policy.opens().timeLimit(PATIENT)
                    .attach(request -> denyIf(request.path().startsWith(args[1])));
            case "within" -> Policy.opens().within(Place.of(args[1])).timeLimit(PATIENT)
                    .attach(request ->
                            denyIf(request.writes() || request.path().endsWith("closed")));
            case "failing" -> failing(Place.of(args[1]), Decision.valueOf(args[2]));
            case "nothing" -> {
                Policy.onOpen(request -> Decision.DENY);
                Policy.onExec(request -> Decision.DENY);
            }
            case "sockets" -> sockets();
            case "kill" -> Probe.syscall("unlink", "unlinkat").comm("subject")
                    .attach(event -> Signal.KILL.send(event.pid()));
            default -> refusals();
        }
        if (!args[0].equals("refusals")) {
            Script.onInput(line -> System.exit(3));
        }
    }

    private static Decision denyIf(boolean denied) {
        return denied ? Decision.DENY : Decision.ALLOW;
    }

    /** The file's name says how the handler fails. */
    private static void failing(Place folder, Decision onFailure) {
        Policy.opens().within(folder).onFailure(onFailure).timeLimit(Duration.ofMillis(300))
                .attach(request -> {
                    switch (request.path().substring(request.path().lastIndexOf('/') + 1)) {
                        case "throw" -> throw new IllegalStateException("broken");
                        case "sleep" -> Thread.sleep(Long.MAX_VALUE);
                        default -> {
                            return null;
                        }
                    }
                    return denyIf(onFailure == Decision.ALLOW);
                });
    }

    private static void sockets() {
        Policy.connects().timeLimit(PATIENT).attach(request -> {
            System.out.println("connect " + request.comm() + " " + request.pid() + " "
                    + request.address() + " " + request.port() + " " + request.unixName());
            return denyIf(Address.of("127.0.0.9").equals(request.address()));
        });
        Policy.binds().timeLimit(PATIENT)
                .attach(request -> denyIf(request.port() == 23 && request.isStream()));
    }

    private static void refusals() {
        Runnable[] attempts = {
            () -> Policy.onBind(request -> Decision.ALLOW).close(),
            () -> Place.of("/absent"),
            () -> Place.of("relative"),
            () -> Signal.CONT.send(1),
            () -> Signal.CONT.send(2),
            () -> System.out.println("sent " + Signal.CONT.send(-1)),
        };

        for (Runnable attempt : attempts) {
            try {
                attempt.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
