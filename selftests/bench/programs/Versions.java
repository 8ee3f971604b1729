// SPDX-License-Identifier: GPL-2.0

/** Allocation: a persistent search tree, of which a window of old versions stays alive. */
public final class Versions extends Workload {
    record Node(int key, int priority, long[] payload, Node left, Node right) {
        Node with(Node newLeft, Node newRight) {
            return new Node(key, priority, payload, newLeft, newRight);
        }
    }

    /** A treap that copies the path to the new node. */
    private static Node put(Node tree, Node leaf) {
        if (tree == null) {
            return leaf;
        }
        if (leaf.key == tree.key) {
            return new Node(tree.key, tree.priority, leaf.payload, tree.left, tree.right);
        }
        if (leaf.key < tree.key) {
            Node left = put(tree.left, leaf);
            return left.priority <= tree.priority ? tree.with(left, tree.right)
                    : left.with(left.left, tree.with(left.right, tree.right));
        }
        Node right = put(tree.right, leaf);
        return right.priority <= tree.priority ? tree.with(tree.left, right)
                : right.with(tree.with(tree.left, right.left), right.right);
    }

    private static long total(Node tree) {
        return tree == null ? 0 : total(tree.left) + tree.payload[0] + total(tree.right);
    }

    private final Node[] history = new Node[4096];

    @Override
    long round() {
        Node tree = null;
        for (int version = 0; version < 8000; version++) {
            long[] payload = new long[1 + random(16)];
            payload[0] = version;
            tree = put(tree, new Node(random(5000), random(1 << 30), payload, null, null));
            history[version % history.length] = tree;
        }
        long digest = 0;
        for (int i = 0; i < history.length; i += 1024) {
            digest = mix(digest, total(history[i]));
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Versions().measure(arguments, 250225419);
    }
}
