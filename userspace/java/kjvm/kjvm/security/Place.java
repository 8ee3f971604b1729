// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.charset.StandardCharsets;

/**
 * A file or a folder, known by its inode and not by a path. It stays the same place if it is
 * renamed, or mounted somewhere else. If it is deleted and made again, it is another place.
 */
public final class Place {
    final long device;
    final long inode;
    final long generation;
    private final String path;

    private Place(String path, long[] identity) {
        this.path = path;
        device = identity[0];
        inode = identity[1];
        generation = identity[2];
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
        if (!path.startsWith("/") || path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("'" + path + "' is no absolute path");
        }
        return new Place(path, find(path.getBytes(StandardCharsets.UTF_8)));
    }

    /** {@return the path by which it was found} */
    @Override
    public String toString() {
        return path;
    }

    private static native long[] find(byte[] path);
}
