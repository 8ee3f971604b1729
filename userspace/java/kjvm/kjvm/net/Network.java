// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

/** The addresses that share a prefix. */
record Network(Address first, Address last, int prefixLength) implements Comparable<Network> {
    /** The network around an address. */
    static Network of(Address address, int prefixLength) {
        return new Network(address.network(prefixLength), address.last(prefixLength), prefixLength);
    }

    /** Of two that start together, the one that contains the other comes first. */
    @Override
    public int compareTo(Network other) {
        int order = first.compareTo(other.first);

        return order != 0 ? order : prefixLength - other.prefixLength;
    }

    @Override
    public String toString() {
        return prefixLength == first.bits() ? first.toString() : first + "/" + prefixLength;
    }
}
