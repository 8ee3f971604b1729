// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.HashMap;
import java.util.Map;

/** The kernel's description of the types in its image, or in one module. */
final class Btf {
    // The kinds of record.
    static final int INT = 1;
    static final int POINTER = 2;
    static final int ARRAY = 3;
    static final int STRUCT = 4;
    static final int UNION = 5;
    static final int ENUM = 6;
    static final int FORWARD = 7;
    static final int TYPEDEF = 8;
    static final int VOLATILE = 9;
    static final int CONST = 10;
    static final int RESTRICT = 11;
    static final int FUNCTION = 12;
    static final int PROTOTYPE = 13;
    static final int TYPE_TAG = 18;
    static final int ENUM64 = 19;

    // The words of a record. Members, parameters and constants follow from REST on.
    static final int NAME = 0;
    static final int INFO = 1;
    static final int SIZE_OR_TYPE = 2;
    static final int REST = 3;

    /** By module, with null for one that has no description. Guarded by its own monitor. */
    private static final Map<String, Btf> FILES = new HashMap<>();

    private final int file;

    /** For a module, the image's types; else null. */
    private final Btf base;

    private Btf(int file, Btf base) {
        this.file = file;
        this.base = base;
    }

    /** Returns null if the kernel does not describe its types. */
    static Btf ofImage() {
        return load("vmlinux", null);
    }

    /** Like {@link #ofImage}, but throws in place of returning null. */
    static Btf required() {
        Btf image = ofImage();

        if (image == null) {
            throw new UnsupportedOperationException("this kernel does not describe its types; "
                    + "it was built without CONFIG_DEBUG_INFO_BTF");
        }
        return image;
    }

    /** Returns null if the module does not describe its types. */
    static Btf ofModule(String module) {
        Btf image = ofImage();

        return image == null ? null : load(module, image);
    }

    private static Btf load(String name, Btf base) {
        synchronized (FILES) {
            if (!FILES.containsKey(name)) {
                int file = open(name, base == null ? 0 : base.file);

                FILES.put(name, file == 0 ? null : new Btf(file, base));
            }
            return FILES.get(name);
        }
    }

    static int kind(int[] record) {
        return record[INFO] >>> 24 & 0x1f;
    }

    static int count(int[] record) {
        return record[INFO] & 0xffff;
    }

    /** For a structure, that it has bit fields; for an enum, that it is signed. */
    static boolean hasFlag(int[] record) {
        return record[INFO] < 0;
    }

    int[] record(int id) {
        return record(file, id);
    }

    String string(int offset) {
        return offset == 0 ? "" : string(file, offset);
    }

    /** Returns the ID of a type in this file itself, or 0. {@code kinds} has a bit for each. */
    int findOwn(int kinds, String name) {
        return find(file, kinds, name);
    }

    /** Like {@link #findOwn}, but a module's search goes on in the image. */
    int find(int kinds, String name) {
        int id = findOwn(kinds, name);

        return id != 0 || base == null ? id : base.findOwn(kinds, name);
    }

    private static native int open(String name, int base);

    private static native int[] record(int file, int id);

    private static native String string(int file, int offset);

    private static native int find(int file, int kinds, String name);
}
