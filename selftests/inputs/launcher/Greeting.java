// SPDX-License-Identifier: GPL-2.0

/** Its name is not ASCII. */
final class Grüße {
    public static void main(String[] arguments) {
        System.out.println("grüße");
    }
}

/** Has no main method. */
final class Mute {
}
