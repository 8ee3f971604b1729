// SPDX-License-Identifier: GPL-2.0

/** Starts more threads, one after another, than its limits would allow at once. */
public class Relay {
    private static int laps;

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 300; i++) {
            Thread runner = new Thread(() -> laps++);
            runner.start();
            runner.join();
        }
        System.out.println(laps);
    }
}
