// SPDX-License-Identifier: GPL-2.0
import java.util.HashSet;
import java.util.Set;
import kjvm.security.Decision;
import kjvm.security.FileRequest;
import kjvm.security.Judge;
import kjvm.security.Place;
import kjvm.security.Policy;
import kjvm.trace.Event;

/**
 * Lets only the listed users open or change anything in a folder, whatever its permissions say, and
 * logs each denial.
 *
 * <p>Usage: kjvm start --allow policy ProtectFolder.java FOLDER [UID...]
 */
public class ProtectFolder {
    public static void main(String[] args) {
        if (args.length == 0) {
            throw new IllegalArgumentException("usage: ProtectFolder FOLDER [UID...]");
        }
        Place folder = Place.of(args[0]);
        Set<Integer> users = new HashSet<>();

        for (int i = 1; i < args.length; i++) {
            users.add(Integer.valueOf(args[i]));
        }
        // The handlers are asked only about this folder, by whatever link or mount it is reached.
        Policy.opens().within(folder).attach(only(users));
        Policy.changes().within(folder).attach(only(users));
    }

    public static Judge<FileRequest> only(Set<Integer> users) {
        return request -> {
            if (users.contains(request.uid())) {
                return Decision.ALLOW;
            }
            System.out.println(Event.printable("denied " + request.operation() + " of "
                    + request.path() + " to " + request.comm() + " of user " + request.uid()));
            return Decision.DENY;
        };
    }
}
