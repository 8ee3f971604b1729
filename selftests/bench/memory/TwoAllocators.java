// SPDX-License-Identifier: GPL-2.0

/** Prints the microseconds that two threads take to allocate small objects side by side. */
public class TwoAllocators extends Thread {
    private static final int OBJECTS = 1_000_000;

    private record Node(int value, Node next) { }

    private long sum;

    @Override
    public void run() {
        long total = 0;

        for (int i = 0; i < OBJECTS / 4; i++) {
            Node list = new Node(1, new Node(1, new Node(1, new Node(1, null))));

            total += list.next.next.next.value;
        }
        sum = total;
    }

    private static long round() throws InterruptedException {
        TwoAllocators first = new TwoAllocators(), second = new TwoAllocators();
        long start = System.nanoTime();

        first.start();
        second.start();
        first.join();
        second.join();
        if (first.sum + second.sum != OBJECTS / 2) {
            throw new AssertionError("a wrong result");
        }
        return (System.nanoTime() - start) / 1000;
    }

    public static void main(String[] arguments) throws InterruptedException {
        round(); // lets the heap grow
        System.out.println(Math.min(round(), round()));
    }
}
