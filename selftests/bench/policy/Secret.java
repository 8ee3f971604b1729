// SPDX-License-Identifier: GPL-2.0
import kjvm.security.Decision;
import kjvm.security.Place;
import kjvm.security.Policy;

/** Keeps everybody out of /run/secret, by its path or as a place. */
public class Secret {
    public static void main(String[] args) {
        if (args[0].equals("place")) {
            Policy.opens().within(Place.of("/run/secret")).attach(request -> Decision.DENY);
        } else {
            Policy.onOpen(request ->
                    request.path().startsWith("/run/secret/") ? Decision.DENY : Decision.ALLOW);
        }
    }
}
