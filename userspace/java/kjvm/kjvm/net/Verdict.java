// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/** A filter's decision on a packet. */
public enum Verdict {
    // In the order of enum kjvm_verdict.

    /** It goes on, to the next filter if there is one. */
    ACCEPT,
    /** It is discarded, and its sender is not told. */
    DROP,
    /**
     * It is discarded, and its sender is told as if the port were closed: with a reset for TCP,
     * and otherwise with ICMP's "port unreachable".
     */
    REJECT
}
