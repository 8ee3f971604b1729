// SPDX-License-Identifier: GPL-2.0
package sun.reflect;

import java.io.OptionalDataException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import sun.misc.guard.Reach;

/**
 * Takes the place of the JDK's class, which serialisation libraries use. This one serves only the
 * classes that are open to the program, and never skips a constructor of the class library.
 */
public final class ReflectionFactory {
    private static final ReflectionFactory INSTANCE = new ReflectionFactory();
    private static final jdk.internal.reflect.ReflectionFactory INTERNAL =
            jdk.internal.reflect.ReflectionFactory.getReflectionFactory();

    private ReflectionFactory() {
    }

    public static ReflectionFactory getReflectionFactory() {
        return INSTANCE;
    }

    public Constructor<?> newConstructorForSerialization(Class<?> type, Constructor<?> toCall) {
        return INTERNAL.newConstructorForSerialization(type, Reach.constructorFor(type, toCall));
    }

    public Constructor<?> newConstructorForSerialization(Class<?> type) {
        Constructor<?> toCall = INTERNAL.newConstructorForSerialization(open(type));

        return toCall == null ? null : newConstructorForSerialization(type, toCall);
    }

    public Constructor<?> newConstructorForExternalization(Class<?> type) {
        return INTERNAL.newConstructorForExternalization(open(type));
    }

    public MethodHandle readObjectForSerialization(Class<?> type) {
        return open(INTERNAL.readObjectForSerialization(type));
    }

    public MethodHandle readObjectNoDataForSerialization(Class<?> type) {
        return open(INTERNAL.readObjectNoDataForSerialization(type));
    }

    public MethodHandle writeObjectForSerialization(Class<?> type) {
        return open(INTERNAL.writeObjectForSerialization(type));
    }

    public MethodHandle readResolveForSerialization(Class<?> type) {
        return open(INTERNAL.readResolveForSerialization(type));
    }

    public MethodHandle writeReplaceForSerialization(Class<?> type) {
        return open(INTERNAL.writeReplaceForSerialization(type));
    }

    public boolean hasStaticInitializerForSerialization(Class<?> type) {
        return INTERNAL.hasStaticInitializerForSerialization(type);
    }

    public OptionalDataException newOptionalDataExceptionForSerialization(boolean atEnd) {
        try {
            return INTERNAL.newOptionalDataExceptionForSerialization().newInstance(atEnd);
        } catch (ReflectiveOperationException e) {
            throw new InternalError(e);
        }
    }

    private static Class<?> open(Class<?> type) {
        Reach.checkOpen(type);
        return type;
    }

    /** The method may be inherited. Its handle's first parameter is the class that declares it. */
    private static MethodHandle open(MethodHandle method) {
        if (method != null) {
            Reach.checkOpen(method.type().parameterType(0));
        }
        return method;
    }
}
