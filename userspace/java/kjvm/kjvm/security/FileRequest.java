// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

/** A request to open a file, or to run a program. */
public final class FileRequest extends Request {
    // The bits of the fact MODE.
    private static final int READ = 1;
    private static final int WRITE = 2;

    private String path;

    FileRequest(Object call) {
        super(call);
    }

    /**
     * {@return the file's absolute path, with symbolic links and ".." resolved} A chroot does not
     * change it. A process that has mounts of its own can reach a file by another path, which
     * {@link #isWithin} sees through.
     */
    public String path() {
        if (path == null) {
            path = string(false);
        }
        return path;
    }

    /**
     * Tells whether the file is a place, or lies beneath it on the same file system. The answer
     * does not depend on the mounts through which the file was reached.
     *
     * @param place a file or a folder
     * @return whether it does
     */
    public boolean isWithin(Place place) {
        return isWithin(call, place.device, place.inode, place.generation);
    }

    /** {@return whether the file is opened for reading} */
    public boolean reads() {
        return (fact(call, MODE) & READ) != 0;
    }

    /** {@return whether the file is opened for writing, or is to be emptied} */
    public boolean writes() {
        return (fact(call, MODE) & WRITE) != 0;
    }
}
