// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/** A packet's state in the kernel's connection tracking, like nftables' {@code ct state}. */
public enum ConnectionState {
    // In the order that hooks/net/connections.c has.

    /** It belongs to a connection that has seen packets in one direction only. */
    NEW,
    /** It belongs to a connection that has seen packets in both directions. */
    ESTABLISHED,
    /** It is expected because of another connection, as an ICMP error is. */
    RELATED,
    /** It fits no connection, or tracking has yet to see it. */
    INVALID,
    /** It is exempt from tracking. */
    UNTRACKED
}
