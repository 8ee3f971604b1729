// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;

/**
 * Classes that javac would not compile together, and what happens when they run.
 *
 * <p>Scenarios are separated by empty lines. Each has a title, and then a line "NAME | SOURCE" for
 * each class, which goes on in indented lines; see {@link Assembler}. A name that starts with "^"
 * belongs to the parent of a loader that looks at its own classes first. The static method m() of
 * Main is called twice, because what failed once has to fail again. An error's message is shown
 * only if the title ends with "!".
 *
 * <p>A class extends Object and has a public constructor unless it says otherwise. Methods take
 * nothing and return an Object. There are some more statements:
 *
 * <pre>
 * interface                    makes it a public interface
 * says FLAGS NAME              a method that returns its class's name and its own
 * lacks FLAGS NAME             one without code
 * does FLAGS NAME              one whose code follows
 * main                         short for "does 9 m"
 * make CLASS                   a new instance
 * call, icall, scall, special  invoke CLASS.NAME: virtual, interface, static, special
 * print WORD
 * </pre>
 */
public final class Scenario {
    private static final String SIGNATURE = "()L~Object;";

    /** Defines its own classes before it asks its parent. */
    public static final class Loader extends ClassLoader {
        private final Map<String, String> sources = new HashMap<>();

        public Loader(String name, ClassLoader parent) {
            super(name, parent);
        }

        public Loader add(String name, String source) {
            sources.put(name.replace('/', '.'), source);
            return this;
        }

        public Class<?> define(String name, byte[] file) {
            return defineClass(name, file, 0, file.length);
        }

        @Override
        protected Class<?> findClass(String module, String name) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null || !sources.containsKey(name)) {
                return loaded;
            }
            return define(name, assemble(name.replace('.', '/'), sources.get(name)));
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> own = findClass(null, name);
            return own != null ? own : super.loadClass(name, resolve);
        }
    }

    /** Something that may throw. */
    public interface Attempt {
        Object run() throws Throwable;
    }

    private Scenario() { }

    public static byte[] assemble(String name, String source) {
        StringBuilder text = new StringBuilder("name ").append(name).append(", super ~Object");
        String superclass = "~Object";
        boolean needsConstructor = true;
        for (String statement : source.isBlank() ? new String[0] : source.split(",")) {
            String[] words = statement.trim().split(" ");
            switch (words[0]) {
                case "super" -> superclass = words[1];
                case "interface", "init" -> needsConstructor = false;
                default -> { }
            }
            text.append(',').append(expand(name, words, statement));
        }
        if (needsConstructor) {
            text.append(", init ()V, aload_0, invokespecial " + superclass + ".<init>:()V, return");
        }
        return Assembler.assemble(61, text.toString());
    }

    private static String expand(String name, String[] words, String statement) {
        return switch (words[0]) {
            case "interface" -> "access 601";
            case "says" -> method(words) + ", ldc string:" + name + "." + words[2] + ", areturn";
            case "lacks", "does" -> method(words);
            case "main" -> "static " + SIGNATURE;
            case "make" -> "new " + words[1] + ", dup, invokespecial " + words[1] + ".<init>:()V";
            case "call" -> "invokevirtual " + words[1] + ":" + SIGNATURE;
            case "icall" -> "invokeinterface " + words[1] + ":" + SIGNATURE + " 1 0";
            case "scall" -> "invokestatic " + words[1] + ":" + SIGNATURE;
            case "special" -> "invokespecial " + words[1] + ":" + SIGNATURE;
            case "print" -> "getstatic ~System.out:Ljava/io/PrintStream;, ldc string:" + words[1]
                    + ", invokevirtual java/io/PrintStream.println:(L~String;)V";
            default -> statement;
        };
    }

    private static String method(String[] words) {
        return "method " + words[1] + " " + words[2] + " " + SIGNATURE;
    }

    public static void runAll(String text) {
        for (String scenario : text.replace("\n  ", " ").split("\n\n")) {
            String[] lines = scenario.split("\n");
            Loader parent = new Loader("parent", null);
            Loader child = new Loader("child", parent);
            for (int i = 1; i < lines.length; i++) {
                int bar = lines[i].indexOf('|');
                String name = lines[i].substring(0, bar).trim();
                (name.startsWith("^") ? parent : child)
                        .add(name.replace("^", ""), lines[i].substring(bar + 1));
            }
            Attempt main = () -> child.loadClass("Main").getMethod("m").invoke(null);
            boolean wordy = lines[0].endsWith("!");
            String first = outcome(main, wordy);
            String second = outcome(main, wordy);
            System.out.println(lines[0] + ": " + first
                    + (second.equals(first) ? "" : ", and then " + second));
        }
    }

    /** Prints the result or the error, with its message if the title ends with "!". */
    public static void show(String title, Attempt attempt) {
        System.out.println(title + ": " + outcome(attempt, title.endsWith("!")));
    }

    private static String outcome(Attempt attempt, boolean wordy) {
        try {
            return String.valueOf(attempt.run());
        } catch (InvocationTargetException e) {
            return describe(e.getCause(), wordy);
        } catch (Throwable e) {
            return describe(e, wordy);
        }
    }

    private static String describe(Throwable error, boolean wordy) {
        String text = error.getClass().getName();
        if (wordy && error.getMessage() != null) {
            // Identity hashes differ from run to run.
            text += ": " + error.getMessage().replaceAll(" @(0x)?[0-9a-f]+", "");
        }
        return error.getCause() == null ? text : text + " from " + describe(error.getCause(), wordy);
    }
}
