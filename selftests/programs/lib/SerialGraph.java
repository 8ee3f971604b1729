// SPDX-License-Identifier: GPL-2.0
// Checks serialization of cyclic graphs, transient fields, custom hooks, enums and default version numbers.
import java.io.*;
import java.util.*;

public class SerialGraph {
    enum Colour { RED, GREEN }

    static class Plain {
        int origin = 1;
    }

    static class Node extends Plain implements Serializable {
        private static final long serialVersionUID = 5;
        final String name;
        transient int cache = 99;
        transient long extra;
        Node next;
        Colour colour = Colour.GREEN;
        double[] weights = {-0.0, Double.NaN, 2.5};

        Node(String name) { this.name = name; origin = 2; }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeLong(name.length() * 1000L);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            extra = in.readLong();
        }
    }

    static class Unversioned implements Serializable {
        static final List<String> SEEN = new ArrayList<>();
        protected volatile short field;
        public void touch(int[] values) {}
    }

    static byte[] write(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    static Object read(byte[] bytes) throws Exception { return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject(); }

    public static void main(String[] args) throws Exception {
        Node head = new Node("head");
        head.next = new Node("the tail");
        head.next.next = head;
        byte[] bytes = write(head);
        System.out.println("stream: " + bytes.length + " bytes, hash " + Arrays.hashCode(bytes));
        Node copy = (Node) read(bytes);
        System.out.println("cycle: " + copy.name + " > " + copy.next.name + " > same " + (copy.next.next == copy));
        System.out.println("transient: " + copy.cache + " custom " + copy.extra + " " + copy.next.extra);
        System.out.println("superclass constructor: " + copy.origin);
        System.out.println("enum and array: " + (copy.colour == Colour.GREEN) + " " + Arrays.toString(copy.weights));
        System.out.println("collections: " + read(write(new TreeMap<>(Map.of("b", List.of(1L, 'c'), "a", new LinkedList<>())))));
        System.out.println("string bytes: " + HexFormat.of().formatHex(write("\0\u20ac")));
        System.out.println("default version: " + ObjectStreamClass.lookup(Unversioned.class).getSerialVersionUID());
        System.out.println("array version: " + ObjectStreamClass.lookup(int[].class).getSerialVersionUID());
        try {
            write(new Object[] {new Plain()});
        } catch (NotSerializableException e) {
            System.out.println("not serializable: " + e.getClass().getName());
        }
        try {
            read(Arrays.copyOf(bytes, 20));
        } catch (IOException e) {
            System.out.println("truncated: " + e.getClass().getName());
        }
    }
}
