// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A class file that keeps or breaks one rule.
 *
 * @param intent the verdict that its author meant it to get, or null if that is up to the VM
 */
public record Case(String title, String intent, boolean hidden, byte[] bytes) {
    private static final String INTERFACE = "access 601, super ~Object";

    /** The classes that a case may mention, beside itself and the JDK's. */
    public static final Map<String, byte[]> FIXTURES = Map.of(
            "p/Root", fixture("p/Root", "super ~Object, field 4 guarded I, field 4 shadowed I,"
                    + "field c shared I, field 1 open I, method 104 guard ()V"),
            "p/Base", fixture("p/Base", "super p/Root, field 1 shadowed I, method 4 <init> (I)V,"
                    + "aconst_null, athrow, init ()V, aconst_null, athrow"),
            "p/Sibling", fixture("p/Sibling", "super p/Base"),
            "p/Far", fixture("p/Far", INTERFACE),
            "p/Face", fixture("p/Face", INTERFACE + ", implements p/Far"),
            "Near", fixture("Near", "super ~Object, field 4 guarded I"),
            "Child", fixture("Child", "super T"),
            "Host", fixture("Host", "super ~Object, static ()L~invoke/MethodHandles$Lookup;,"
                    + "invokestatic ~invoke/MethodHandles.lookup:()L~invoke/MethodHandles$Lookup;,"
                    + "areturn"));

    private static final Map<String, String> VERDICTS = Map.of("ok", "ok",
            "verify", "VerifyError", "format", "ClassFormatError",
            "version", "UnsupportedClassVersionError", "noclass", "NoClassDefFoundError");

    private static byte[] fixture(String name, String source) {
        return Assembler.assemble(61, "name " + name + ", " + source);
    }

    /**
     * Reads lines of "VERDICT TITLE | SOURCE", which go on in indented lines. Each makes a case for
     * each version; the verdict is that of the first. A title that starts with "hidden" makes a
     * hidden class.
     */
    public static List<Case> parse(String text, int... versions) {
        List<Case> cases = new ArrayList<>();
        for (String line : text.replace("\n ", " ").split("\n")) {
            if (line.isEmpty()) {
                continue;
            }
            int space = line.indexOf(' ');
            int bar = line.indexOf('|');
            String title = line.substring(space, bar).trim();
            String intent = VERDICTS.get(line.substring(0, space));
            for (int version : versions) {
                cases.add(new Case(versions.length > 1 ? title + " (" + version + ")" : title,
                        version == versions[0] ? intent : null, title.startsWith("hidden"),
                        Assembler.assemble(version, line.substring(bar + 1))));
            }
        }
        return cases;
    }

    /** Defines and links the class, in a loader of its own. */
    public String verdict() throws ReflectiveOperationException {
        Loader loader = new Loader();
        try {
            if (hidden) {
                Object lookup = loader.loadClass("Host").getMethod("m").invoke(null);
                ((MethodHandles.Lookup) lookup).defineHiddenClass(bytes, true);
            } else {
                Class.forName(loader.define(bytes).getName(), true, loader);
            }
            return "ok";
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void printVerdicts(List<Case> cases) throws ReflectiveOperationException {
        for (Case one : cases) {
            System.out.println(one.title + ": " + one.verdict());
        }
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            super(null);
        }

        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = FIXTURES.get(name.replace('.', '/'));
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            return define(file);
        }
    }
}
