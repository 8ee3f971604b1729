// SPDX-License-Identifier: GPL-2.0
// Call sites and constants that javac never writes are linked once, and fail as in HotSpot.
// jars: /usr/share/java/asm.jar
// packages: libasm-java
import static java.lang.invoke.MethodType.methodType;
import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import org.objectweb.asm.*;

public class Bootstraps extends Outcome {
    static final String LOOKUP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final String OBJECT = "Ljava/lang/Object;", TYPE = "Ljava/lang/invoke/MethodType;";
    static final Handle SITE = own("site",
            LOOKUP + TYPE + "[" + OBJECT + ")Ljava/lang/invoke/CallSite;");
    static final Handle VALUE = own("value", LOOKUP + "Ljava/lang/Class;[" + OBJECT + ")" + OBJECT);
    static final Handle METAFACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory",
            "metafactory", LOOKUP + TYPE + TYPE + "Ljava/lang/invoke/MethodHandle;" + TYPE
            + ")Ljava/lang/invoke/CallSite;", false);
    static final MutableCallSite MUTABLE = new MutableCallSite(answer("first"));
    static final CyclicBarrier RACE = new CyclicBarrier(3);
    static int bootstraps, classes;
    static long field = 7;

    public interface Accidental extends Serializable { String get(); }

    static Handle own(String name, String descriptor) {
        return new Handle(H_INVOKESTATIC, "Bootstraps", name, descriptor, false);
    }

    static MethodHandle answer(Object value) {
        return MethodHandles.constant(Object.class, value);
    }

    static String text() { return "text"; }

    static Object value(Lookup lookup, String name, Class<?> type, Object... args) throws Exception {
        bootstraps++;
        switch (name) {
        case "first": return args[0];
        case "null": return null;
        case "exception": throw new IOException("checked");
        case "error": throw new AssertionError("not remembered");
        case "race": return RACE.await();
        default: return Arrays.deepToString(args);
        }
    }

    static CallSite site(Lookup lookup, String name, MethodType type, Object... args) throws Exception {
        if (name.equals("mutable"))
            return MUTABLE;
        Object value = value(lookup, name, null, args);
        return value == null ? null : new ConstantCallSite(answer(value));
    }

    static ConstantDynamic constant(String name, String type, Object... args) {
        return new ConstantDynamic(name, type, VALUE, args);
    }

    static byte[] assemble(Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Made" + classes++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()" + OBJECT, null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static Callable<Object> load(byte[] file) throws Exception {
        var method = MethodHandles.lookup().defineClass(file).getMethod("run");
        return () -> method.invoke(null);
    }

    /** Runs it twice. Of an error, only the classes are the same in every JVM. */
    static void run(String label, byte[] file) throws Exception {
        Callable<Object> made = load(file);
        List<Object> outcomes = new ArrayList<>();
        bootstraps = 0;
        for (int i = 0; i < 2; i++) {
            try {
                outcomes.add(made.call());
            } catch (java.lang.reflect.InvocationTargetException e) {
                Throwable error = e.getCause();
                outcomes.add(error.getClass());
                if (i == 0 && error instanceof BootstrapMethodError)
                    outcomes.add(error.getCause().getClass());
            }
        }
        System.out.println(label + ": " + outcomes + " after " + bootstraps);
    }

    static void ldc(String label, Object constant) throws Exception {
        run(label, assemble(code -> code.visitLdcInsn(constant)));
    }

    static byte[] indy(String name, Object... args) {
        return assemble(code -> code.visitInvokeDynamicInsn(name, "()" + OBJECT, SITE, args));
    }

    static void race(String label, byte[] file) throws Exception {
        Callable<Object> made = load(file);
        ExecutorService pool = Executors.newFixedThreadPool(RACE.getParties());
        Set<Object> values = new HashSet<>();
        for (Future<Object> future : pool.invokeAll(Collections.nCopies(RACE.getParties(), made)))
            values.add(future.get());
        pool.shutdown();
        System.out.println(label + ": " + values.size() + " outcome");
    }

    static void sites() throws Exception {
        run("no arguments", indy("list"));
        run("every argument", indy("list", 1, 2L, 3f, 4d, "five", Type.getType("[I"),
                Type.getType("(J)V"), own("text", "()Ljava/lang/String;"), constant("null", OBJECT)));
        run("a null argument", indy("list", constant("null", OBJECT)));
        run("no site", indy("null"));
        run("an exception", indy("exception"));
        run("an error", indy("error"));
        run("a missing argument", indy("list", Type.getType("LMissing;")));
        run("a missing bootstrap", assemble(code -> code.visitInvokeDynamicInsn("x", "()" + OBJECT,
                own("missing", "()V"))));
        run("a site of another type", assemble(code -> code.visitInvokeDynamicInsn("list",
                "()Ljava/lang/String;", SITE)));
        run("each instruction is a site", assemble(code -> {
            code.visitInvokeDynamicInsn("list", "()" + OBJECT, SITE);
            code.visitInvokeDynamicInsn("list", "()" + OBJECT, SITE);
        }));
        race("a race to link", indy("race"));

        Callable<Object> mutable = load(indy("mutable"));
        show("mutable", mutable::call);
        MUTABLE.setTarget(answer("second"));
        show("retargeted", mutable::call);
    }

    static void constants() throws Exception {
        ldc("type", Type.getType("(I[Ljava/lang/String;)J"));
        ldc("a missing type", Type.getType("(LMissing;)V"));
        ldc("an inaccessible type", Type.getType("()Ljava/lang/AbstractStringBuilder;"));
        ldc("field", new Handle(H_PUTSTATIC, "Bootstraps", "field", "J", false));
        ldc("a missing field", new Handle(H_GETSTATIC, "Bootstraps", "field", "I", false));
        ldc("not static", new Handle(H_INVOKESTATIC, "java/lang/String", "length", "()I", false));
        ldc("private", new Handle(H_INVOKEVIRTUAL, "java/lang/String", "isLatin1", "()Z", false));
        ldc("polymorphic", new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke",
                "(I)J", false));
        ldc("dynamic", constant("list", OBJECT, constant("first", "J", constant("first", "I", 3))));
        ldc("nested", constant("list", OBJECT, constant("first", "D", 2.5)));
        ldc("null", constant("null", "Ljava/lang/String;"));
        ldc("of another type", constant("first", "Ljava/lang/String;", 1));
        ldc("an exception", constant("exception", OBJECT));
        run("long", assemble(code -> {
            code.visitLdcInsn(constant("first", "J", -5));
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
        }));
        race("a race to compute", assemble(code -> code.visitLdcInsn(constant("race", OBJECT))));

        // The file ends with the bootstrap's one argument: make that the constant itself.
        byte[] file = assemble(code -> code.visitLdcInsn(constant("first", OBJECT, 1)));
        ClassReader reader = new ClassReader(file);
        for (int i = 1; i < reader.getItemCount(); i++)
            if (file[reader.getItem(i) - 1] == 17)
                file[file.length - 1] = (byte) i;
        run("a cycle", file);
    }

    static byte[] lambda(String factory, String type, Handle body) {
        return assemble(code -> code.visitInvokeDynamicInsn("get", factory, METAFACTORY,
                Type.getType(type), body, Type.getType(type)));
    }

    static void lambdas() throws Exception {
        String supplier = "()Ljava/util/function/Supplier;", text = "()Ljava/lang/String;";
        run("not an interface", lambda(text, text, own("text", text)));
        run("too few arguments", lambda(supplier, "(I)" + OBJECT, own("text", text)));
        run("no result", lambda(supplier, "()" + OBJECT,
                new Handle(H_INVOKESTATIC, "java/lang/System", "gc", "()V", false)));
        run("a missing body", lambda(supplier, "()" + OBJECT, own("missing", text)));
        run("a field for a body", lambda(supplier, "()" + OBJECT,
                new Handle(H_GETSTATIC, "Bootstraps", "field", "J", false)));

        Object accident = load(lambda("()LBootstraps$Accidental;", text, own("text", text))).call();
        show("serializable by accident", ((Accidental) accident)::get);
        attempt("and so not", () -> new ObjectOutputStream(new ByteArrayOutputStream())
                .writeObject(accident));
        show("the metafactory, called", () -> ((Supplier<?>) LambdaMetafactory.metafactory(
                MethodHandles.lookup(), "get", methodType(Supplier.class), methodType(Object.class),
                MethodHandles.lookup().findStatic(Bootstraps.class, "text", methodType(String.class)),
                methodType(String.class)).getTarget().invoke()).get());
    }

    public static void main(String[] args) throws Exception {
        sites();
        constants();
        lambdas();
    }
}
