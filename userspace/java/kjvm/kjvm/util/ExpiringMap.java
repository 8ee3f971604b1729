// SPDX-License-Identifier: GPL-2.0
package kjvm.util;

import java.io.Serializable;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.LongSupplier;
import kjvm.internal.Atomics;

/**
 * A concurrent map that has a largest size, and whose entries expire. Use it whenever other people
 * decide how many entries there are, as in a map from source addresses.
 *
 * <pre>{@code
 * ExpiringMap<Integer, AtomicInteger> seen = new ExpiringMap<>(10_000, Duration.ofSeconds(1));
 * boolean flooding = seen.computeIfAbsent(port, key -> new AtomicInteger()).incrementAndGet() > 99;
 * }</pre>
 *
 * <p>An entry expires when it has not been <em>written</em> for its lifetime, give or take a clock
 * tick. Reading it does not renew it, nor does {@code computeIfAbsent} when it is present. When the
 * map is full, a new entry replaces the oldest of a few sampled entries. The map keeps at most 16
 * keys in one slot of its table, so an attacker cannot slow it down by choosing keys that collide.
 *
 * <p>No method takes a lock. A function given to {@code compute} or {@code merge} may therefore run
 * more than once. {@link #size} and the views look at the whole table; an iterator goes over a
 * snapshot. Neither keys nor values may be null.
 *
 * <p>In a serialized copy each entry expires when it would have in the original, so
 * {@link kjvm.Script#keep} can keep the map.
 *
 * @param <K> the keys
 * @param <V> the values
 */
