// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import kjvm.util.ExpiringMap;

/**
 * Decides on TCP connections by the first bytes that their clients send. It puts those bytes in
 * order across segments, and shows them to a {@link Judge} until that gives a verdict.
 *
 * <pre>{@code
 * FirstBytes web = new FirstBytes((packet, bytes) ->
 *         bytes.length < 4 ? null : bytes[0] == 'G' ? Verdict.ACCEPT : Verdict.REJECT);
 * Netfilter.attach(Hook.FORWARD, packet ->
 *         packet.destinationPort() == 80 ? web.handle(packet) : Verdict.ACCEPT);
 * }</pre>
 *
 * <p>Give it all packets from the clients, at one netfilter hook. The server gets no byte that the
 * judge has not seen: a segment that comes too early is dropped, and its sender repeats it. The
 * server does get the segments for which the judge asks for more.
 *
 * <p>A connection is rejected if it reaches the limit of bytes or of time without a verdict, or if
 * it sends different bytes for one position. At most 65,536 connections wait for their first byte,
 * and 256 for further bytes; beyond that, the oldest are rejected.
 *
 * <p>The verdict is kept in the top two bits of the {@linkplain Packet#connectionMark connection's
 * mark}. So it costs no memory, and outlives a restart of the script. Connections that began before
 * the filter was attached are accepted.
 */
public final class FirstBytes implements PacketHandler {
    /** Decides on a connection. It may run on all CPUs at once. */
    @FunctionalInterface
    public interface Judge {
        /**
         * Looks at the start of a stream.
         *
         * @param packet the segment that has brought the latest bytes
         * @param bytes all that the client has sent so far, up to the limit; must not be changed
         * @return the verdict on the whole connection, or null to wait for more bytes. After
         *     {@code DROP}, the later packets of the connection are rejected.
         * @throws Exception for any failure, as in a {@link PacketHandler}
         */
        Verdict decide(Packet packet, byte[] bytes) throws Exception;
    }

    private static final int MAX_LIMIT = 65536;
    private static final int MAX_CONNECTIONS = 65536;
    private static final int MAX_UNFINISHED = 256;
    private static final byte[] NOTHING = {};

    // The states of a connection, in its mark.
    private static final long UNSEEN = 0;
    private static final long UNDECIDED = 1L << 30;
    private static final long ACCEPTED = 2L << 30;
    private static final long REFUSED = 3L << 30;
    private static final long STATE_BITS = 3L << 30;

    private record Flow(Address client, Address server, int ports) {
        Flow(Packet packet) {
            this(packet.source(), packet.destination(),
                    packet.sourcePort() << 16 | packet.destinationPort());
        }

        @Override
        public boolean equals(Object object) {
            return object instanceof Flow other && ports == other.ports
                    && client.equals(other.client) && server.equals(other.server);
        }

        @Override
        public int hashCode() {
            return (client.hashCode() * 31 + server.hashCode()) * 31 + ports;
        }
    }

    /** The sequence number of a stream's first byte, and how many bytes have been seen. */
    private static final class Progress {
        final int first;
        volatile int seen;

        Progress(int first) {
            this.first = first;
        }
    }

    private final Judge judge;
    private final int limit;
    private final Map<Flow, Progress> undecided;
    private final Map<Flow, byte[]> unfinished;

    /**
     * Allows each connection 20,480 bytes, which hold any TLS record, and 30 s.
     *
     * @param judge decides on each connection
     */
    public FirstBytes(Judge judge) {
        this(20480, Duration.ofSeconds(30), judge);
    }

    /**
     * Sets other limits.
     *
     * @param limit the most bytes that the judge gets, from 1 to 65,536
     * @param time how long after its SYN a connection must have its verdict
     * @param judge decides on each connection
     */
    public FirstBytes(int limit, Duration time, Judge judge) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException(
                    "the limit must be from 1 to " + MAX_LIMIT + " bytes, not " + limit);
        }
        this.judge = Objects.requireNonNull(judge, "judge");
        this.limit = limit;
        undecided = new ExpiringMap<>(MAX_CONNECTIONS, time);
        unfinished = new ExpiringMap<>(MAX_UNFINISHED, time);
    }

    /**
     * Decides on a packet from a client. One that is not TCP is accepted. One that connection
     * tracking finds invalid is dropped, and so is a fragment.
     *
     * @param packet at one of netfilter's hooks
     * @return the verdict on the packet
     * @throws Exception from the judge
     */
    @Override
    public Verdict handle(Packet packet) throws Exception {
        if (packet.protocol() != Packet.TCP) {
            return Verdict.ACCEPT;
        }
        long mark = packet.connectionMark();
        long state = mark & STATE_BITS;

        if (mark < 0) {
            return Verdict.DROP;
        }
        if (state == REFUSED) {
            return Verdict.REJECT;
        }
        if (state == ACCEPTED) {
            // A second SYN could start a new stream that connection tracking takes for the old one.
            return packet.isSyn() ? Verdict.DROP : Verdict.ACCEPT;
        }
        if (state == UNSEEN && !packet.isSyn()) {
            return Verdict.ACCEPT;
        }
        Flow flow = new Flow(packet);

        if (state == UNSEEN) {
            undecided.put(flow, new Progress((int) packet.tcpSequence() + 1));
            setState(packet, UNDECIDED);
        }
        return follow(packet, flow);
    }

    private Verdict follow(Packet packet, Flow flow) throws Exception {
        Progress progress = undecided.get(flow);
        byte[] known = progress == null ? null
                : progress.seen == 0 ? NOTHING : unfinished.get(flow);

        if (known == null) {
            return conclude(packet, flow, Verdict.REJECT);
        }
        boolean hasSyn = (packet.tcpFlags() & Packet.SYN) != 0;
        int offset = (int) packet.tcpSequence() + (hasSyn ? 1 : 0) - progress.first;

        if (hasSyn ? offset != 0
                : packet.payloadLength() > 0 && (offset < 0 || offset > known.length)) {
            return Verdict.DROP;
        }
        return packet.payloadLength() == 0 ? Verdict.ACCEPT
                : add(packet, flow, progress, known, offset);
    }

    private Verdict add(Packet packet, Flow flow, Progress progress, byte[] known, int offset)
            throws Exception {
        byte[] part = new byte[Math.min(packet.payloadLength(), limit - offset)];
        int repeated = Math.min(part.length, known.length - offset);

        packet.getPayload(0, part);
        if (!Arrays.equals(known, offset, offset + repeated, part, 0, repeated)) {
            return conclude(packet, flow, Verdict.REJECT);
        }
        if (repeated == part.length) {
            return Verdict.ACCEPT;
        }
        byte[] bytes = Arrays.copyOf(known, offset + part.length);

        System.arraycopy(part, 0, bytes, offset, part.length);
        Verdict verdict = judge.decide(packet, bytes);

        if (verdict != null || bytes.length == limit) {
            return conclude(packet, flow, verdict == null ? Verdict.REJECT : verdict);
        }
        unfinished.put(flow, bytes);
        progress.seen = bytes.length;
        return Verdict.ACCEPT;
    }

    private Verdict conclude(Packet packet, Flow flow, Verdict verdict) {
        setState(packet, verdict == Verdict.ACCEPT ? ACCEPTED : REFUSED);
        undecided.remove(flow);
        unfinished.remove(flow);
        return verdict;
    }

    private static void setState(Packet packet, long state) {
        packet.setConnectionMark(packet.connectionMark() & ~STATE_BITS | state);
    }
}
