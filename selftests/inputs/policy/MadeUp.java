// SPDX-License-Identifier: GPL-2.0
// jars: build/examples
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kjvm.net.Address;
import kjvm.security.Decision;
import kjvm.security.FileRequest;
import kjvm.security.Operation;
import kjvm.security.SocketRequest;
import kjvm.security.TestRequest;

/** Tests the recipes' handlers with made-up requests, and what such requests say. */
public class MadeUp {
    private static int checks;

    public static void main(String[] args) throws Exception {
        recipes();
        files();
        sockets();
        System.out.println(checks + " checks");
    }

    private static void expect(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError(actual + " is not " + expected);
        }
        checks++;
    }

    private static void expectRefusal(Runnable attempt, String message) {
        try {
            attempt.run();
            expect("no exception", message);
        } catch (IllegalArgumentException e) {
            expect(e.getMessage(), message);
        }
    }

    private static void recipes() throws Exception {
        AllowPrograms programs = new AllowPrograms("/usr/bin/ls");
        TestRequest<FileRequest> open = TestRequest.open("/srv/secret/key");

        expect(programs.decide(TestRequest.exec("/usr/bin/ls").request()), Decision.ALLOW);
        expect(programs.decide(TestRequest.exec("/tmp/ls").request()), Decision.DENY);
        expect(programs.decide(TestRequest.exec("/tmp/ls").withUser(0).request()), Decision.ALLOW);
        expect(ProtectFolder.only(Set.of(7)).decide(open.request()), Decision.DENY);
        expect(ProtectFolder.only(Set.of(7)).decide(open.withUser(7).request()), Decision.ALLOW);
    }

    private static void files() {
        TestRequest<FileRequest> test = TestRequest.open("/srv/secret/key");
        FileRequest plain = test.request();
        FileRequest other = test.withAccess(false, true).withDeletedFile().withProcess(2, 3, 4)
                .withUser(5).withEffectiveUser(6).withGroup(7).withComm("cat").withCgroupId(8)
                .request();

        expect(describe(plain), List.of(Operation.OPEN, true, false, false));
        expect(describe(other), List.of(Operation.OPEN, false, true, true));
        expect(describe(TestRequest.file(Operation.MOVE, "/a").request()),
                List.of(Operation.MOVE, true, true, false));
        expect(List.of(other.pid(), other.tid(), other.ppid(), other.uid(), other.euid(),
                other.gid(), other.comm(), other.cgroupId()), List.of(2, 3, 4, 5, 6, 7, "cat", 8L));
        for (String place : List.of("/", "/srv/secret", "/srv/secret/", "/srv/secret/key")) {
            expect(plain.isWithin(TestRequest.place(place)), true);
        }
        expect(plain.isWithin(TestRequest.place("/srv/sec")), false);
        expectRefusal(() -> TestRequest.open("key"), "'key' is no absolute path");
    }

    private static List<?> describe(FileRequest request) {
        return List.of(request.operation(), request.reads(), request.writes(), request.isDeleted());
    }

    private static void sockets() {
        SocketRequest mapped = TestRequest.tcp("::ffff:192.0.2.1", 443).request();
        SocketRequest six = TestRequest.udp("2001:db8::1", 53).request();
        SocketRequest unix = TestRequest.unix("@name").request();

        expect(List.of(mapped.address(), mapped.port(), mapped.isStream()),
                List.of(Address.of("192.0.2.1"), 443, true));
        expect(List.of(six.address(), six.port(), six.isStream()),
                List.of(Address.of("2001:db8::1"), 53, false));
        expect(six.unixName(), null);
        expect(unix.address() + " " + unix.port() + " " + unix.unixName(), "null -1 @name");
        expectRefusal(() -> TestRequest.tcp("::1", 65536), "a port is from 0 to 65535, not 65536");
    }
}
