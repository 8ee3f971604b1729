// SPDX-License-Identifier: GPL-2.0
import java.util.List;
import kjvm.trace.Probe;

/**
 * Lists what can be traced, with the types of the arguments.
 *
 * <p>Usage: kjvm probes PATTERN
 */
public class Probes {
    public static void main(String[] args) {
        List<String> places = Probe.list(args[0]);

        if (places.isEmpty()) {
            System.err.println("kjvm: nothing that can be traced matches '" + args[0] + "'");
            System.exit(1);
        }
        places.forEach(System.out::println);
    }
}
