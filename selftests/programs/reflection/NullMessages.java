// SPDX-License-Identifier: GPL-2.0
// Checks the message of a NullPointerException for each instruction and each kind of expression.
import java.util.*;

public class NullMessages extends Outcome {
    static class Node {
        Node next, nodes[];
        int index;
        long wide;
        private void own() { }
        Node none(String[][] a, StringBuilder b, Object c, long d, List<?> e, Objects f) { return null; }
        int viaThis() { return next.index; }
    }

    static Node missing;
    static Node nothing() { return null; }
    static int zero() { return 0; }

    static void instructions() {
        int[] ints = null; long[] longs = null; float[] floats = null; double[] doubles = null;
        Object[] objects = null; boolean[] booleans = null; char[] chars = null; short[] shorts = null;
        for (Value value : new Value[] {
                () -> ints[0], () -> longs[0], () -> floats[0], () -> doubles[0], () -> objects[0],
                () -> booleans[0], () -> chars[0], () -> shorts[0], () -> ints[0] = 1, () -> longs[0] = 1,
                () -> floats[0] = 1, () -> doubles[0] = 1, () -> objects[0] = 1, () -> booleans[0] = true,
                () -> chars[0] = 1, () -> shorts[0] = 1, () -> ints.length, () -> ints.clone(),
                () -> missing.index, () -> missing.wide = 1, () -> missing.wide++,
                () -> missing.none(null, null, null, 0, null, null), () -> ((String) null).length(),
                () -> ((List<?>) null).size(), () -> missing.hashCode(), () -> (int) (Integer) null,
                () -> { throw null; }, () -> { missing.own(); return 0; },
                () -> { synchronized (missing) { return 0; } }})
            show("instruction", value);
    }

    static void expressions() {
        Node node = new Node(), loop = new Node();
        node.nodes = new Node[1000];
        loop.next = loop;
        loop.nodes = new Node[] {loop, null};
        int[] indexes = {0};
        byte[] bytes = {0};
        for (Value value : new Value[] {
                () -> node.next.next, () -> node.viaThis(), () -> nothing().next,
                () -> node.none(null, null, null, 0, null, null).next, () -> new Node().next.next,
                () -> node.nodes[5].next, () -> node.nodes[100].next, () -> node.nodes[999].next,
                () -> node.nodes[zero()].next, () -> node.nodes[node.index + 1].next,
                () -> node.nodes[node.index].next, () -> node.nodes[bytes[0]].next,
                () -> node.nodes[indexes[indexes[indexes[0]]]].next, () -> (new Node[1])[0].next,
                () -> loop.next.next.next.next.next.next.nodes[1].next,
                () -> loop.nodes[0].nodes[0].nodes[0].nodes[1].next,
                () -> loop.nodes[0].nodes[0].next.nodes[1].next,
                () -> List.of(node).get(0).next.next, () -> (zero() == 0 ? missing : node).next,
                () -> (node.next = nothing()).next, () -> ((Node) (Object) missing).next})
            show("expression", value);
    }

    int locals(int which, long wide, Node passed) {
        Node local = null;
        switch (which) {
        case 0: return passed.index;
        case 1: return local.index;
        case 2: passed = nothing(); return passed.index;
        case 3:
            if (wide == 0)
                passed = nothing();
            return passed.index;
        case 4:
            try {
                passed = nothing();
                throw new IllegalStateException();
            } catch (IllegalStateException e) {
                return passed.index;
            }
        case 5:
            for (int i = 0; i < 2; i++) {
                which += passed.index;
                passed = passed.next;
            }
            return 0;
        case 6:
            if (wide == 0)
                wide++;
            else
                passed = nothing();
            return passed.index;
        default:
            which++;
            return (new Node[9])[which].index;
        }
    }

    public static void main(String[] args) {
        instructions();
        expressions();
        for (int i = 0; i < 8; i++) {
            int which = i;
            show("local", () -> new NullMessages().locals(which, 0, null));
        }
        show("explicit", () -> { throw new NullPointerException(); });
        show("native", () -> Object.class.isAssignableFrom(null));
        show("library", () -> new String((char[]) null));
        show("hidden frame", () -> { java.util.function.Function<String, ?> f = String::trim; return f.apply(null); });
        show("filled again", () -> {
            try {
                return missing.next;
            } catch (NullPointerException e) {
                return e.fillInStackTrace().getMessage();
            }
        });
    }
}
