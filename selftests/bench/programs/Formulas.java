// SPDX-License-Identifier: GPL-2.0

/** Polymorphic calls: a tree-walking evaluator, and a visitor over the same trees. */
public final class Formulas extends Workload {
    interface Formula {
        int evaluate(int[] cells);

        int accept(Visitor visitor);
    }

    interface Visitor {
        int leaf(Formula leaf);

        int branch(Formula left, Formula right);
    }

    abstract static class Leaf implements Formula {
        @Override
        public int accept(Visitor visitor) {
            return visitor.leaf(this);
        }
    }

    static final class Constant extends Leaf {
        private final int value;

        Constant(int value) {
            this.value = value;
        }

        @Override
        public int evaluate(int[] cells) {
            return value;
        }
    }

    static final class Cell extends Leaf {
        private final int index;

        Cell(int index) {
            this.index = index;
        }

        @Override
        public int evaluate(int[] cells) {
            return cells[index];
        }
    }

    enum Operator {
        ADD { @Override int apply(int a, int b) { return a + b; } },
        SUBTRACT { @Override int apply(int a, int b) { return a - b; } },
        MULTIPLY { @Override int apply(int a, int b) { return a * b; } },
        DIVIDE { @Override int apply(int a, int b) { return b == 0 ? a : a / b; } },
        LARGER { @Override int apply(int a, int b) { return a > b ? a : b; } };

        abstract int apply(int a, int b);
    }

    record Binary(Operator operator, Formula left, Formula right) implements Formula {
        @Override
        public int evaluate(int[] cells) {
            return operator.apply(left.evaluate(cells), right.evaluate(cells));
        }

        @Override
        public int accept(Visitor visitor) {
            return visitor.branch(left, right);
        }
    }

    record Choice(Formula test, Formula even, Formula odd) implements Formula {
        @Override
        public int evaluate(int[] cells) {
            return (test.evaluate(cells) % 2 == 0 ? even : odd).evaluate(cells);
        }

        @Override
        public int accept(Visitor visitor) {
            return visitor.branch(even, odd);
        }
    }

    static final class CellCounter implements Visitor {
        @Override
        public int leaf(Formula leaf) {
            return leaf instanceof Cell ? 1 : 0;
        }

        @Override
        public int branch(Formula left, Formula right) {
            return left.accept(this) + right.accept(this);
        }
    }

    private static final int CELLS = 16;

    private Formula grow(int depth) {
        if (depth == 0) {
            return random(2) == 0 ? new Constant(random(100)) : new Cell(random(CELLS));
        }
        if (random(8) == 0) {
            return new Choice(grow(depth / 2), grow(depth - 1), grow(depth - 1));
        }
        Operator[] operators = Operator.values();
        return new Binary(operators[random(operators.length)], grow(depth - 1), grow(depth - 1));
    }

    @Override
    long round() {
        Formula[] sheet = new Formula[CELLS];
        for (int i = 0; i < CELLS; i++) {
            sheet[i] = grow(7);
        }
        int[] cells = new int[CELLS];
        Visitor counter = new CellCounter();
        long digest = 0;
        for (int step = 0; step < 1100; step++) {
            Formula formula = sheet[step % CELLS];
            cells[step % CELLS] = formula.evaluate(cells) % 1000;
            digest = mix(digest, cells[step % CELLS] + formula.accept(counter));
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Formulas().measure(arguments, 572762606);
    }
}
