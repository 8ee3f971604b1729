// SPDX-License-Identifier: GPL-2.0

import kjvm.memory.ObjectView;

/**
 * Where the fields of an object lie.
 *
 * <pre>kjvm run [-XX:FieldsAllocationStyle=0] [-XX:-CompactFields] FieldLayout.java</pre>
 */
public class FieldLayout {
    static class Order {
        String customer;
        boolean paid;
        long number;
        short quantity;
    }

    static class Parcel extends Order {
        double weight;
        char zone;
    }

    public static void main(String[] arguments) {
        System.out.println(ObjectView.of(new Parcel()));
    }
}
