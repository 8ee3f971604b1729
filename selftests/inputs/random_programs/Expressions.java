// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Random expressions for one method. Each is made from a form, in which $I, $L, $F, $D, $Z, $B, $H,
 * $O and $S stand for an expression of each {@link Node.Kind}, and $i, $l and so on for a variable.
 * The other marks are in {@link #expand}.
 */
class Expressions {
    /** The calls of each method. A condition on their number changes its mind after the warm-up. */
    static final int ROUNDS = 300;

    private static final String LETTERS = "ILFDZBHOS";

    private static final String[] COMPARISONS = { "<", "<=", ">", ">=", "==", "!=" };

    private static final String[][] LEAVES = {
        { "$i", "$i", "$i", "$k", "$k", "$#", "$#", "n", "a", "0", "1", "-1", "2", "31", "32", "255",
          "65536", "Integer.MIN_VALUE", "Integer.MAX_VALUE", "count" },
        { "$l", "$l", "$l", "b", "0L", "-1L", "$#L", "0xffffffffL", "0x80000000L", "Long.MIN_VALUE",
          "Long.MAX_VALUE", "0x123456789abcdefL", "total" },
        { "$f", "$f", "$f", "$#f", "0f", "-0f", "0.1f", "Float.NaN", "Float.MAX_VALUE",
          "Float.MIN_VALUE", "Float.NEGATIVE_INFINITY" },
        { "$d", "$d", "$d", "$d", "c", "$#d", "0d", "-0d", "0.1", "1e19", "Double.NaN",
          "Double.MIN_VALUE", "Double.POSITIVE_INFINITY" },
        { "$z", "$R", "($i $? $i)", "((n & 1) == 0)", "($k $? $#)" },
        { "$b", "$b", "$b", "box", "kept", "new Box($i)" },
        { "$h", "$h", "SHAPES[0]", "SHAPES[n & 1]", "SHAPES[n % 4]" },
        { "$o", "$o", "((Object) $b)", "((Object) $h)", "objects[n & 7]" },
        { "$s", "\"kernel\"", "\"\\u0141\\u00f3d\\u017a\"" },
    };

    private static final String[][] FORMS = {
        { "($I + $I)", "($I - $I)", "($I * $I)", "($I & $I)", "($I | $I)", "($I ^ $I)", "(- $I)",
          "(~$I)", "($I << $I)", "($I >> $I)", "($I >>> $I)", "($I / $N)", "($I % $N)", "($I + $#)",
          "($I * $#)", "((int) (byte) $I)", "((int) (short) $I)", "((int) (char) $I)", "((int) $L)",
          "((int) $F)", "((int) $D)", "($Z ? $I : $I)", "($i++)", "($i += $I)", "$A[$X]", "$A[$X]",
          "$A.length", "((int) bytes[$X])", "((int) chars[$X])", "((int) shorts[$X])", "$B.i", "$b.i",
          "((int) $B.small)", "((int) $B.letter)", "$B.get()", "$B.add($I)", "$B.shared",
          "$H.area($I)", "$H.area($I)", "$H.sides()", "((Sized) $H).size()", "$p.applyAsInt($I, $I)",
          "apply(x -> x * $# + 1, $I)", "Integer.valueOf($I).intValue()", "((int) $w)",
          "Math.min($I, $I)", "Math.max($I, $I)", "Math.abs($I)", "Math.floorMod($I, $N)",
          "Math.addExact($I, $#)", "Integer.compare($I, $I)", "Integer.compareUnsigned($I, $I)",
          "Integer.bitCount($I)", "Integer.numberOfLeadingZeros($I)", "Integer.rotateLeft($I, $I)",
          "Integer.reverseBytes($I)", "Long.compare($L, $L)", "Long.numberOfTrailingZeros($L)",
          "Double.compare($D, $D)", "Float.floatToIntBits($F)", "$S.length()", "$S.hashCode()",
          "((int) $S.charAt($I & 3))", "new Pair($I, $L).first()", "new Pair($I, $L).hashCode()",
          "(new int[] { $I, $I })[$I & 1]", "($R ? Lazy.VALUE : $I)", "atomic.addAndGet($I)",
          "grid[$I & 3][$X]", "fibonacci($I & 3)", "check($I, $R)", "$C", "$C", "$C" },
        { "($L + $L)", "($L - $L)", "($L * $L)", "($L & $L)", "($L | $L)", "($L ^ $L)", "(- $L)",
          "($L << $I)", "($L >> $I)", "($L >>> $I)", "($L / $N)", "($L % $N)", "($L / ($L | 1))",
          "($L % ($L | 1))", "((long) $I)", "((long) $I)", "($I & 0xffffffffL)", "((long) $F)",
          "((long) $D)", "($Z ? $L : $L)", "longs[$X]", "$B.l", "Math.max($L, $L)", "Math.abs($L)",
          "Long.rotateRight($L, $I)", "Long.reverseBytes($L)", "Math.multiplyHigh($L, $L)",
          "Double.doubleToLongBits($D)", "Long.valueOf($L).longValue()", "new Pair($I, $L).second()" },
        { "($F + $F)", "($F - $F)", "($F * $F)", "($F / $F)", "($F % $F)", "(- $F)", "((float) $I)",
          "((float) $L)", "((float) $D)", "($Z ? $F : $F)", "floats[$X]", "$B.f", "Math.abs($F)",
          "Math.min($F, $F)", "Float.intBitsToFloat($I)" },
        { "($D + $D)", "($D - $D)", "($D * $D)", "($D / $D)", "($D % $D)", "(- $D)", "((double) $I)",
          "((double) $L)", "((double) $F)", "($D * $D + $D)", "($Z ? $D : $D)", "doubles[$X]", "$B.d",
          "Math.sqrt($D)", "Math.abs($D)", "Math.max($D, $D)", "Math.floor($D)",
          "Double.valueOf($D).doubleValue()" },
        { "($I $? $I)", "($I $? $I)", "($I $? 0)", "($L $? $L)", "($F $? $F)", "($D $? $D)", "(!$Z)",
          "($Z && $Z)", "($Z || $Z)", "($Z ^ $Z)", "(($I & $#) == 0)", "($B == $B)", "($b == null)",
          "($B.next != null)", "($O instanceof Box)", "($O instanceof Shape)", "($O instanceof Sized)",
          "($O instanceof Object[])", "($H instanceof Square)", "($H.getClass() == Circle.class)",
          "flags[$X]", "$S.equals($S)", "Thread.holdsLock($B)", "$R" },
        { "new Box($I)", "new Box($I)", "new Box($I, $B)", "new Crate($I)", "$B.copy()",
          "$B.nextOrSelf()", "($Z ? $B : $B)", "($R ? null : $B)", "keep($B, $R)",
          "($R ? (Box) $O : $B)", "boxes[$X]" },
        { "((Shape) new Square($I))", "((Shape) new Circle($I))", "($Z ? $H : $H)", "SHAPES[$I & 3]",
          "($R ? Lazy.shape() : $H)", "($R ? null : $H)", "$H.grown()" },
        { "((Object) $B)", "((Object) $H)", "((Object) $S)", "((Object) Integer.valueOf($I))",
          "((Object) $A)", "((Object) boxes)", "($Z ? $O : $O)", "($R ? null : $O)", "objects[$X]" },
        { "(\"n\" + $I + \"..\")", "(\"long\" + $L + $Z)", "($Z ? $S : $S)", "($R ? null : $S)",
          "new StringBuilder(\"text\").append($I).append((char) $I).toString()" },
    };

    /** For each letter of a variable, its type and the forms of its first value. */
    private static final Map<Character, String[]> VARIABLES = Map.ofEntries(
            Map.entry('i', new String[] { "int", "a", "n", "n * 7 - 50", "0", "(int) b" }),
            Map.entry('l', new String[] { "long", "b", "a", "n * 0x9e3779b97f4a7c15L" }),
            Map.entry('f', new String[] { "float", "(float) c", "n / 3f" }),
            Map.entry('d', new String[] { "double", "c", "n * 0.37", "1.5" }),
            Map.entry('z', new String[] { "boolean", "a > 0", "false" }),
            Map.entry('b', new String[] { "Box", "box", "new Box(a)", "new Box(n, box)" }),
            Map.entry('h', new String[] { "Shape", "SHAPES[1]", "SHAPES[n & 3]", "new Square(n)" }),
            Map.entry('o', new String[] { "Object", "box", "objects[n & 7]" }),
            Map.entry('s', new String[] { "String", "\"start\"" }),
            Map.entry('w', new String[] { "Integer", "a", "n" }),
            Map.entry('a', new String[] { "int[]", "ints", "new int[8]", "new int[8 + n % 9]" }),
            Map.entry('p', new String[] { "IntBinaryOperator", "Integer::sum", "(x, y) -> x ^ y" }));

    final Random random;

    /** The variables used so far, each with its declaration. */
    final Map<String, String> declarations = new TreeMap<>();

    /** The counters of the loops around the present place. */
    final List<String> counters = new ArrayList<>();

    /** Roughly, the steps that the method takes so far, and how often the present place is reached. */
    int cost;
    int repeats = 1;

    private final List<Integer> calleeCosts;
    private final long taste;
    private final int variety;

    Expressions(Random random, List<Integer> calleeCosts) {
        this.random = random;
        this.calleeCosts = calleeCosts;
        taste = random.nextLong() | (random.nextBoolean() ? random.nextLong() : 0);
        variety = 1 + random.nextInt(4);
    }

    final String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Each method avoids some forms. So it uses the others often enough for them to meet. */
    final String favourite(String[] forms) {
        String form = any(forms);
        for (int tries = 0; tries < 20 && (taste >> form.hashCode() & 1) == 0; tries++) {
            form = any(forms);
        }
        return form;
    }

    final Node fill(Node.Kind kind, String form, int depth) {
        StringBuilder text = new StringBuilder();
        List<Node> children = new ArrayList<>();
        for (int at = 0; at < form.length(); at++) {
            Object part = form.charAt(at) == '$' ? expand(form.charAt(++at), depth) : form.charAt(at);
            if (part instanceof Node child) {
                children.add(child);
            }
            text.append(part instanceof Node ? "@" : part);
        }
        cost += repeats;
        return new Node(kind, text.toString(), children);
    }

    /** The node or the text that a mark stands for. */
    Object expand(char mark, int depth) {
        int kind = LETTERS.indexOf(mark);
        if (kind >= 0) {
            boolean isLeaf = depth <= 0 || random.nextInt(4) == 0;
            return fill(Node.Kind.values()[kind], isLeaf ? any(LEAVES[kind]) : favourite(FORMS[kind]),
                    depth - 1);
        }
        return switch (mark) {
            case '#' -> random.nextInt(random.nextBoolean() ? 10 : 1000);
            case '?' -> any(COMPARISONS);
            case 'k' -> counters.isEmpty() ? "n" : any(counters.toArray(String[]::new));
            case 'A' -> random.nextInt(3) == 0 ? "ints" : variable('a');
            case 'N' -> divisor(depth);
            case 'X' -> index(depth);
            case 'R' -> rareCondition();
            case 'C' -> call(depth);
            default -> variable(mark);
        };
    }

    private String variable(char letter) {
        String[] row = VARIABLES.get(letter);
        String name = letter + "" + random.nextInt(letter == 'i' ? variety + 1 : (variety + 1) / 2);
        declarations.computeIfAbsent(name,
                key -> row[0] + " " + key + " = " + row[1 + random.nextInt(row.length - 1)] + ";\n");
        return name;
    }

    private Node divisor(int depth) {
        return fill(Node.Kind.INT, any("($I | 1)", "($I | 1)", "($R ? 0 : $I | 1)", "-1", "2", "3", "7",
                "-8", "10", "1024", "1000003", "Integer.MIN_VALUE", "($# + 1)"), depth);
    }

    /** Every array has at least 8 elements, so most of these are within bounds. */
    private Node index(int depth) {
        String form = !counters.isEmpty() && random.nextBoolean()
                ? any("$k", "$k", "$k", "$k", "($k + 1)", "($k - 1)", "(7 - $k)", "($k >> 1)")
                : any("($I & 7)", "($I & 7)", "($I >>> 29)", "(n % 8)", "0", "7", "($R ? $I : 3)");
        return fill(Node.Kind.INT, form, depth - 1);
    }

    private Node rareCondition() {
        int late = ROUNDS / 2 + random.nextInt(ROUNDS / 2);
        return new Node(Node.Kind.BOOLEAN, any("(n == " + late + ")", "(n == " + late + ")",
                "(n > " + (late + ROUNDS) / 2 + ")", "(n % 41 == " + late % 41 + ")"));
    }

    private Node call(int depth) {
        int callee = random.nextInt(calleeCosts.size() + 1);
        if (callee == calleeCosts.size() || calleeCosts.get(callee) * repeats > 1500) {
            return fill(Node.Kind.INT, "$I", depth);
        }
        cost += calleeCosts.get(callee) * repeats;
        return fill(Node.Kind.INT, "m" + callee + "(n, 0, $I, $L, $D, $B)", depth - 1);
    }
}
