// SPDX-License-Identifier: GPL-2.0

/** Loads the classes that its arguments name, and prints their modules. */
public final class Modules {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                System.out.println(Class.forName(name).getModule().getName());
            } catch (ClassNotFoundException e) {
                System.out.println("absent");
            }
        }
    }
}
