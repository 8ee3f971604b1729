// SPDX-License-Identifier: GPL-2.0

/** Deep static and private calls: queens by backtracking, a game by negamax, and Ackermann. */
public final class GameSearch extends Workload {
    private static final int[] LINES = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

    private static int queens(int all, int columns, int rising, int falling) {
        if (columns == all) {
            return 1;
        }
        int solutions = 0;
        for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
            int square = free & -free;
            solutions += queens(all, columns | square, (rising | square) << 1,
                    (falling | square) >> 1);
        }
        return solutions;
    }

    private static boolean hasLine(int marks) {
        for (int line : LINES) {
            if ((marks & line) == line) {
                return true;
            }
        }
        return false;
    }

    private int negamax(int mine, int theirs, int alpha, int beta) {
        if (hasLine(theirs)) {
            return -1;
        }
        if ((mine | theirs) == 0777) {
            return 0;
        }
        for (int square = 1; square < 01000 && alpha < beta; square <<= 1) {
            if (((mine | theirs) & square) == 0) {
                alpha = Math.max(alpha, -negamax(theirs, mine | square, -beta, -alpha));
            }
        }
        return alpha;
    }

    private static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    @Override
    long round() {
        for (int opening = 1; opening < 01000; opening <<= 1) {
            require(negamax(0, opening, -2, 2) == 0, "noughts and crosses is a draw");
        }
        long digest = 0;
        for (int size = 6; size <= 11; size++) {
            digest = mix(digest, queens((1 << size) - 1, 0, 0, 0));
        }
        return mix(digest, ackermann(3, 6));
    }

    public static void main(String[] arguments) {
        new GameSearch().measure(arguments, 654351089);
    }
}
