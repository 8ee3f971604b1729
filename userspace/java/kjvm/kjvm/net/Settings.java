// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.time.Duration;
import java.util.Objects;

/** All that {@link Netfilter} and {@link LinkFilter} collect about a filter. */
final class Settings {
    // As in hooks/net/packet.h. The lower numbers are the ordinals of Hook.
    static final int XDP = 5;
    static final int TC_INGRESS = 6;
    static final int TC_EGRESS = 7;

    private static final int MAX_QUEUE_LIMIT = 65536;
    private static final Duration MAX_TIME_LIMIT = Duration.ofHours(1);

    final int hook;
    /** Empty for netfilter. */
    final String interfaceName;
    int version;
    int priority;
    Verdict onFailure = Verdict.DROP;
    int queueLimit = 4096;
    /** Unless the script sets a limit, packets that wait for a collection do not count. */
    boolean outlastsPauses = true;
    int timeLimitMillis = 5000;
    boolean tracksConnections;
    boolean seesAllFrames;

    Settings(int hook, String interfaceName) {
        this.hook = hook;
        this.interfaceName = Objects.requireNonNull(interfaceName, "interfaceName");
    }

    void setOnFailure(Verdict verdict) {
        onFailure = Objects.requireNonNull(verdict, "verdict");
    }

    void setQueueLimit(int packets) {
        if (packets < 0 || packets > MAX_QUEUE_LIMIT) {
            throw new IllegalArgumentException(
                    "queueLimit must be from 0 to " + MAX_QUEUE_LIMIT + ", not " + packets);
        }
        queueLimit = packets;
        outlastsPauses = false;
    }

    void setTimeLimit(Duration limit) {
        if (limit.compareTo(MAX_TIME_LIMIT) > 0 || limit.isNegative() || limit.toMillis() == 0) {
            throw new IllegalArgumentException("timeLimit must be from 1 ms to 1 h, not " + limit);
        }
        timeLimitMillis = (int) limit.toMillis();
    }

    /** As the kernel's hook has it. */
    String kind() {
        return hook < XDP ? "netfilter" : hook == XDP ? "xdp" : "tc";
    }

    String name() {
        String place = switch (hook) {
            case XDP -> interfaceName;
            case TC_INGRESS -> interfaceName + " ingress";
            case TC_EGRESS -> interfaceName + " egress";
            default -> Hook.values()[hook].name();
        };

        return place + (version == 0 ? "" : " IPv" + version)
                + (priority == 0 ? "" : " priority " + priority);
    }
}