public final class ExpiringMap<K, V> extends AbstractMap<K, V>
        implements ConcurrentMap<K, V>, Serializable {
    private static final long serialVersionUID = 1;
    private static final int MAX_CAPACITY = 1 << 28;
    private static final int MAX_CHAIN = 16;
    private static final int SAMPLE_SIZE = 5;
    private static final Duration LONGEST = Duration.ofDays(100 * 365);
    private static final Object ANYTHING = new Object();

    // Indexes into state.
    private static final int NODES = 0;
    private static final int HAND = 1;
    private static final int EVICTIONS = 2;

    /** A chain never changes: a writer builds another, and swaps it into the table. */
    private static final class Node {
        final int hash;
        final Object key;
        final Object value;
        final long deadline;
        final Node next;
        final int length;

        Node(int hash, Object key, Object value, long deadline, Node next) {
            this.hash = hash;
            this.key = key;
            this.value = value;
            this.deadline = deadline;
            this.next = next;
            length = next == null ? 1 : next.length + 1;
        }
    }

    /** The serialized form. Its deadlines are on a clock that all VMs of a machine share. */
    private record Contents(int capacity, long lifetime, LongSupplier clock, long evictions,
            Object[] keys, Object[] values, long[] deadlines) implements Serializable {
        private Object readResolve() {
            var map = new ExpiringMap<>(clock, capacity, Duration.ofNanos(lifetime));

            for (int i = 0; i < keys.length; i++) {
                map.exchange(keys[i], ANYTHING, true, values[i], deadlines[i] - map.now());
            }
            Atomics.addAndGet(map.state, EVICTIONS, evictions);
            return map;
        }
    }

    private final transient Object[] table;
    private final transient long[] state = new long[3];
    private final transient int capacity;
    private final transient long lifetime;
    private final transient LongSupplier clock;

    /**
     * A secret random multiplier for {@link #slot}, so that an attacker cannot choose keys that
     * collide.
     */
    private final transient long multiplier;
    private final transient int shift;

    /**
     * Makes an empty map. Its table takes 4 to 8 bytes for each possible entry from the start.
     *
     * @param capacity the most entries that it keeps
     * @param lifetime how long it keeps each
     * @throws IllegalArgumentException if either is not positive
     */
    public ExpiringMap(int capacity, Duration lifetime) {
        this(null, capacity, lifetime);
    }

    /**
     * Makes an empty map that uses another clock, for tests.
     *
     * @param capacity the most entries that it keeps
     * @param lifetime how long it keeps each
     * @param clock gives nanoseconds
     */
    public ExpiringMap(int capacity, Duration lifetime, LongSupplier clock) {
        this(Objects.requireNonNull(clock, "clock"), capacity, lifetime);
    }

    private ExpiringMap(LongSupplier clock, int capacity, Duration lifetime) {
        if (capacity < 1 || capacity > MAX_CAPACITY) {
            throw new IllegalArgumentException("the capacity must be from 1 to " + MAX_CAPACITY
                    + ", not " + capacity);
        }
        if (lifetime.isNegative() || lifetime.isZero()) {
            throw new IllegalArgumentException("the lifetime must be positive, not " + lifetime);
        }
        this.capacity = capacity;
        this.lifetime = (lifetime.compareTo(LONGEST) > 0 ? LONGEST : lifetime).toNanos();
        this.clock = clock;
        table = new Object[Math.max(Integer.highestOneBit(2 * capacity - 1), 2)];
        shift = Long.numberOfLeadingZeros(table.length) + 1;
        multiplier = (System.nanoTime() ^ (long) System.identityHashCode(table) << 32)
                * 0x9e3779b97f4a7c15L | 1;
    }

    /** {@return how many entries were removed before they expired, to make room} */
    public long evictions() {
        return Atomics.get(state, EVICTIONS);
    }

    @Override
    @SuppressWarnings("unchecked")
    public V get(Object key) {
        int hash = key.hashCode();
        long now = clock == null ? Atomics.coarseNanos() : clock.getAsLong();

        for (Node node = (Node) table[slot(hash)]; node != null; node = node.next) {
            if (node.hash == hash && (node.key == key || key.equals(node.key))) {
                return node.deadline - now > 0 ? (V) node.value : null;
            }
        }
        return null;
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public V put(K key, V value) {
        return exchange(key, ANYTHING, true, Objects.requireNonNull(value, "value"));
    }

    @Override
    public V putIfAbsent(K key, V value) {
        return exchange(key, null, true, Objects.requireNonNull(value, "value"));
    }

    @Override
    public V replace(K key, V value) {
        return exchange(key, ANYTHING, false, Objects.requireNonNull(value, "value"));
    }

    @Override
    public boolean replace(K key, V expected, V value) {
        return exchange(key, Objects.requireNonNull(expected, "expected"), false,
                Objects.requireNonNull(value, "value")) != null;
    }

    @Override
    public V remove(Object key) {
        return exchange(key, ANYTHING, false, null);
    }

    @Override
    public boolean remove(Object key, Object expected) {
        return expected != null && exchange(key, expected, false, null) != null;
    }

    @Override
    public void clear() {
        for (int slot = 0; slot < table.length; slot++) {
            for (Node head; (head = (Node) table[slot]) != null;) {
                swap(slot, head, null);
            }
        }
    }

    @Override
    public Set<Map.Entry<K, V>> entrySet() {
        return new View<K, V, Map.Entry<K, V>>(this, entry -> entry).asSet();
    }

    @Override
    public Set<K> keySet() {
        return new View<K, V, K>(this, Map.Entry::getKey).asSet();
    }

    @Override
    public Collection<V> values() {
        return new View<K, V, V>(this, Map.Entry::getValue);
    }

    /**
     * The shift between the two multiplications spreads consecutive keys as evenly as random ones.
     */
    private int slot(int hash) {
        long product = hash * multiplier;

        return (int) ((product ^ product >>> 32) * 0x9e3779b97f4a7c15L >>> shift);
    }

    private long now() {
        return clock == null ? Atomics.coarseNanos() : clock.getAsLong();
    }

    private V exchange(Object key, Object expected, boolean mayAdd, Object value) {
        return exchange(key, expected, mayAdd, value, lifetime);
    }

    /**
     * Makes every kind of change to one key. A present value is replaced if it matches {@code
     * expected}, and an absent one is added if {@code mayAdd}. A null {@code value} removes the
     * key. Returns the previous value, or null if there was none or a specific value was expected
     * and did not match.
     */
    @SuppressWarnings("unchecked")
    private V exchange(Object key, Object expected, boolean mayAdd, Object value, long nanosLeft) {
        int hash = key.hashCode();
        int slot = slot(hash);

        for (;;) {
            long now = now();
            long deadline = now + Math.min(nanosLeft, lifetime);
            Node head = (Node) table[slot];
            Node old = head;

            while (old != null && (old.hash != hash || !key.equals(old.key))) {
                old = old.next;
            }
            V found = old != null && old.deadline - now > 0 ? (V) old.value : null;

            if (found == null ? !mayAdd : expected == null) {
                return found;
            }
            if (found != null && expected != ANYTHING && !expected.equals(found)) {
                return null;
            }
            Node rest = without(head, old, now);
            boolean crowded = value != null && rest != null && rest.length == MAX_CHAIN;

            if (crowded) {
                rest = without(rest, oldest(rest), now);
            }
            if (swap(slot, head,
                    value == null ? rest : new Node(hash, key, value, deadline, rest))) {
                if (crowded) {
                    Atomics.addAndGet(state, EVICTIONS, 1);
                }
                // The count lags behind other writers, so there may be nothing left to evict.
                for (boolean more = old == null; more && Atomics.get(state, NODES) > capacity;) {
                    more = evict(key, now);
                }
                return found;
            }
        }
    }

    private boolean swap(int slot, Node head, Node chain) {
        int change = (chain == null ? 0 : chain.length) - (head == null ? 0 : head.length);

        if (!Atomics.compareAndSet(table, slot, head, chain)) {
            return false;
        }
        if (change != 0) {
            Atomics.addAndGet(state, NODES, change);
        }
        return true;
    }

    /** Copies a chain, less one node and those that have expired. */
    private static Node without(Node head, Node unwanted, long now) {
        Node chain = null;

        for (Node node = head; node != null; node = node.next) {
            if (node != unwanted && node.deadline - now > 0) {
                chain = new Node(node.hash, node.key, node.value, node.deadline, chain);
            }
        }
        return chain;
    }

    private static Node oldest(Node head) {
        Node oldest = head;

        for (Node node = head.next; node != null; node = node.next) {
            if (node.deadline - oldest.deadline < 0) {
                oldest = node;
            }
        }
        return oldest;
    }

    /**
     * Samples the next few entries at a position that cycles through the table, and tries to remove
     * the oldest of them. Returns whether it found any.
     */
    private boolean evict(Object spared, long now) {
        Node victim = null;
        Node chain = null;
        int hand = (int) Atomics.addAndGet(state, HAND, 2 * SAMPLE_SIZE + 1);

        for (int seen = 0, step = 0; seen < SAMPLE_SIZE && step < table.length; step++) {
            Node head = (Node) table[(hand + step) & (table.length - 1)];

            for (Node node = head; node != null; node = node.next, seen++) {
                if (node.key != spared && (victim == null || node.deadline - victim.deadline < 0)) {
                    victim = node;
                    chain = head;
                }
            }
        }
        if (victim != null && swap(slot(victim.hash), chain, without(chain, victim, now))
                && victim.deadline - now > 0) {
            Atomics.addAndGet(state, EVICTIONS, 1);
        }
        return victim != null;
    }

    private List<Node> liveNodes() {
        List<Node> nodes = new ArrayList<>();
        long now = now();

        for (Object head : table) {
            for (Node node = (Node) head; node != null; node = node.next) {
                if (node.deadline - now > 0) {
                    nodes.add(node);
                }
            }
        }
        return nodes;
    }

    @SuppressWarnings("unchecked")
    List<Map.Entry<K, V>> snapshot() {
        List<Map.Entry<K, V>> entries = new ArrayList<>();

        for (Node node : liveNodes()) {
            entries.add(Map.entry((K) node.key, (V) node.value));
        }
        return entries;
    }

    /** {@return the serialized form, which holds the entries with their deadlines} */
    private Object writeReplace() {
        List<Node> nodes = liveNodes();
        Object[] keys = new Object[nodes.size()];
        Object[] values = new Object[keys.length];
        long[] deadlines = new long[keys.length];

        for (int i = 0; i < keys.length; i++) {
            keys[i] = nodes.get(i).key;
            values[i] = nodes.get(i).value;
            deadlines[i] = nodes.get(i).deadline;
        }
        return new Contents(capacity, lifetime, clock, evictions(), keys, values, deadlines);
    }

    /**
     * For kjvm.Merge, before it merges the values: copies the entries that were added between two
     * copies, with their deadlines, and renews those that were renewed.
     */
    private void mergeDeadlines(ExpiringMap<K, V> before, ExpiringMap<K, V> after) {
        for (Node theirs : after.liveNodes()) {
            Node ours = find(theirs.key);
            long nanosLeft = theirs.deadline - now();

            if (ours != null && ours.deadline - now() > 0) {
                if (theirs.deadline - ours.deadline > 0) {
                    exchange(ours.key, ours.value, false, ours.value, nanosLeft);
                }
            } else if (before == null || !before.containsKey(theirs.key)) {
                exchange(theirs.key, null, true, theirs.value, nanosLeft);
            }
        }
    }

    private Node find(Object key) {
        Node node = (Node) table[slot(key.hashCode())];

        while (node != null && !key.equals(node.key)) {
            node = node.next;
        }
        return node;
    }
}
