// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Reader;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * An immutable set of IPv4 and IPv6 networks. A lookup takes no lock and allocates nothing.
 * To change the addresses while handlers run, keep the set in a {@code volatile}
 * field, and assign a new set to it.
 *
 * <pre>{@code
 * AddressSet local = AddressSet.of("10.0.0.0/8", "fe80::/10", "192.0.2.7");
 * if (local.contains(packet.source())) ...
 * }</pre>
 *
 * <p>A set is made from lines of text. Each line has at most one of these, in IPv4 or IPv6:
 *
 * <pre>
 * 192.0.2.7                  # an address
 * 10.0.0.0/8                 # a network; the address's other bits are ignored
 * 10.0.0.0/255.0.0.0         # the same with a netmask, which may also follow a space
 * 192.0.2.1 - 192.0.2.9      # a range, with both its ends; also 192.0.2.1-9
 * </pre>
 *
 * <p>A comment starts with {@code #}, {@code ;} or {@code //}. Blank lines, space and byte order
 * marks are ignored. Any other line causes an {@link IllegalArgumentException} that gives the
 * line's number.
 */
public final class AddressSet implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient Ipv4Networks ipv4;
    /** In order, and none inside another. */
    private final transient Network[] ipv6;
    /** A deserialised set is replaced by a new one, which is made from this. */
    private transient AddressList deserialised;

    private AddressSet(AddressList all) {
        List<Network> outermost = new ArrayList<>();
        Address end = null;

        all.ipv6.sort(null);
        for (Network network : all.ipv6) {
            if (end == null || end.compareTo(network.first()) < 0) {
                outermost.add(network);
                end = network.last();
            }
        }
        ipv4 = new Ipv4Networks(all.ipv4);
        ipv6 = outermost.toArray(new Network[0]);
    }

    /** All of them in order, with IPv4 first. */
    private Iterable<Network> networks() {
        return () -> Stream.concat(ipv4.stream(), Arrays.stream(ipv6)).iterator();
    }

    /**
     * Makes a set.
     *
     * @param lines the entries. Each string may have several lines.
     * @return the union of their networks
     * @throws IllegalArgumentException for a wrong line
     */
    public static AddressSet of(String... lines) {
        return of(Arrays.asList(lines));
    }

    /**
     * Makes a set, as from the lines of a file.
     *
     * @param lines as for {@link #of(String...)}
     * @return the union of their networks
     */
    public static AddressSet of(Collection<String> lines) {
        return new AddressSet(parse(lines));
    }

    /**
     * Reads a list to its end.
     *
     * @param text the list. The reader is not closed.
     * @return the union of its networks
     * @throws IOException if it cannot be read
     * @throws IllegalArgumentException for a wrong line
     */
    public static AddressSet read(Reader text) throws IOException {
        AddressList list = new AddressList();

        list.addLines(text);
        return new AddressSet(list);
    }

    /**
     * Reads a list in UTF-8, or in UTF-16 with a byte order mark.
     *
     * @param bytes the list. The stream is not closed.
     * @return the union of its networks
     * @throws IOException if it cannot be read
     * @throws IllegalArgumentException for a wrong line
     */
    public static AddressSet read(InputStream bytes) throws IOException {
        return read(AddressList.decode(bytes));
    }

    /**
     * Reads a file, as {@link #read(InputStream)} does.
     *
     * @param file the list
     * @return the union of its networks
     * @throws IOException if it cannot be read
     * @throws IllegalArgumentException for a wrong line, with the file's name
     */
    public static AddressSet read(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            return read(bytes);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ", " + e.getMessage());
        }
    }

    /**
     * Makes a larger set.
     *
     * @param more as for {@link #of(String...)}
     * @return the union of this set and those
     */
    public AddressSet with(String... more) {
        AddressList all = parse(Arrays.asList(more));

        for (Network network : networks()) {
            all.add(network);
        }
        return new AddressSet(all);
    }

    /**
     * {@return whether the address is in one of the networks}
     *
     * @param address the address to look up
     */
    public boolean contains(Address address) {
        return address.isIpv6 ? containsIpv6(address) : ipv4.hasAddress(address.low);
    }

    private boolean containsIpv6(Address address) {
        int from = 0;
        int to = ipv6.length;

        while (from < to) {
            int middle = from + to >>> 1;

            if (ipv6[middle].first().compareTo(address) <= 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return from > 0 && address.compareTo(ipv6[from - 1].last()) <= 0;
    }

    /** {@return whether it has no address} */
    public boolean isEmpty() {
        return ipv4.isEmpty() && ipv6.length == 0;
    }

    /**
     * {@return the networks in order, without those that lie inside others:
     * {@code [10.0.0.0/8, ::1]}}
     */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");

        for (Network network : networks()) {
            text.add(network.toString());
        }
        return text.toString();
    }

    private static AddressList parse(Collection<String> lines) {
        AddressList list = new AddressList();

        for (String text : lines) {
            list.addLines(text);
        }
        return list;
    }

    /**
     * Writes the networks.
     *
     * @serialData their number as an int. For each, as bytes: the size of its first address, that
     *     address, and its prefix length.
     * @param out where to
     * @throws IOException from the stream
     */
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeInt(ipv4.size() + ipv6.length);
        for (Network network : networks()) {
            byte[] address = network.first().bytes();

            out.writeByte(address.length);
            out.write(address);
            out.writeByte(network.prefixLength());
        }
    }

    /**
     * Reads and checks the networks.
     *
     * @param in where from
     * @throws IOException if one is impossible, or from the stream
     * @throws ClassNotFoundException from the stream
     */
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        int count = in.readInt();

        if (count < 0) {
            throw new InvalidObjectException("an AddressSet cannot have " + count + " networks");
        }
        deserialised = new AddressList();
        for (int i = 0; i < count; i++) {
            byte[] address = new byte[in.readUnsignedByte()];

            in.readFully(address);
            try {
                deserialised.add(Network.of(Address.of(address), in.readUnsignedByte()));
            } catch (IllegalArgumentException e) {
                throw new InvalidObjectException(e.getMessage());
            }
        }
    }

    /**
     * Puts the networks that were read in order.
     *
     * @return the set of them
     * @throws InvalidObjectException if the stream had none of this class's data
     */
    private Object readResolve() throws InvalidObjectException {
        if (deserialised == null) {
            throw new InvalidObjectException("an AddressSet lacks its networks");
        }
        return new AddressSet(deserialised);
    }
}
