// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;

/** Hello World. With an argument it then stays until its input ends, so that it can be weighed. */
public final class Greeting {
    public static void main(String[] arguments) throws IOException {
        System.out.println("Hello, World!");
        if (arguments.length > 0) {
            System.in.read();
        }
    }
}
