// SPDX-License-Identifier: GPL-2.0
// Checks who Java is told is calling: StackWalker, stack traces and caller-sensitive methods.
import java.io.*;
import java.lang.StackWalker.*;
import java.lang.invoke.*;
import java.security.*;
import java.util.*;
import java.util.stream.*;

@SuppressWarnings("removal")
public class Callers extends Outcome {
    static final StackWalker CLASSES = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        final Object frames = CLASSES.walk(stream -> stream.limit(2).map(Callers::describe).toList());
        static Class<?> caller() { return CLASSES.getCallerClass(); }
    }

    static class Context extends SecurityManager {
        Object[] classes() { return Arrays.copyOf(getClassContext(), 2); }
    }

    static class Versioned implements Serializable {
        static { System.out.println("Versioned is initialised"); }
        int value;
    }

    static class Derived extends Versioned { }

    static String describe(StackFrame frame) {
        return frame + " " + frame.getMethodName() + frame.getDescriptor() + " " + frame.getMethodType()
                + " " + frame.getDeclaringClass() + " " + frame.getByteCodeIndex();
    }

    static Object descend(int depth, Value bottom) throws Throwable {
        return depth == 0 ? bottom.get() : descend(depth - 1, bottom);
    }

    static Object plain() {
        return StackWalker.getInstance().walk(stream -> stream.toList());
    }

    static Object reflective() {
        return StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES).walk(stream -> stream.limit(5)
                .map(frame -> frame + " " + frame.isNativeMethod() + " " + frame.getLineNumber()).toList());
    }

    static void walks() {
        show("constructor", () -> new Callee().frames);
        show("plain", () -> Callers.class.getDeclaredMethod("plain").invoke(null));
        show("reflective", () -> Callers.class.getDeclaredMethod("reflective").invoke(null));
        for (int depth : new int[] {0, 1, 2, 3, 16, 17, 1500})
            show("depth " + depth, () -> descend(depth, () -> CLASSES.walk(Stream::count)));
        show("nested", () -> descend(20, () -> CLASSES.walk(
                outer -> outer.filter(frame -> CLASSES.walk(Stream::count) > 20).count())));
        show("hidden", () -> StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES).walk(
                stream -> stream.anyMatch(frame -> frame.getClassName().contains("$$Lambda"))));
        show("escaped", () -> CLASSES.walk(stream -> stream).count());
        show("throws", () -> CLASSES.walk(stream -> { throw new IllegalStateException("in a walk"); }));
    }

    static void callers() {
        show("direct", () -> Callee.caller());
        show("reflected", () -> Callee.class.getDeclaredMethod("caller").invoke(null));
        show("handle", () -> MethodHandles.lookup()
                .findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        show("lookup", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        show("context", () -> Context.class.getDeclaredMethod("classes").invoke(new Context()));
    }

    static void domains() {
        AccessControlContext here = AccessController.getContext(), none = new AccessControlContext(
                new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<AccessControlContext> ask = () -> {
            System.gc();
            return AccessController.getContext();
        };
        show("own domain", () -> here.equals(
                new AccessControlContext(new ProtectionDomain[] {Callers.class.getProtectionDomain()})));
        show("privileged", () -> here.equals(AccessController.doPrivileged(ask)));
        show("restricted", () -> here.equals(AccessController.doPrivileged(ask, none)));
    }

    static void traces() {
        try {
            new ArrayList<>(List.of(1)).forEach(item -> System.arraycopy(null, 0, null, 0, 0));
        } catch (NullPointerException e) {
            for (StackTraceElement frame : e.getStackTrace())
                show(frame.toString(), () -> new Object[] {frame.getClassLoaderName(), frame.getModuleName(),
                                                           frame.getModuleVersion(), frame.getLineNumber()});
        }
    }

    public static void main(String[] args) {
        walks();
        callers();
        domains();
        traces();
        show("serial", () -> ObjectStreamClass.lookup(Derived.class).getSerialVersionUID());
        show("serial", () -> ObjectStreamClass.lookup(Versioned.class).getSerialVersionUID());
        show("serial", () -> ObjectStreamClass.lookup(Derived[].class).getSerialVersionUID());
        show("library", () -> System.mapLibraryName("z"));
    }
}
