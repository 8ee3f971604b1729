// SPDX-License-Identifier: GPL-2.0

/** A program that knows nothing of the script API. */
public class Mute {
    public static void main(String[] args) throws InterruptedException {
        System.out.println("up");
        Thread.sleep(Long.MAX_VALUE);
    }
}
