// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.charset.StandardCharsets;

/**
 * A file or a folder, known by its inode and not by a path. It stays the same place if it is
 * renamed, or mounted somewhere else. If it is deleted and made again, it is another place.
 *
 * <p>The VM holds on to a place until it ends, as to an open file. The file system cannot be
 * unmounted until then.
 */
public final class Place {
    /** The kernel's number for it, or 0 if it was made for a test. */
    final int id;
    private final String path;

    Place(String path, int id) {
        this.path = path;
        this.id = id;
    }

    /**
     * Finds what a path leads to now, from the machine's root.
     *
     * @param path an absolute path
     * @return the place
     * @throws IllegalArgumentException if there is nothing at that path
     * @throws SecurityException without {@code --allow policy}
     */
    public static Place of(String path) {
        return new Place(path, find(checkAbsolute(path).getBytes(StandardCharsets.UTF_8)));
    }

    static String checkAbsolute(String path) {
        if (!path.startsWith("/") || path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("'" + path + "' is no absolute path");
        }
        return path;
    }

    /** {@return the path by which it was found} */
    @Override
    public String toString() {
        return path;
    }

    private static native int find(byte[] path);
}
