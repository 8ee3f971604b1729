// SPDX-License-Identifier: GPL-2.0
package kjvm.dev;

import java.io.IOException;

/**
 * Makes a system call on a {@link Device} fail with an errno value. It is not counted as a failure
 * of the handler.
 */
public class DeviceException extends IOException {
    private static final long serialVersionUID = 1;

    /** The error that the calling process gets. */
    private final Errno errno;

    /**
     * Creates the exception.
     *
     * @param errno the error that the calling process gets
     */
    public DeviceException(Errno errno) {
        super(errno.name());
        this.errno = errno;
    }

    /** {@return the error that the calling process gets} */
    public final Errno errno() {
        return errno;
    }
}
