// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.charset.StandardCharsets;

/** A request to open or change a file, or to run a program. */
public final class FileRequest extends Request {
    // The bits of the fact MODE.
    static final int READ = 1;
    static final int WRITE = 2;

    private static final Operation[] OPERATIONS = Operation.values();

    private String path;

    FileRequest(Object call) {
        super(call);
    }

    /** {@return what is to be done with the file} */
    public Operation operation() {
        return OPERATIONS[(int) fact(OPERATION)];
    }

    /**
     * {@return the file's absolute path, with symbolic links and ".." resolved} A chroot does not
     * change it, and a deleted file has the path that it had last. A process that has mounts of its
     * own can reach a file by another path, which {@link #isWithin} sees through.
     */
    public String path() {
        if (path == null) {
            path = string(false);
        }
        return path;
    }

    /**
     * Tells whether the file is a place, or lies beneath it on the same file system. The answer
     * does not depend on the bind mounts through which the file was reached.
     *
     * @param place a file or a folder
     * @return whether it does
     */
    public boolean isWithin(Place place) {
        return call instanceof TestRequest<?> test ? test.isWithin(place)
                : isWithin(call, place.id);
    }

    /**
     * Tells whether a path leads to this very file now, from the machine's root. That is looked up
     * on a thread of the VM, so it is much slower than the other methods.
     *
     * @param path an absolute path, which may have symbolic links
     * @return whether it does
     */
    public boolean isAt(String path) {
        Place.checkAbsolute(path);
        return call instanceof TestRequest ? path.equals(path())
                : isAt(call, path.getBytes(StandardCharsets.UTF_8));
    }

    /** {@return whether the file has been deleted, or never had a name, as with a memfd} */
    public boolean isDeleted() {
        return fact(IS_DELETED) != 0;
    }

    /** {@return whether the file is opened for reading, is run, or gets another name} */
    public boolean reads() {
        return (fact(MODE) & READ) != 0;
    }

    /** {@return whether the file is opened for writing, or is changed in any other way} */
    public boolean writes() {
        return (fact(MODE) & WRITE) != 0;
    }
}
