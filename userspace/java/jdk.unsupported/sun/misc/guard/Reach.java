// SPDX-License-Identifier: GPL-2.0
package sun.misc.guard;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/**
 * Decides which classes, fields and constructors a program may use. It gets no more than it could
 * get by reflection, or by writing a subclass.
 *
 * <p>The answer for the class library never depends on the caller, because a program can have the
 * library make a call for it. Each refusal is a SecurityException, which libraries that probe the
 * JDK's internals expect.
 */
public final class Reach {
    private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

    private Reach() {
    }

    static boolean isOfLibrary(Class<?> type) {
        ClassLoader loader = type.getClassLoader();

        return loader == null || loader == PLATFORM;
    }

    private static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && type.getModule().isExported(type.getPackageName());
    }

    /** Only a class in a module layer of the program's own needs the walk over the stack. */
    private static boolean isOpen(Class<?> type) {
        Module module = type.getModule();
        String name = type.getPackageName();

        if (isOfLibrary(type) || type.isHidden()) {
            return false;
        }
        return module.isOpen(name) || StackWalker
                .getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(caller -> !isOfLibrary(caller)).findFirst())
                .filter(caller -> module.isOpen(name, caller.getModule())).isPresent();
    }

    private static SecurityException refuse(Object what, String why) {
        return new SecurityException("kjvm keeps " + what + " closed: " + why);
    }

    private static SecurityException refuseMemberOf(Class<?> type, Object what) {
        return refuse(what, type.isHidden() ? "the class is hidden"
                : type.getModule() + " does not open " + type.getPackageName() + " to the caller");
    }

    public static void checkOpen(Class<?> type) {
        if (!isOpen(type)) {
            throw refuseMemberOf(type, type);
        }
    }

    static void checkReadable(Field field) {
        Class<?> owner = field.getDeclaringClass();

        if (!(Modifier.isPublic(field.getModifiers()) && isPublic(owner)) && !isOpen(owner)) {
            throw refuseMemberOf(owner, field);
        }
    }

    /** For a field that is readable. */
    static boolean isWritable(Field field) {
        int modifiers = field.getModifiers();

        return !Modifier.isFinal(modifiers)
                || !Modifier.isStatic(modifiers) && !isOfLibrary(field.getDeclaringClass());
    }

    /** Returns the nearest superclass that is in the class library. */
    public static Class<?> libraryBase(Class<?> type) {
        while (!isOfLibrary(type)) {
            type = type.getSuperclass();
        }
        return type;
    }

    /**
     * Returns the constructor to run on a new object of an open class, for a caller that wants to
     * run only {@code wanted}. Only the program's own constructors may be skipped. If
     * {@code wanted} lies above the nearest superclass in the library, that superclass's
     * constructor without parameters takes its place.
     */
    public static Constructor<?> constructorFor(Class<?> type, Constructor<?> wanted) {
        Class<?> owner = wanted.getDeclaringClass();

        checkOpen(type);
        if (type.isInterface() || !owner.isAssignableFrom(type)) {
            throw refuse(wanted, "it is not a constructor of a superclass of " + type.getName());
        }
        if (!isOfLibrary(owner)) {
            checkOpen(owner);
            return wanted;
        }
        Class<?> base = libraryBase(type);

        for (Constructor<?> candidate : base.getDeclaredConstructors()) {
            boolean fits = owner == base ? candidate.equals(wanted)
                    : wanted.getParameterCount() == 0 && candidate.getParameterCount() == 0;

            if (fits && isPublic(base) && isForSubclasses(candidate)) {
                return candidate;
            }
        }
        throw refuse(type, "its objects need a constructor of " + base.getName() + " to be run");
    }

    /** A concrete class's protected constructor would let its holder make that class itself. */
    private static boolean isForSubclasses(Constructor<?> constructor) {
        return Modifier.isPublic(constructor.getModifiers())
                || Modifier.isProtected(constructor.getModifiers())
                && Modifier.isAbstract(constructor.getDeclaringClass().getModifiers());
    }
}
