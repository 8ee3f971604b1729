// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.*;

import java.io.*;
import java.nio.charset.Charset;
import java.util.*;
import kjvm.net.Address;
import kjvm.net.AddressSet;

/** AddressSet reads lists as people save them, and both it and Address can be serialised. */
public class AddressLists {
    private static final String LIST = "\ufeff# B\u00fcro\r\n\r\n\t10.0.0.0/8\t; SBL1\r\n"
            + "  192.0.2.7\u00a0// one host\r\ufefffe80::/10";

    public static void main(String[] args) throws Exception {
        for (String line : List.of("", " # c", LIST, "10.1.2.3/255.255.0.0", "10.0.0.0\t255.0.0.0",
                "fe80::/ffc0::", "10.0.0.1-10.0.0.9", "10.0.0.4 \u2013 7", "0.0.0.0-255.255.255.255",
                "::ffff:ffff:ffff:ffff-0:0:0:1::1", "10.0.0.0/", "10.0.0.0/255.0.255.0",
                "10.0.0.0/ffff::", "10.0.0.9-10.0.0.1", "10.0.0.1-::1", "10.0.0.0 0.0.0.255",
                "fe80::1%eth0", "\n\r\n\r1.2.3\u001b", "1".repeat(5000))) {
            show(() -> AddressSet.of(line));
        }
        show(() -> AddressSet.of(List.of("", "::1\n", "::2\n::3", "wrong")));
        for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
            show(() -> AddressSet.read(new ByteArrayInputStream(LIST.getBytes(charset))));
        }
        show(() -> AddressSet.read(new ByteArrayInputStream(new byte[0])));
        show(() -> AddressSet.read(new StringReader(LIST + "\nwrong\n")));
        rangesHaveExactlyTheirAddresses();

        Address address = Address.of("192.0.2.1");
        byte[] set = bytesOf(AddressSet.of(LIST));
        byte[] single = bytesOf(address);

        show(() -> ((Map<?, ?>) read(bytesOf(new HashMap<>(Map.of(address, "kept"))))).get(address));
        show(() -> read(set));
        // The last prefix length, and a bit above the address's 32.
        set[set.length - 2] = (byte) 129;
        single[single.length - 5] = 1;
        show(() -> read(set));
        show(() -> read(single));
    }

    private static void rangesHaveExactlyTheirAddresses() {
        Random random = new Random(1);
        int wrong = 0;

        for (int round = 0; round < 40; round++) {
            int first = random.nextInt(256);
            int last = first + random.nextInt(256 - first);
            AddressSet set = AddressSet.of("10.0.0." + first + "-10.0.0." + last);

            for (int i = 0; i < 256; i++) {
                boolean has = set.contains(Address.of(new byte[] {10, 0, 0, (byte) i}));

                wrong += has == (i >= first && i <= last) ? 0 : 1;
            }
        }
        System.out.println(wrong + " wrong");
    }

    private static void show(java.util.concurrent.Callable<Object> action) throws Exception {
        try {
            System.out.println(action.call());
        } catch (IllegalArgumentException | InvalidObjectException e) {
            System.out.println(e.getMessage());
        }
    }

    private static byte[] bytesOf(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    private static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }
}
