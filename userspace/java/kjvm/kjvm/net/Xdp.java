// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import kjvm.Attachment;

/**
 * Attaches filters to XDP, where an Ethernet interface's driver has just received a frame. Dropping
 * a frame is cheapest here, because the kernel has not yet made a buffer for it.
 *
 * <pre>{@code
 * Xdp.attach("eth0", packet -> blocked.contains(packet.source()) ? Verdict.DROP : Verdict.ACCEPT);
 * }</pre>
 */
public final class Xdp {
    private Xdp() {
    }

    /**
     * Attaches a filter with the default settings. {@link LinkFilter#attach} lists the exceptions.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @param handler returns the verdict for each frame
     * @return the filter
     */
    public static Attachment attach(String interfaceName, PacketHandler handler) {
        return on(interfaceName).attach(handler);
    }

    /**
     * Begins the settings of a filter.
     *
     * @param interfaceName in the network namespace in which the VM was started
     * @return the default settings
     */
    public static LinkFilter on(String interfaceName) {
        return new LinkFilter(Settings.XDP, interfaceName);
    }
}
