// SPDX-License-Identifier: GPL-2.0
// The most specific of -ea and -da decides, also once a loader has taken over the directives.
// flags: -ea:p... -da:p.q... -ea:p.q.On -da:p.Off -ea:...
import classfiles.Scenario;
import java.util.List;

public class AssertionSwitches {
    static void report(String title, Scenario.Loader loader) throws Exception {
        for (String name : List.of("A", "p.A", "p.Off", "p.r.A", "p.q.A", "p.q.On", "pq.A")) {
            System.out.println(title + " " + name + ": "
                    + loader.add(name, "").loadClass(name).desiredAssertionStatus());
        }
    }

    public static void main(String[] args) throws Exception {
        report("by the VM", new Scenario.Loader("plain", null));
        Scenario.Loader told = new Scenario.Loader("told", null);
        told.setClassAssertionStatus("pq.A", true);
        report("by the loader", told);
        System.out.println("library: " + String.class.desiredAssertionStatus());
    }
}
