// SPDX-License-Identifier: GPL-2.0

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import kjvm.Script;
import kjvm.net.*;

/** The manual's resident script: closes each port whose number it is sent. */
public class Ports {
    public static void main(String[] args) {
        Set<Integer> closed = Script.keep("closed", ConcurrentHashMap::newKeySet);

        Script.onInput(line -> {
            closed.add(Integer.parseInt(line));
            System.out.println("closed: " + closed);
        });
        Netfilter.attach(Hook.LOCAL_IN, packet ->
            closed.contains(packet.destinationPort()) ? Verdict.DROP : Verdict.ACCEPT);
    }
}
