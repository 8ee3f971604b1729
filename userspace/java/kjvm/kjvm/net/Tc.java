// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import kjvm.Attachment;

/**
 * Attaches filters to an interface's traffic control: at ingress, after XDP and before netfilter;
 * or at egress, after netfilter and before the interface's queue. {@link LinkFilter#attach} lists
 * the exceptions.
 *
 * <pre>{@code
 * Tc.egress("eth0", packet -> packet.destinationPort() == 25 ? Verdict.DROP : Verdict.ACCEPT);
 * }</pre>
 */
public final class Tc {
    private Tc() {
    }

    /**
     * Attaches a filter for the frames that arrive, with the default settings.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @param handler returns the verdict for each frame
     * @return the filter
     */
    public static Attachment ingress(String interfaceName, PacketHandler handler) {
        return ingress(interfaceName).attach(handler);
    }

    /**
     * Attaches a filter for the frames that leave, with the default settings.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @param handler returns the verdict for each frame
     * @return the filter
     */
    public static Attachment egress(String interfaceName, PacketHandler handler) {
        return egress(interfaceName).attach(handler);
    }

    /**
     * Begins the settings of a filter for the frames that arrive.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @return the default settings
     */
    public static LinkFilter ingress(String interfaceName) {
        return new LinkFilter(Settings.TC_INGRESS, interfaceName);
    }

    /**
     * Begins the settings of a filter for the frames that leave.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @return the default settings
     */
    public static LinkFilter egress(String interfaceName) {
        return new LinkFilter(Settings.TC_EGRESS, interfaceName);
    }
}
