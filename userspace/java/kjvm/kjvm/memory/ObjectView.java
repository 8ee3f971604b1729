// SPDX-License-Identifier: GPL-2.0
package kjvm.memory;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How an object was stored at one moment: its layout, its header and its space.
 *
 * <pre>{@code
 * byte[] data = new byte[100];
 * ObjectView.of(data).space();     // EDEN
 * System.gc();
 * ObjectView.of(data).space();     // OLD
 * }</pre>
 *
 * <p>A view never changes, and does not keep its object alive. Taking one neither locks the object
 * nor gives it a hash.
 */
public final class ObjectView {
    // The result of headerOf() has the hash in its low half, and then a byte at each of these
    // shifts.
    private static final int AGE_SHIFT = 32;
    private static final int LOCK_STATE_SHIFT = 40;
    private static final int SPACE_SHIFT = 48;

    private static final int MARK_SIZE = 8;
    private static final int FIELDS_OFFSET = 12;
    private static final int ELEMENTS_OFFSET = 16;

    private final long header;
    private final long size;
    private final Class<?> type;
    private final int length;

    private ObjectView(long header, Object object) {
        this.header = header;
        size = sizeOf(object);
        type = object.getClass();
        length = type.isArray() ? Array.getLength(object) : 0;
    }

    /**
     * Takes a view.
     *
     * @param object any object or array
     * @return how it is stored now
     * @throws NullPointerException if {@code object} is null
     */
    public static ObjectView of(Object object) {
        // Read the header first. Allocating the view may cause a collection, which moves and ages
        // the object.
        long header = headerOf(Objects.requireNonNull(object, "object"));

        return new ObjectView(header, object);
    }

    /** {@return the object's class} */
    public Class<?> type() {
        return type;
    }

    /** {@return the bytes that the object takes, with its header and padding} */
    public long size() {
        return size;
    }

    /** {@return the instance fields by offset, inherited ones too; none for an array} */
    public List<FieldView> fields() {
        SortedMap<Integer, FieldView> fields = new TreeMap<>();

        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (int i = fieldCount(owner) - 1; i >= 0; i--) {
                int offset = fieldOffset(owner, i);

                if (offset != 0) {
                    fields.put(offset, new FieldView(owner, fieldName(owner, i),
                            fieldDescriptor(owner, i), offset));
                }
            }
        }
        return List.copyOf(fields.values());
    }

    /** {@return the state of the object's lock} */
    public LockState lockState() {
        return LockState.values()[(byte) (header >> LOCK_STATE_SHIFT)];
    }

    /** {@return how often the object was copied to a survivor space, at most 15} */
    public int age() {
        return (byte) (header >> AGE_SHIFT);
    }

    /** {@return the object's {@link System#identityHashCode}, if the object has been given one} */
    public OptionalInt identityHash() {
        return (int) header == 0 ? OptionalInt.empty() : OptionalInt.of((int) header);
    }

    /** {@return the space that held the object} */
    public Space space() {
        return Space.values()[(byte) (header >> SPACE_SHIFT)];
    }

    /** {@return a table of the object's bytes, for people; its format may change} */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        String hash = (int) header == 0 ? "no hash" : "hash 0x" + Integer.toHexString((int) header);
        long end = FIELDS_OFFSET;

        lines.add(type.getTypeName() + ": " + size + " bytes in " + space());
        lines.add("offset  size");
        lines.add(row(0, MARK_SIZE,
                "(mark: " + lockState() + ", age " + age() + ", " + hash + ")"));
        lines.add(row(MARK_SIZE, FIELDS_OFFSET - MARK_SIZE, "(class)"));
        if (type.isArray()) {
            long bytes = (long) length * FieldView.sizeOf(type.getName().charAt(1));

            lines.add(row(end, ELEMENTS_OFFSET - end, "(length: " + length + ")"));
            lines.add(row(ELEMENTS_OFFSET, bytes, "(elements)"));
            end = ELEMENTS_OFFSET + bytes;
        }
        for (FieldView field : fields()) {
            if (field.offset() > end) {
                lines.add(row(end, field.offset() - end, "(gap)"));
            }
            lines.add(row(field.offset(), field.size(), field));
            end = field.offset() + field.size();
        }
        if (size > end) {
            lines.add(row(end, size - end, "(padding)"));
        }
        return String.join("\n", lines);
    }

    private static String row(long offset, long size, Object content) {
        return column(offset) + column(size) + "  " + content;
    }

    private static String column(long number) {
        String digits = Long.toString(number);

        return " ".repeat(Math.max(6 - digits.length(), 1)) + digits;
    }

    private static native long headerOf(Object object);

    private static native long sizeOf(Object object);

    private static native int fieldCount(Class<?> owner);

    /** Returns 0 for a static field. */
    private static native int fieldOffset(Class<?> owner, int index);

    private static native String fieldName(Class<?> owner, int index);

    private static native String fieldDescriptor(Class<?> owner, int index);
}
