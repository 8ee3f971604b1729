// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.time.Duration;
import java.util.Objects;
import kjvm.Attachment;

/**
 * The settings of a filter on one interface, from {@link Xdp#on}, {@link Tc#ingress(String)} or
 * {@link Tc#egress(String)}. An instance is not thread-safe, and a change does not affect the
 * filters that are attached already.
 */
public final class LinkFilter {
    private final Settings settings;

    LinkFilter(int hook, String interfaceName) {
        settings = new Settings(hook, interfaceName);
    }

    /**
     * Places the filter among kjvm's others at its hook.
     *
     * @param priority filters with lower numbers run first. Among equal numbers, the newest filter
     *     runs first. The default is 0.
     * @return these settings
     */
    public LinkFilter priority(int priority) {
        settings.priority = priority;
        return this;
    }

    /**
     * Shows the filter every frame. By default it sees only IPv4 and IPv6, and frames such as ARP's
     * pass. For those, {@link Packet#version} is 0, and all that follows the link header is the
     * payload.
     *
     * @return these settings
     */
    public LinkFilter allFrames() {
        settings.seesAllFrames = true;
        return this;
    }

    /**
     * Sets the failure verdict, as {@link Netfilter#onFailure} does.
     *
     * @param verdict by default {@code DROP}
     * @return these settings
     */
    public LinkFilter onFailure(Verdict verdict) {
        settings.setOnFailure(verdict);
        return this;
    }

    /**
     * Limits how many frames may wait for their verdict, as {@link Netfilter#queueLimit} does.
     *
     * @param frames from 0 to 65,536; by default 4,096
     * @return these settings
     */
    public LinkFilter queueLimit(int frames) {
        settings.setQueueLimit(frames);
        return this;
    }

    /**
     * Limits how long one call of the handler may take, as {@link Netfilter#timeLimit} does.
     *
     * @param limit from 1 ms to 1 hour; by default 5 s
     * @return these settings
     */
    public LinkFilter timeLimit(Duration limit) {
        settings.setTimeLimit(limit);
        return this;
    }

    /**
     * Attaches a filter with these settings.
     *
     * @param handler returns the verdict for each frame
     * @return the filter, which keeps the VM alive until it is closed or its interface goes
     * @throws SecurityException if the VM was started without {@code --allow net}, or by somebody
     *     who may not load BPF programs
     * @throws IllegalArgumentException if there is no such interface
     * @throws IllegalStateException if the kernel refuses, as when the interface has an XDP program
     *     that is not kjvm's
     * @throws UnsupportedOperationException on a kernel before Linux 6.12, or one without BTF
     */
    public Attachment attach(PacketHandler handler) {
        return Filter.attach(settings, Objects.requireNonNull(handler, "handler"));
    }
}
