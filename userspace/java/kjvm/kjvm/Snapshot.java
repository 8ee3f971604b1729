// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * A script's state as the bytes that go from one VM to another. Each key's object is serialized
 * separately. If one fails, or the successor lacks its class, only a request for that key fails.
 *
 * <p>The two VMs may have different releases of this class, so the format must not change. Each
 * entry has a key in modified UTF-8, a boolean for success, a length, and the object or the
 * failure's text. A state of just one byte means that memory ran out.
 */
final class Snapshot {
    private static final String CURE = "; --no-state replaces it without";

    /** A serialized object, or the text of the failure to serialize it. */
    record Entry(boolean succeeded, byte[] bytes) {
        static Entry of(Throwable failure) {
            return new Entry(false, failure.toString().getBytes(StandardCharsets.UTF_8));
        }

        Object read(String key, ClassLoader loader) {
            if (!succeeded) {
                throw new IllegalStateException("the previous program failed to hand over '" + key
                        + "': " + new String(bytes, StandardCharsets.UTF_8) + CURE);
            }
            try {
                return deserialize(bytes, loader);
            } catch (IOException | ClassNotFoundException e) {
                throw new IllegalStateException("cannot take over '" + key + "': " + e + CURE, e);
            }
        }
    }

    private Snapshot() {
    }

    static void serialize(Object value, OutputStream to) throws IOException {
        try (var out = new ObjectOutputStream(to)) {
            out.writeObject(value);
        }
    }

    static byte[] serialize(Object value) throws IOException {
        var bytes = new ByteArrayOutputStream();

        serialize(value, bytes);
        return bytes.toByteArray();
    }

    /**
     * ObjectInputStream finds classes through the loaders of its callers. The handover thread has
     * no program code on its stack, so this also tries {@code loader}.
     */
    static Object deserialize(byte[] bytes, ClassLoader loader)
            throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type)
                    throws IOException, ClassNotFoundException {
                try {
                    return super.resolveClass(type);
                } catch (ClassNotFoundException e) {
                    return Class.forName(type.getName(), false, loader);
                }
            }
        }.readObject();
    }

    static byte[] ofNoMemory() {
        return new byte[1];
    }

    static byte[] pack(Map<String, Entry> entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);

        for (Map.Entry<String, Entry> entry : entries.entrySet()) {
            out.writeUTF(entry.getKey());
            out.writeBoolean(entry.getValue().succeeded);
            out.writeInt(entry.getValue().bytes.length);
            out.write(entry.getValue().bytes);
        }
        return bytes.toByteArray();
    }

    static Map<String, Entry> unpack(byte[] state) {
        var in = new DataInputStream(new ByteArrayInputStream(state));
        Map<String, Entry> entries = new HashMap<>();

        if (state.length == 1) {
            throw new IllegalStateException(
                    "the previous program had no memory to hand over its state" + CURE);
        }
        try {
            while (in.available() > 0) {
                entries.put(in.readUTF(), new Entry(in.readBoolean(), in.readNBytes(in.readInt())));
            }
        } catch (IOException e) {
            throw new IllegalStateException("the previous program's state is damaged" + CURE, e);
        }
        return entries;
    }
}
