// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

/** What a process is about to do with the file of a {@link FileRequest}. */
public enum Operation {
    /** Open it. */
    OPEN,
    /** Run it. */
    EXEC,
    /** Make a hard link to it. A {@link #CREATE} follows, for the new name. */
    LINK,
    /**
     * Rename it. For the new name follow a {@link #DELETE}, if a file has that name now, and a
     * {@link #CREATE}.
     */
    MOVE,
    /** Change its length by its path, without opening it. */
    TRUNCATE,
    /** Make it: a file, a folder, a link or a device. */
    CREATE,
    /** Delete it, or move another file into its place. */
    DELETE,
    /** Change its permissions. */
    CHMOD,
    /** Change its owner or group. */
    CHOWN
}
