// SPDX-License-Identifier: GPL-2.0
package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import kjvm.net.*;
import org.junit.jupiter.api.Test;

/** These tests run on an ordinary JVM, and need neither the kernel module nor root. */
class GatekeeperTest {
    private static final String SSH = """
            { "port": 22, "from": ["192.168.0.0/16"] }""";

    private final Gatekeeper gatekeeper = new Gatekeeper("[" + SSH + "]");

    private Verdict connect(String source, int port) {
        return gatekeeper.handle(TestPacket.tcp(source, 40000, "192.168.0.1", port));
    }

    @Test
    void admitsAListedNetwork() {
        assertEquals(Verdict.ACCEPT, connect("192.168.7.7", 22));
    }

    @Test
    void rejectsAStranger() {
        assertEquals(Verdict.REJECT, connect("203.0.113.9", 22));
    }

    @Test
    void leavesOtherPortsOpen() {
        assertEquals(Verdict.ACCEPT, connect("203.0.113.9", 80));
    }

    @Test
    void refusesTwoRulesForOnePort() {
        assertThrows(IllegalArgumentException.class,
                () -> new Gatekeeper("[" + SSH + "," + SSH + "]"));
    }
}
