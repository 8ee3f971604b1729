// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import kjvm.net.*;

/**
 * At hook number N, rejects the payload "reject N" and anything from or to port 710N. With an
 * argument, it tracks connections.
 */
public class Refuser {
    public static void main(String[] arguments) {
        for (Hook hook : Hook.values()) {
            Netfilter settings = Netfilter.at(hook);
            String text = "reject " + hook.ordinal();
            int port = 7100 + hook.ordinal();

            (arguments.length > 0 ? settings.trackConnections() : settings).attach(packet ->
                    packet.sourcePort() == port || packet.destinationPort() == port
                            || new String(packet.payload(), ISO_8859_1).equals(text)
                            ? Verdict.REJECT : Verdict.ACCEPT);
        }
        System.out.println("ready");
    }
}
