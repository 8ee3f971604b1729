// SPDX-License-Identifier: GPL-2.0
import java.util.Set;
import kjvm.security.Decision;
import kjvm.security.FileRequest;
import kjvm.security.Place;
import kjvm.security.Policy;
import kjvm.trace.Event;

/**
 * Lets users other than root run only the listed programs, and logs each denial. Give each program
 * by its real path, as realpath prints it.
 *
 * <p>Usage: kjvm start --allow policy AllowPrograms.java PROGRAM...
 */
public class AllowPrograms {
    public static void main(String[] args) {
        Set<String> programs = Set.of(args);

        Policy.onExec(request -> {
            if (request.uid() == 0 || programs.contains(request.path()) && isGenuine(request)) {
                return Decision.ALLOW;
            }
            System.out.println(Event.printable("denied " + request.path() + " to user "
                    + request.uid()));
            return Decision.DENY;
        });
    }

    /** A user who has a mount namespace can mount any file at a listed path. */
    private static boolean isGenuine(FileRequest request) {
        return request.isWithin(Place.of(request.path()));
    }
}
