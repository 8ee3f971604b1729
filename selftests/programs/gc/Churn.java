// SPDX-License-Identifier: GPL-2.0
// Checks that a long-lived tree, and young objects reachable only from it, survive heavy allocation.
// flags: -Xmx32m
public class Churn {
    static class Node {
        Node left, right;
        byte tag;
        long key;
        int[] payload;
    }

    static byte[] garbage;

    static Node build(int depth, long key) {
        Node node = new Node();
        node.key = key * 0x9E3779B97F4A7C15L;
        node.tag = (byte) key;
        node.payload = new int[] {depth, (int) key};
        if (depth > 0) {
            node.left = build(depth - 1, 2 * key);
            node.right = build(depth - 1, 2 * key + 1);
        }
        return node;
    }

    static long checksum(Node node) {
        if (node == null) return 1;
        long own = node.key + node.tag + node.payload[0] + 7L * node.payload[node.payload.length - 1];
        return own + 31 * checksum(node.left) + 17 * checksum(node.right);
    }

    public static void main(String[] args) {
        Node root = build(11, 1);
        System.gc();
        System.out.println("built: " + checksum(root));
        int path = 1, dirty = 0;
        for (int round = 1; round <= 8; round++) {
            for (int i = 0; i < 500; i++) {
                path = path * 1103515245 + 12345;
                Node node = root;
                for (int level = 0; level < 9; level++) node = (path >> (12 + level) & 1) == 0 ? node.left : node.right;
                node.payload = new int[1000];
                node.payload[999] = path;
                node.left = build(1, path);
                garbage = new byte[40_000];
                if (garbage[0] != 0 || garbage[20_000] != 0 || garbage[39_999] != 0) dirty++;
                garbage[0] = garbage[20_000] = garbage[39_999] = -1;
            }
            System.out.println("round " + round + ": " + checksum(root));
        }
        System.gc();
        System.out.println("after a full collection: " + checksum(root));
        System.out.println("new arrays not zeroed: " + dirty);
    }
}
