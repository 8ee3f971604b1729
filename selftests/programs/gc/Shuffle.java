// SPDX-License-Identifier: GPL-2.0
// Checks that objects moved between old holders during allocation are never lost.
// flags: -Xmx32m
public class Shuffle {
    static class Item {
        final int id;
        final long[] data;

        Item(int id) {
            this.id = id;
            data = new long[200];
            data[199] = id * 1_000_003L;
        }
    }

    static class Holder { Item item; }

    static final int COUNT = 4000;
    static final Holder[] holders = new Holder[COUNT];
    static final Item[] shelf = new Item[COUNT];
    static final byte[][] ageing = new byte[160][];
    static int seed = 42;

    static int pick() {
        seed = seed * 1664525 + 1013904223;
        return (seed >>> 8) % COUNT;
    }

    static String audit() {
        boolean[] seen = new boolean[2 * COUNT];
        long order = 0;
        int intact = 0;
        for (int i = 0; i < 2 * COUNT; i++) {
            Item item = i < COUNT ? holders[i].item : shelf[i - COUNT];
            if (!seen[item.id] && item.data[199] == item.id * 1_000_003L) intact++;
            seen[item.id] = true;
            order = order * 31 + item.id;
        }
        return intact + " intact, order " + order;
    }

    public static void main(String[] args) {
        for (int i = 0; i < COUNT; i++) {
            holders[i] = new Holder();
            holders[i].item = new Item(i);
            shelf[i] = new Item(COUNT + i);
        }
        System.gc();
        for (int round = 1; round <= 6; round++) {
            for (int i = 0; i < 2000; i++) {
                Holder from = holders[pick()];
                Item carried = from.item; // for a while only this local refers to it
                from.item = null;
                ageing[i % ageing.length] = new byte[12_000];
                for (int hop = 0; hop < 4; hop++) {
                    int slot = pick();
                    Item displaced = shelf[slot];
                    shelf[slot] = carried;
                    carried = displaced;
                }
                from.item = i % 8 == 0 ? new Item(carried.id) : carried;
            }
            System.out.println("round " + round + ": " + audit());
        }
    }
}
