// SPDX-License-Identifier: GPL-2.0
// Checks finally blocks, suppressed exceptions, stack overflow recovery, line numbers and an uncaught exception.
public class Unwinding {
    record Resource(String name, boolean fails) implements AutoCloseable {
        public void close() {
            System.out.println("close " + name);
            if (fails) throw new IllegalStateException(name);
        }
    }

    static int entered, left;

    static int nested(int mode, StringBuilder log) {
        int value = 1;
        try {
            try {
                if (mode == 0) return value;
                value = 10 / (mode - 1);
            } finally {
                log.append("inner ");
                value += 100;
                if (mode == 3) throw new UnsupportedOperationException();
            }
        } catch (ArithmeticException | UnsupportedOperationException e) {
            log.append(e.getClass().getSimpleName()).append(' ');
            return -value;
        } finally {
            log.append("outer");
            if (mode == 4) return 44;
        }
        return value;
    }

    static void dive() {
        entered++;
        try {
            dive();
        } finally {
            left++;
        }
    }

    static int fail(int[] cells, int depth) {
        if (depth == 0) {
            return cells[cells.length];
        }
        return 1 + fail(cells, depth - 1);
    }

    public static void main(String[] args) {
        for (int mode = 0; mode < 5; mode++) {
            StringBuilder log = new StringBuilder();
            System.out.println("mode " + mode + ": " + nested(mode, log) + " via " + log);
        }
        try (Resource a = new Resource("a", true); Resource none = null; Resource b = new Resource("b", true)) {
            throw new IllegalArgumentException("body");
        } catch (RuntimeException e) {
            System.out.println("primary: " + e.getMessage());
            for (Throwable t : e.getSuppressed()) System.out.println("suppressed: " + t.getMessage());
        }
        for (int round = 0; round < 3; round++) {
            try {
                dive();
            } catch (StackOverflowError e) {
                System.out.println("overflow " + round + ": every finally ran " + (entered == left));
            }
        }
        try {
            fail(new int[1], 2);
        } catch (ArrayIndexOutOfBoundsException e) {
            for (StackTraceElement f : e.getStackTrace()) {
                System.out.println("at " + f.getMethodName() + " " + f.getFileName() + ":" + f.getLineNumber());
            }
        }
        try {
            throw new IllegalStateException("nobody catches this");
        } finally {
            System.out.println("last finally: reached");
        }
    }
}
