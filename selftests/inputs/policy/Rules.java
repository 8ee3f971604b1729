// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import kjvm.Script;
import kjvm.net.Address;
import kjvm.security.Decision;
import kjvm.security.FileRequest;
import kjvm.security.Judge;
import kjvm.security.Place;
import kjvm.security.Policy;
import kjvm.security.Signal;
import kjvm.trace.Probe;

/** Attaches the policies that its first argument names. A line of input makes it crash. */
public class Rules {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    public static void main(String[] args) throws IOException {
        switch (args[0]) {
            case "prefix" -> Policy.opens().timeLimit(PATIENT)
                    .attach(request -> denyIf(request.path().startsWith(args[1])));
            case "names" -> names(List.of(args));
            case "log" -> log(args[1]);
            case "reader" -> reader(Path.of(args[1]));
            case "stuck" -> Policy.opens().timeLimit(PATIENT).attach(request -> {
                if (nameOf(request).equals("sleep")) {
                    Thread.sleep(Long.MAX_VALUE);
                }
                return Decision.ALLOW;
            });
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

    private static String nameOf(FileRequest request) {
        return request.path().substring(request.path().lastIndexOf('/') + 1);
    }

    private static void names(List<String> denied) {
        Judge<FileRequest> judge = request -> denyIf(denied.contains(nameOf(request)));

        Policy.opens().timeLimit(PATIENT).attach(judge);
        Policy.execs().timeLimit(PATIENT).attach(judge);
    }

    /** Logs the changes and programs in a folder, and each open of a deleted file. */
    private static void log(String folder) {
        Judge<FileRequest> judge = request -> {
            if (request.isDeleted() || request.path().startsWith(folder)) {
                System.out.println(request.operation() + " " + request.path().replace(folder, "")
                        + (request.isDeleted() ? " is deleted" : ""));
            }
            return Decision.ALLOW;
        };

        Policy.changes().timeLimit(PATIENT).attach(judge);
        Policy.execs().timeLimit(PATIENT).attach(judge);
        Policy.opens().timeLimit(PATIENT)
                .attach(request -> request.isDeleted() ? judge.decide(request) : Decision.ALLOW);
    }

    /** Denies the files that a list names. The list is in the same folder, and names itself. */
    private static void reader(Path list) throws IOException {
        Place folder = Place.of(list.getParent().toString());

        Policy.opens().within(folder).timeLimit(PATIENT).attach(request ->
                denyIf(request.isWithin(Place.of(folder.toString()))
                        && Files.readAllLines(list).contains(nameOf(request))));
        System.out.println("listed " + Files.readAllLines(list));
    }

    /** The file's name says how the handler fails. */
    private static void failing(Place folder, Decision onFailure) {
        Policy.opens().within(folder).onFailure(onFailure).timeLimit(Duration.ofMillis(300))
                .attach(request -> {
                    switch (nameOf(request)) {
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
                .attach(request -> denyIf(request.isStream()
                        && (request.port() == 23 || request.port() == 0)));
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
