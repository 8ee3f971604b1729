// SPDX-License-Identifier: GPL-2.0
import java.util.Set;
import java.util.TreeSet;
import kjvm.security.Decision;
import kjvm.security.FileRequest;
import kjvm.security.Judge;
import kjvm.security.Policy;
import kjvm.trace.Event;

/**
 * Lets users other than root run only the listed programs, and logs each denial. A script needs its
 * interpreter listed too.
 *
 * <p>Usage: kjvm start --allow policy AllowPrograms.java PROGRAM...
 */
public class AllowPrograms implements Judge<FileRequest> {
    private final Set<String> programs = new TreeSet<>();

    public AllowPrograms(String... paths) {
        for (String path : paths) {
            if (!path.startsWith("/")) {
                throw new IllegalArgumentException("'" + path + "' is no absolute path");
            }
            programs.add(path);
        }
    }

    public static void main(String[] args) {
        Policy.onExec(new AllowPrograms(args));
    }

    @Override
    public Decision decide(FileRequest request) {
        if (request.uid() == 0 || isListed(request)) {
            return Decision.ALLOW;
        }
        System.out.println(Event.printable("denied " + request.path() + " to user "
                + request.uid()));
        return Decision.DENY;
    }

    /**
     * The path alone proves nothing, because a user who has a mount namespace can mount any file at
     * a listed path. It only tells which entry to try first; the others may be symbolic links.
     */
    private boolean isListed(FileRequest request) {
        return programs.contains(request.path()) && request.isAt(request.path())
                || programs.stream().anyMatch(request::isAt);
    }
}
