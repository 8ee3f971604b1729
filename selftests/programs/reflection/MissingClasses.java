// SPDX-License-Identifier: GPL-2.0
// Checks reflection on classes whose loader is Java code, and refuses some of what they name.
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;

public class MissingClasses extends Outcome {
    /** Defines its own copy of each class of the Host's nest, but for those called Absent. */
    static class Picky extends ClassLoader {
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Host"))
                return super.loadClass(name, resolve);
            if (name.contains("Absent"))
                throw new ClassNotFoundException(name);
            Class<?> loaded = findLoadedClass(name);
            byte[] bytes = bytesOf(name);
            System.gc();
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }

        void sign(Class<?> type, Object... signers) { setSigners(type, signers); }
    }

    static byte[] bytesOf(String name) {
        try (InputStream in = MissingClasses.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Class<?> fresh(String name) throws Exception {
        return Class.forName(name, false, new Picky());
    }

    public static void main(String[] args) throws Exception {
        show("nest", () -> sorted(fresh("Host$Present").getNestMembers()));
        show("permits", () -> fresh("Host").getPermittedSubclasses());
        show("classes", () -> fresh("Host").getDeclaredClasses());
        show("public fields", () -> fresh("Host$Present").getFields());
        show("all fields", () -> fresh("Host$Present").getDeclaredFields());
        show("public constructors", () -> fresh("Host$Present").getConstructors());
        show("all methods", () -> fresh("Host$Present").getDeclaredMethods());
        show("components", () -> fresh("Host$Whole").getRecordComponents());
        show("missing component", () -> fresh("Host$Partial").getRecordComponents());
        show("host", () -> fresh("Host$Whole").getNestHost());

        Picky loader = new Picky();
        Class<?> signed = loader.loadClass("Host");
        loader.sign(signed, "one", "two");
        signed.getSigners()[0] = "changed";
        show("signers", () -> signed.getSigners());

        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytesOf("Secret"), true).lookupClass();
        show("hidden", () -> new Object[] {hidden.isHidden(), hidden.arrayType().isHidden(),
                                           hidden.getName().replaceAll("0x\\p{XDigit}+", "N"),
                                           hidden.getCanonicalName(), hidden.getNestHost() == hidden,
                                           hidden.getNestMembers().length, hidden.getModifiers()});
        show("hidden call", () -> hidden.getMethod("tell").invoke(hidden.getConstructor().newInstance()));
        show("hidden by name", () -> {
            try {
                return Class.forName(hidden.getName());
            } catch (ClassNotFoundException e) {
                return "not found";
            }
        });
    }
}

sealed interface Host {
    final class Absent implements Host { }
    final class Failure extends Exception { }
    record Whole(Present first, Failure[] second) implements Host { }
    record Partial(Present first, Absent second) { }

    final class Present implements Host {
        public Whole whole;
        Absent absent;
        public Present(Partial partial) throws Failure { }
        private void take(Absent absent) { }
    }
}

class Secret {
    public Secret() { }
    public String tell() { return "told"; }
}
