// SPDX-License-Identifier: GPL-2.0
// javac: -XDstringConcat=inline

package demo;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Prints one line for each argument: what the launcher made of the thing that it names. */
public final class Show {
    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            int colon = argument.indexOf(':');
            String subject = argument.substring(colon + 1);
            System.out.println(switch (argument.substring(0, colon + 1)) {
                case "property:" -> System.getProperty(subject);
                case "resource:" -> read(subject);
                case "url:" -> ClassLoader.getSystemResource(subject);
                case "class:" -> Class.forName(subject).getName();
                case "module:" -> ModuleLayer.boot().findModule(subject).isPresent();
                case "private:" -> canReachPrivateMembers(Class.forName(subject));
                case "exported:" ->
                        Object.class.getModule().isExported(subject, Show.class.getModule());
                case "length:" -> subject.length();
                case "assertions:" -> Show.class.desiredAssertionStatus();
                case "version:" -> Show.class.getPackage().getImplementationVersion();
                case "inner:" -> new Inner();
                default -> "[" + argument + "]";
            });
        }
    }

    private static boolean canReachPrivateMembers(Class<?> type) {
        return Arrays.stream(type.getDeclaredConstructors())
                .allMatch(constructor -> constructor.trySetAccessible());
    }

    private static String read(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
            return in == null ? null : new String(in.readAllBytes()).trim();
        }
    }

    private static final class Inner {
        @Override
        public String toString() {
            return "inner";
        }
    }
}
