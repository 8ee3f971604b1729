// SPDX-License-Identifier: GPL-2.0

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * One random method. In the forms of its statements, $T is a block, $K the block of a loop, $c that
 * loop's counter and label, and $u a name of the statement's own.
 */
final class Method extends Expressions {
    private static final String[] SIMPLE = {
        "$i = $I;", "$i = $I;", "$i += $I;", "$i ^= $I;", "$l = $L;", "$l += $L;", "$f = $F;",
        "$d = $D;", "$d += $D;", "$z = $Z;", "$b = $B;", "$b = $B;", "$h = $H;", "$o = $O;", "$s = $S;",
        "$w = $I;", "$w += $I;", "$A[$X] = $I;", "$A[$X] += $I;", "bytes[$X] += $I;",
        "chars[$X] = (char) $I;", "shorts[$X] = (short) $I;", "longs[$X] = $L;", "floats[$X] = $F;",
        "doubles[$X] = $D;", "flags[$X] = $Z;", "grid[$I & 3][$X] = $I;", "boxes[$X] = new Box($I, $B);",
        "objects[$X] = $O;", "((Object[]) boxes)[$X] = $R ? $O : new Box($I);", "$b.i = $I;",
        "$B.i += $I;", "$B.l = $L;", "$B.f = $F;", "$B.d = $D;", "$B.small += $I;", "$B.letter++;",
        "$B.shared = $I;", "$b.next = $B;", "count += $I;", "total ^= $L;", "note($L);", "note($I);",
        "$a = new int[$R ? -1 : 8 + ($I & 7)];", "$a = $R ? null : $A;", "$a = $A.clone();",
        "System.arraycopy($A, $I & 3, $A, $I & 3, $R ? 99 : 4);", "Arrays.fill($A, $I);",
        "if ($R) kept = new Box($I, $b);", "if ($R) throw new Failure($I);", "if ($R) return $I;",
        "if (n == 200 && collections++ < 2) System.gc();", "atomic.compareAndSet($I, $I);",
        "{\nint $u = $i;\n$i = $i;\n$i = $u;\n}", "{\nint $u = $I;\n$p = (x, y) -> x * $u - y;\n}",
        "{\nBox $u = $B;\n$p = (x, y) -> $u.add(x) + y;\n}",
    };

    private static final String[] COMPOUND = {
        "if ($Z) {\n$T}", "if ($Z) {\n$T} else {\n$T}", "if ($R) {\n$T}",
        "switch ($I & 7) {\ncase 0:\n$Tbreak;\ncase 1:\ncase 2:\n$Tcase 4:\n$Tbreak;\ndefault:\n$T}",
        "switch ($I) {\ncase Integer.MIN_VALUE:\n$Tcase -1:\n$Tbreak;\ncase 1:\ncase 1000:\n$T}",
        "switch ($S) {\ncase \"kernel\":\n$Tbreak;\ndefault:\n$T}",
        "try {\n$T} catch (RuntimeException $u) {\ncaught($u);\n$T}",
        "try {\n$T} catch (ArithmeticException | IndexOutOfBoundsException $u) {\n$T}",
        "try {\n$T} catch (Failure $u) {\n$i += $u.code;\n} finally {\n$T}", "try {\n$T} finally {\n$T}",
        "synchronized ($B) {\n$T}", "synchronized ($b) {\n$T}", "synchronized (new Object()) {\n$T}",
        "if ($O instanceof Box $u) {\n$i += $u.i;\n$T}",
    };

    private static final String[] LOOPS = {
        "for (int $c = 0; $c < 8; $c++) {\n$K}", "for (int $c = 1; $c < 7; $c++) {\n$K}",
        "for (int $c = 0; $c < $A.length; $c++) {\n$K}", "for (int $c = 7; $c >= 0; $c--) {\n$K}",
        "for (int $c = $A.length - 1; $c > 0; $c -= 2) {\n$K}",
        "for (int $c = 0, $u = $I & 7; $c <= $u; $c++) {\n$K}",
        "for (int $c = $R ? -1 : 0, $u = $R ? 18 : 8; $c < $u; $c += 3) {\n$K}",
        "for (int $c = Integer.MAX_VALUE - 4; $c > 0; $c++) {\n$K}",
        "for (int $c = 0; $c < 7 && $Z; $c++) {\n$K}", "for (int $c : $A) {\n$K}",
        "for (int $c : LIST) {\n$K}", "{\nint $c = 0;\ndo {\n$K} while (++$c < 5);\n}",
        "for (long $u = 0; $u < 6; $u++) {\nint $c = (int) $u;\n$K}",
    };

    private static final int TRIPS = 8;
    private static final int MAX_COST = 2500;

    private final int number;
    private final int expressionDepth = 1 + random.nextInt(3);
    private int names;
    private String loopCounter;
    private int statementsLeft = 2 + random.nextInt(random.nextBoolean() ? 6 : 30);

    /** @param calleeCosts the cost of each earlier method, which this one may call */
    Method(Random random, List<Integer> calleeCosts) {
        super(random, calleeCosts);
        number = calleeCosts.size();
    }

    Node generate() {
        List<Node> body = new ArrayList<>();
        while (statementsLeft > 0) {
            body.add(statement());
        }
        if (random.nextInt(5) == 0) {
            body.add(random.nextInt(body.size()), fill(Node.Kind.STATEMENTS,
                    "if (depth > 0) $i += m" + number + "(n, depth - 1, $I, $L, $D, $B);\n", 1));
        }
        Node result = fill(Node.Kind.INT, "$I", expressionDepth);
        // A variable that is not noted is dead early, or does not escape.
        for (String name : declarations.keySet()) {
            if ("ilfdabs".contains(name.substring(0, 1)) && random.nextInt(4) > 0) {
                body.add(new Node(Node.Kind.STATEMENTS, "note(" + name + ");\n"));
            }
        }
        declarations.values().forEach(text -> body.add(0, new Node(Node.Kind.STATEMENTS, text)));
        return new Node(Node.Kind.STATEMENTS, "\nstatic " + any("", "", "", "", "synchronized ") + "int m"
                + number + "(int n, int depth, int a, long b, double c, Box box) {\n@return @;\n}\n",
                Node.sequence(body), result);
    }

    private Node statement() {
        int choice = statementsLeft-- > 1 ? random.nextInt(10) : 9;
        String counter = "k" + names++;
        String form = favourite(SIMPLE);
        if (choice < 2 && counters.size() < 3 && cost < MAX_COST) {
            form = favourite(LOOPS).replaceFirst("for |do ", "\\$c: $0").replace("$c", counter);
        } else if (choice < 4) {
            form = favourite(COMPOUND);
        } else if (choice == 4 && !counters.isEmpty()) {
            form = any("if ($Z) break $k;", "if ($Z) continue $k;");
        }
        loopCounter = counter;
        return fill(Node.Kind.STATEMENTS, form.replace("$u", "u" + counter) + "\n", expressionDepth);
    }

    @Override
    Object expand(char mark, int depth) {
        if (mark == 'T') {
            return block();
        }
        if (mark != 'K') {
            return super.expand(mark, depth);
        }
        counters.add(loopCounter);
        repeats *= TRIPS;
        Node body = block();
        repeats /= TRIPS;
        counters.remove(counters.size() - 1);
        return body;
    }

    private Node block() {
        List<Node> statements = new ArrayList<>();
        do {
            statements.add(statement());
        } while (statementsLeft > 0 && random.nextInt(3) > 0);
        return Node.sequence(statements);
    }
}
