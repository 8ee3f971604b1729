// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import javax.management.BadAttributeValueExpException;
import javax.management.Notification;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.OpenDataException;
import javax.management.remote.NotificationResult;
import javax.management.remote.TargetedNotification;

/**
 * Serializes what a VM tells a JMX client.
 *
 * <p>A program is not trusted, and whoever reads its values may be root. Deserializing an object
 * runs code of its class, and some classes of the JDK then open connections or define classes. So
 * only plain data leaves the VM, and any other object is replaced by plain data. No serialization
 * code of the program runs, so it cannot write bytes of its own choice either. The bridge of
 * {@code kjvm jmx} applies {@link #isPlain} again to all that it reads.
 */
public final class JmxValues extends ObjectOutputStream {
    /** Without their subpackages. */
    private static final Set<String> PACKAGES = Set.of("java.lang", "java.math", "java.time",
            "java.util", "javax.management", "javax.management.modelmbean",
            "javax.management.monitor", "javax.management.openmbean",
            "javax.management.relation", "javax.management.timer");

    JmxValues(OutputStream out) throws IOException {
        super(out);
        enableReplaceObject(true);
    }

    /**
     * Decides what may pass between a VM and a client.
     *
     * @param type an object's class
     * @return whether such objects are plain data
     */
    public static boolean isPlain(Class<?> type) {
        while (type.isArray()) {
            type = type.getComponentType();
        }
        // In older JDKs, reading this exception calls toString() on an object of the sender's.
        if (type.getClassLoader() != null || type == BadAttributeValueExpException.class) {
            return false;
        }
        return PACKAGES.contains(type.getPackageName())
                || (type.getPackageName().equals("java.io")
                        && Throwable.class.isAssignableFrom(type))
                || type == NotificationResult.class || type == TargetedNotification.class;
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
        if (value instanceof Serializable && isPlain(value.getClass()) && !hasComparator(value)) {
            return value;
        }
        if (value instanceof Object[] array) {
            return Arrays.copyOf(array, array.length, Object[].class);
        }
        if (value instanceof Set<?> set) {
            return new LinkedHashSet<>(set);
        }
        if (value instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        if (value instanceof Map<?, ?> map) {
            return new LinkedHashMap<>(map);
        }
        if (value instanceof CompositeData data) {
            return copyOf(data);
        }
        if (value instanceof Notification notification) {
            return copyOf(notification);
        }
        return value instanceof Throwable failure ? copyOf(failure) : textOf(value);
    }

    private static boolean hasComparator(Object value) {
        return value instanceof SortedMap<?, ?> map ? map.comparator() != null
                : value instanceof SortedSet<?> set && set.comparator() != null;
    }

    private static CompositeData copyOf(CompositeData data) throws IOException {
        String[] keys = data.getCompositeType().keySet().toArray(new String[0]);

        try {
            return new CompositeDataSupport(data.getCompositeType(), keys, data.getAll(keys));
        } catch (OpenDataException e) {
            throw new IOException(e);
        }
    }

    private static Notification copyOf(Notification original) {
        Notification copy = new Notification(original.getType(), original.getSource(),
                original.getSequenceNumber(), original.getTimeStamp(), original.getMessage());

        copy.setUserData(original.getUserData());
        return copy;
    }

    /** The copy must fit the fields in which JMX's exceptions keep their causes. */
    private static Throwable copyOf(Throwable original) {
        String text = textOf(original);
        Throwable copy = original instanceof Error ? new Error(text, original.getCause())
                : original instanceof RuntimeException
                        ? new RuntimeException(text, original.getCause())
                        : new Exception(text, original.getCause());

        copy.setStackTrace(original.getStackTrace());
        return copy;
    }

    private static String textOf(Object value) {
        try {
            return value.toString();
        } catch (RuntimeException e) {
            return value.getClass().getName();
        }
    }
}
