// SPDX-License-Identifier: GPL-2.0
package example;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kjvm.net.*;

/**
 * Opens each port in a JSON file only to the networks that are listed for it.
 *
 * <pre>kjvm start --allow net --allow-read rules.json -jar target/gatekeeper.jar rules.json</pre>
 */
public class Gatekeeper implements PacketHandler {
    record Rule(int port, String[] from) { }

    private final Map<Integer, AddressSet> admitted = new HashMap<>();

    Gatekeeper(String json) {
        for (Rule rule : new Gson().fromJson(json, Rule[].class)) {
            if (admitted.put(rule.port(), AddressSet.of(rule.from())) != null) {
                throw new IllegalArgumentException("port " + rule.port() + " has two rules");
            }
        }
    }

    @Override
    public Verdict handle(Packet packet) {
        AddressSet sources = admitted.get(packet.destinationPort());

        return sources == null || sources.contains(packet.source())
                ? Verdict.ACCEPT : Verdict.REJECT;
    }

    public static void main(String[] arguments) throws IOException {
        Netfilter.attach(Hook.LOCAL_IN, new Gatekeeper(Files.readString(Path.of(arguments[0]))));
    }
}
