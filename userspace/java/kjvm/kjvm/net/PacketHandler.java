// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/**
 * Decides on packets. It may run on all CPUs at once, unless the script has enabled
 * {@link kjvm.OneAtATime}; the packets of one flow come in order.
 */
@FunctionalInterface
public interface PacketHandler {
    /**
     * Decides on one packet. Any Java may run here, but whatever waits also delays the packet.
     *
     * @param packet valid until this returns, and only on this thread
     * @return the verdict on the packet
     * @throws Exception for any failure: it is logged, and the filter's failure verdict applies
     */
    Verdict handle(Packet packet) throws Exception;
}
