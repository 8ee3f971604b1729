// SPDX-License-Identifier: GPL-2.0
package java.net;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import jdk.internal.misc.Unsafe;
import sun.nio.ch.KernelNet;
import sun.nio.ch.KernelSockets;

/** The natives of NetworkInterface. As on java, an interface without an address is left out. */
final class KernelInterfaces {
    private static final int IFF_UP = 0x1;
    private static final int IFF_BROADCAST = 0x2;
    private static final int IFF_LOOPBACK = 0x8;
    private static final int IFF_POINTOPOINT = 0x10;
    private static final int IFF_RUNNING = 0x40;
    private static final int IFF_MULTICAST = 0x1000;

    /** A struct kjvm_interface: an interface, or one of its addresses. */
    private record Entry(int index, int flags, int mtu, int family, int length, String name,
            byte[] bytes) {
        static Entry read(ByteBuffer from) {
            int index = from.getInt();
            int flags = from.getInt();
            int mtu = from.getInt();
            int family = from.get();
            int length = from.get() & 0xff;
            var name = new byte[16];
            var bytes = new byte[32];

            from.position(from.position() + 2).get(name).get(bytes);
            String padded = new String(name, StandardCharsets.UTF_8);
            return new Entry(index, flags, mtu, family, length,
                    padded.substring(0, padded.indexOf(0)), bytes);
        }

        boolean isIPv6() {
            return family == KernelSockets.AF_INET6;
        }

        byte[] address() {
            return Arrays.copyOf(bytes, isIPv6() ? 16 : 4);
        }
    }

    private KernelInterfaces() {
    }

    private static List<Entry> entries() throws SocketException {
        ByteBuffer records = KernelSockets.interfaces();
        var entries = new ArrayList<Entry>();

        while (records.hasRemaining()) {
            entries.add(Entry.read(records));
        }
        return entries;
    }

    /** The library leaves these private fields to its natives. */
    private static void fill(Object object, String field, Object value) {
        Unsafe unsafe = Unsafe.getUnsafe();
        long offset = unsafe.objectFieldOffset(object.getClass(), field);

        if (value instanceof Short number) {
            unsafe.putShort(object, offset, number);
        } else {
            unsafe.putReference(object, offset, value);
        }
    }

    /** Its constructor does nothing, and is private in Java 25. */
    private static InterfaceAddress newBinding() {
        try {
            return (InterfaceAddress) Unsafe.getUnsafe().allocateInstance(InterfaceAddress.class);
        } catch (InstantiationException e) {
            throw new InternalError(e);
        }
    }

    private static InterfaceAddress binding(Entry entry, InetAddress address) {
        InterfaceAddress binding = newBinding();

        fill(binding, "address", address);
        fill(binding, "maskLength", (short) entry.length());
        if (!entry.isIPv6() && (entry.flags() & IFF_BROADCAST) != 0) {
            fill(binding, "broadcast",
                    new Inet4Address(null, Arrays.copyOfRange(entry.bytes(), 4, 8)));
        }
        return binding;
    }

    /** An address of IPv6 gets its interface only by finding a like address there already. */
    private static NetworkInterface build(List<Entry> entries) throws SocketException {
        var addresses = new InetAddress[entries.size()];
        var bindings = new InterfaceAddress[entries.size()];
        Entry first = entries.get(0);
        var result = new NetworkInterface(first.name(), first.index(), addresses);

        Arrays.setAll(addresses, i -> entries.get(i).isIPv6()
                ? new Inet6Address(null, entries.get(i).address(), first.index())
                : new Inet4Address(null, entries.get(i).address()));
        for (int i = 0; i < addresses.length; i++) {
            try {
                if (entries.get(i).isIPv6()) {
                    addresses[i] = new Inet6Address(null, entries.get(i).address(), result);
                }
            } catch (UnknownHostException e) {
                throw new SocketException(e.getMessage());
            }
            bindings[i] = binding(entries.get(i), addresses[i]);
        }
        fill(result, "displayName", first.name());
        fill(result, "bindings", bindings);
        fill(result, "childs", new NetworkInterface[0]);
        return result;
    }

    /** Returns the interfaces that have an address which is wanted. */
    private static List<NetworkInterface> select(Predicate<Entry> wanted) throws SocketException {
        var selected = new ArrayList<NetworkInterface>();
        List<Entry> entries = entries();

        entries.removeIf(entry -> entry.family() == 0
                || entry.isIPv6() && !KernelNet.isIPv6Supported());
        for (int start = 0, end = 0; start < entries.size(); start = end) {
            boolean isWanted = false;

            while (end < entries.size() && entries.get(end).index() == entries.get(start).index()) {
                isWanted |= wanted.test(entries.get(end++));
            }
            if (isWanted) {
                selected.add(build(entries.subList(start, end)));
            }
        }
        return selected;
    }

    private static NetworkInterface find(Predicate<Entry> wanted) throws SocketException {
        List<NetworkInterface> found = select(wanted);

        return found.isEmpty() ? null : found.get(0);
    }

    private static Entry link(int index) throws SocketException {
        for (Entry entry : entries()) {
            if (entry.index() == index) {
                return entry;
            }
        }
        throw new SocketException("No such device");
    }

    private static boolean has(int index, int flags) throws SocketException {
        return (link(index).flags() & flags) == flags;
    }

    static void init() {
    }

    static NetworkInterface[] getAll() throws SocketException {
        List<NetworkInterface> all = select(entry -> true);

        return all.isEmpty() ? null : all.toArray(new NetworkInterface[0]);
    }

    static NetworkInterface getByName0(String name) throws SocketException {
        return find(entry -> entry.name().equals(name));
    }

    static NetworkInterface getByIndex0(int index) throws SocketException {
        return find(entry -> entry.index() == index);
    }

    static NetworkInterface getByInetAddress0(InetAddress address) throws SocketException {
        return find(entry -> Arrays.equals(entry.address(), address.getAddress()));
    }

    static boolean boundInetAddress0(InetAddress address) throws SocketException {
        for (Entry entry : entries()) {
            if (entry.family() != 0 && Arrays.equals(entry.address(), address.getAddress())) {
                return true;
            }
        }
        return false;
    }

    static boolean isUp0(String name, int index) throws SocketException {
        return has(index, IFF_UP | IFF_RUNNING);
    }

    static boolean isLoopback0(String name, int index) throws SocketException {
        return has(index, IFF_LOOPBACK);
    }

    static boolean isP2P0(String name, int index) throws SocketException {
        return has(index, IFF_POINTOPOINT);
    }

    static boolean supportsMulticast0(String name, int index) throws SocketException {
        return has(index, IFF_MULTICAST);
    }

    static int getMTU0(String name, int index) throws SocketException {
        return link(index).mtu();
    }

    static byte[] getMacAddr0(byte[] address, String name, int index) throws SocketException {
        Entry link = link(index);
        byte[] hardware = Arrays.copyOf(link.bytes(), link.length());

        return Arrays.equals(hardware, new byte[hardware.length]) ? null : hardware;
    }
}
