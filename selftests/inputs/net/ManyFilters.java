// SPDX-License-Identifier: GPL-2.0
import kjvm.net.*;

/** Attaches filters at one hook until it is refused, and then at another. */
public class ManyFilters {
    public static void main(String[] arguments) {
        int count = 0;

        for (Hook hook : new Hook[] {Hook.FORWARD, Hook.POST_ROUTING}) {
            try {
                for (;; count++) {
                    Netfilter.at(hook).ipv4Only().attach(packet -> Verdict.ACCEPT);
                }
            } catch (IllegalStateException e) {
                System.out.println(count + " " + e.getMessage());
            }
        }
        System.exit(0);
    }
}
