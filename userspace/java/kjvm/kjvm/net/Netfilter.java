// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.time.Duration;
import java.util.Objects;
import kjvm.Attachment;

/**
 * Attaches packet filters, in the network namespace in which the VM was started.
 *
 * <pre>{@code
 * Netfilter.attach(Hook.LOCAL_IN, packet ->
 *     packet.protocol() == 17 && packet.destinationPort() == 9 ? Verdict.DROP : Verdict.ACCEPT);
 *
 * Netfilter.at(Hook.PRE_ROUTING).priority(Netfilter.RAW).onFailure(Verdict.ACCEPT).attach(handler);
 * }</pre>
 *
 * <p>An instance collects the settings for {@link #attach(PacketHandler)}. It is not thread-safe,
 * and a change does not affect the filters that are attached already.
 */
public final class Netfilter {
    /** The priority before connection tracking. */
    public static final int RAW = -300;
    /** The priority after connection tracking, and before destination NAT. */
    public static final int MANGLE = -150;
    /** The default priority: after destination NAT, and before source NAT. */
    public static final int FILTER = 0;

    private final Settings settings;

    private Netfilter(Hook hook) {
        settings = new Settings(Objects.requireNonNull(hook, "hook").ordinal(), "");
    }

    /**
     * Attaches a filter with the default settings.
     *
     * @param hook where on a packet's path the filter runs
     * @param handler returns the verdict for each packet
     * @return the filter, which keeps the VM alive until it is closed
     * @throws SecurityException if the VM was started without {@code --allow net}
     */
    public static Attachment attach(Hook hook, PacketHandler handler) {
        return at(hook).attach(handler);
    }

    /**
     * Begins the settings of a filter.
     *
     * @param hook where on a packet's path the filter runs
     * @return the default settings
     */
    public static Netfilter at(Hook hook) {
        return new Netfilter(hook);
    }

    /**
     * Places the filter among the others at its hook, nftables' chains included.
     *
     * @param priority filters with lower numbers run first. Among equal numbers, the newest filter
     *     runs first. The default is 0.
     * @return these settings
     */
    public Netfilter priority(int priority) {
        settings.priority = priority;
        return this;
    }

    /**
     * Shows the filter only IPv4. By default it sees both versions.
     *
     * @return these settings
     */
    public Netfilter ipv4Only() {
        settings.version = 4;
        return this;
    }

    /**
     * Shows the filter only IPv6.
     *
     * @return these settings
     */
    public Netfilter ipv6Only() {
        settings.version = 6;
        return this;
    }

    /**
     * Sets the failure verdict. A packet gets it if the handler throws, returns null or reaches its
     * time limit, if the queue is full, or if the script has crashed. A script that only watches
     * should choose {@code ACCEPT}.
     *
     * @param verdict by default {@code DROP}
     * @return these settings
     */
    public Netfilter onFailure(Verdict verdict) {
        settings.setOnFailure(verdict);
        return this;
    }

    /**
     * Limits how many packets may be held, that is, wait for their verdict. A packet is held while
     * its call is parked, during a collection pause, while the VM is paused, and behind a held
     * packet of its flow. In a flood, other traffic gets as many places again. Held packets may
     * take 4 KiB each on average, and count against the VM's memory limit.
     *
     * @param packets from 0 to 65,536. By default it is 4,096, and packets that wait for a
     *     collection do not count.
     * @return these settings
     */
    public Netfilter queueLimit(int packets) {
        settings.setQueueLimit(packets);
        return this;
    }

    /**
     * Limits how long one call of the handler may take. Collection pauses, and the time for which
     * the VM is paused, do not count. At the limit, the packet gets the failure verdict, the
     * handler's thread is interrupted, and an {@link Error} is thrown in the handler.
     *
     * @param limit from 1 ms to 1 hour; by default 5 s. The call may be stopped up to about 40 ms
     *     late.
     * @return these settings
     */
    public Netfilter timeLimit(Duration limit) {
        settings.setTimeLimit(limit);
        return this;
    }

    /**
     * Keeps the kernel's connection tracking on while the filter is attached, for
     * {@link Packet#connectionState}, and for {@link Packet#replacePayload} on TCP. The kernel then
     * also puts fragments together before the filter sees them, unless the filter's priority is
     * below -400.
     *
     * @return these settings
     */
    public Netfilter trackConnections() {
        settings.tracksConnections = true;
        return this;
    }

    /**
     * Attaches a filter with these settings.
     *
     * @param handler returns the verdict for each packet
     * @return the filter, which keeps the VM alive until it is closed
     * @throws SecurityException if the VM was started without {@code --allow net}
     * @throws IllegalStateException if the namespace has gone, or has too many filters
     * @throws UnsupportedOperationException if it is to track connections, and the kernel cannot
     */
    public Attachment attach(PacketHandler handler) {
        return Filter.attach(settings, Objects.requireNonNull(handler, "handler"));
    }
}
