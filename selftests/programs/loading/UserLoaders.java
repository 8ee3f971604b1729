// SPDX-License-Identifier: GPL-2.0
// The VM asks a loader once for each name, checks its answer, and holds it to that answer.
import static classfiles.Scenario.assemble;
import static classfiles.Scenario.show;

import classfiles.Scenario;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class UserLoaders {
    interface Answer {
        Class<?> to(String name) throws ClassNotFoundException;
    }

    /** Leaves the JDK's classes to the boot loader, and answers for the rest as it is told. */
    static class Scripted extends ClassLoader {
        final List<String> asked = new ArrayList<>();
        Answer answer;

        Scripted(Answer answer) {
            super("scripted", null);
            this.answer = answer;
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (name.startsWith("java.")) {
                return super.loadClass(name);
            }
            asked.add(name);
            return answer.to(name);
        }

        Class<?> define(String name, String source) {
            byte[] file = assemble(name, source);
            return defineClass(null, file, 0, file.length);
        }

        Class<?> define(ByteBuffer file) {
            return defineClass(null, file, null);
        }

        Class<?> define(byte[] file, int offset, int length) {
            return defineClass(null, file, offset, length);
        }

        Class<?> recorded(String name) {
            return findLoadedClass(name);
        }
    }

    static Scenario.Attempt useOfA(Scripted loader) {
        Class<?> user = loader.define("User", "main, ldc class:p/A, areturn");
        return () -> user.getMethod("m").invoke(null);
    }

    static void badAnswers() {
        show("null!", useOfA(new Scripted(name -> null)));
        show("null, by name!", () -> Class.forName("p.A", false, new Scripted(name -> null)));
        show("another class!", useOfA(new Scripted(name -> String.class)));
        show("a primitive", () -> Class.forName("int", false, new Scripted(name -> int.class)));
        show("an exception!", useOfA(new Scripted(name -> {
            throw new IllegalStateException(name);
        })));
    }

    static void failuresStay() {
        Scripted loader = new Scripted(name -> {
            throw new ClassNotFoundException(name);
        });
        Scenario.Attempt use = useOfA(loader);
        show("missing at first!", use);
        loader.define("p/A", "");
        show("still missing for that constant!", use);
        show("but there by name", () -> Class.forName("p.A", false, loader));

        Scripted moody = new Scripted(name -> {
            throw new IllegalStateException();
        });
        use = useOfA(moody);
        show("another exception", use);
        moody.answer = name -> moody.define("p/A", "");
        show("is not remembered", use);
    }

    static void answersAreRecorded() throws ClassNotFoundException {
        Scripted other = new Scripted(null);
        Class<?> a = other.define("p/A", "");
        Scripted loader = new Scripted(name -> a);
        show("before", () -> loader.recorded("p.A"));
        Class.forName("[[Lp.A;", false, loader);
        Class.forName("p.A", false, loader);
        show("asked", () -> loader.asked);
        show("after", () -> loader.recorded("p.A") == a);
        show("no class of its own under that name", () -> loader.define("p/A", ""));
        show("defined twice", () -> other.define("p/A", ""));
        show("its own superclass, unknown to its loader", () -> other.define("Self", "super Self"));
    }

    static void supertypesInOrder() {
        Scripted loader = new Scripted(null);
        loader.answer = name -> loader.define(name, name.equals("B") ? "" : "interface");
        loader.define("A", "super B, implements I J");
        show("supertypes", () -> loader.asked);
    }

    static void definitions() {
        Scripted loader = new Scripted(null);
        byte[] file = assemble("A", "");
        show("prohibited package!", () -> loader.define("java/lang/Mine", ""));
        show("prohibited package of its own!", () -> loader.define("java/Mine", ""));
        show("a package that only starts like it", () -> loader.define("javax/Mine", ""));
        show("past the array", () -> loader.define(file, 1, file.length));
        show("negative length", () -> loader.define(file, 0, -1));
        show("nothing", () -> loader.define(file, 0, 0));
        show("part of an array", () -> loader.define(Arrays.copyOf(file, 999), 0, file.length));
        ByteBuffer direct = ByteBuffer.allocateDirect(999).position(7).put(assemble("B", ""));
        show("direct buffer", () -> loader.define(direct.flip().position(7)));
    }

    static void names() {
        for (String name : List.of("", "[", "[V", "[L;", "[Q", "[I;", "[[J", "java/lang/String",
                "[Ljava.lang.String", "[Ljava.lang.String;", "Ljava.lang.String;", "java..A")) {
            show("name '" + name + "'", () -> Class.forName(name, false, null));
        }
        show("255 dimensions", () -> Class.forName("[".repeat(255) + "I").isArray());
        show("256 dimensions", () -> Class.forName("[".repeat(256) + "I"));
    }

    public static void main(String[] args) throws Exception {
        badAnswers();
        failuresStay();
        answersAreRecorded();
        supertypesInOrder();
        definitions();
        names();
    }
}
