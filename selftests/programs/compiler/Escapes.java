// SPDX-License-Identifier: GPL-2.0
// Objects that the compiler keeps in registers are rebuilt whole, with their identities and their
// locks, when a path that it had not seen needs them.
// kjvm-flags: -Xbatch -XX:CompileThreshold=200
// kjvm-flags: -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Escapes::callee
import java.util.List;

public class Escapes {
    static final int WARM = 2000;
    static Object seen;

    static final class Cell {
        byte small;
        char letter;
        boolean flag;
        long wide;
        double real;
        Cell next;
        Object payload;

        synchronized int locked(int i) {
            if (i == WARM) {
                System.out.println("in the method: " + Thread.holdsLock(this));
                System.gc();
            }
            return small + i;
        }

        @Override
        public String toString() {
            return small + " " + (int) letter + " " + flag + " " + wide + " " + real + " " + payload;
        }
    }

    static long cycle(int i) {
        Cell first = new Cell();
        Cell second = new Cell();
        first.next = second;
        second.next = first;
        first.small = (byte) (i + 200);
        first.letter = (char) -i;
        first.flag = i % 2 == 0;
        second.wide = (long) i << 33;
        second.real = i / 3.0;
        second.payload = seen;
        if (i == WARM) {
            System.gc();
            System.out.println(first + " / " + first.next + " / " + (second.next == first));
        }
        return first.small + first.letter + first.next.wide;
    }

    static long boxes(int i, int value) {
        Integer box = value;
        Long wide = (long) value;
        Cell holder = new Cell();
        holder.payload = box;
        if (i >= WARM) {
            System.out.println(value + ": " + (box == (Integer) value) + " "
                    + (wide == (Long) (long) value) + " " + (holder.payload == box));
        }
        return box + wide;
    }

    static boolean sameBox(int value) {
        return Integer.valueOf(value) == Integer.valueOf(value);
    }

    static int locks(int i) {
        Cell cell = new Cell();
        Object outer = new Object();
        synchronized (outer) {
            if (i == WARM + 1) {
                System.out.println("in the block: " + Thread.holdsLock(outer));
                outer.notifyAll();
            }
            return cell.locked(i) + (i == WARM + 2 ? 1 / (i - WARM - 2) : 0);
        }
    }

    static int realLockInside(int i) {
        synchronized (new Object()) {
            synchronized (Escapes.class) {
                return i == WARM && !Thread.holdsLock(Escapes.class) ? -1 : i;
            }
        }
    }

    static long inLoop(int turns, int leak) {
        Cell sum = new Cell();
        Cell last = null;
        for (int i = 0; i < turns; i++) {
            sum.wide += i;
            if (i == leak) {
                seen = sum;
            }
            Cell fresh = new Cell();
            fresh.next = last;
            fresh.wide = i;
            last = fresh;
        }
        return sum.wide + last.next.wide;
    }

    static long merged(int i) {
        Cell cell = new Cell();
        Cell other = cell;
        if (i % 3 == 0) {
            cell.wide = 5;
        } else if (i % 3 == 1) {
            other = new Cell();
        } else {
            seen = cell;
        }
        other.wide += i;
        return cell.wide * 7 + other.wide + (cell == other ? 1 : 0);
    }

    static int caught(int i, int[] values) {
        Cell cell = new Cell();
        try {
            cell.small = 1;
            cell.small = (byte) values[i];
        } catch (ArrayIndexOutOfBoundsException e) {
            return -cell.small;
        }
        return cell.small;
    }

    static int callee(int i, Cell cell) {
        if (i == WARM) {
            System.gc();
            System.out.println("in the callee: " + cell);
        }
        return cell == null ? i : cell.small++;
    }

    /** The cells exist during the calls, and are virtual again after them. */
    static long sidePath(int i) {
        Cell kept = new Cell();
        Cell passed = new Cell();
        kept.next = passed;
        kept.wide = i;
        if (i % 2 == 0) {
            kept.small = (byte) callee(i, null);
            kept.wide += 5;
        }
        if (i % 4 == 0) {
            kept.letter = (char) callee(i, passed);
        }
        return kept.wide * 31 + kept.small + kept.letter + kept.next.small
                + (kept.next == passed ? 1000 : 0);
    }

    static int iterate(List<Integer> values) {
        int sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    public static void main(String[] arguments) {
        int[] values = new int[WARM];
        long digest = 0;
        for (int i = 0; i <= WARM; i++) {
            seen = "kept";
            digest += cycle(i) + boxes(i, 127) + locks(i) + realLockInside(i) + caught(i, values);
            digest += inLoop(5, i == WARM ? 2 : -1) + iterate(List.of(i, 2, 3));
            digest += (sameBox(i % 200) ? 1 : 0) + (seen instanceof Cell cell ? cell.wide : 0);
            digest += merged(i) + sidePath(i);
        }
        for (int value : new int[] {-129, -128, 0, 128}) {
            digest += boxes(WARM, value);
        }
        digest += locks(WARM + 1);
        Outcome.show("thrown while locked", () -> locks(WARM + 2));
        System.out.println(digest);
    }
}
