// SPDX-License-Identifier: GPL-2.0
package kjvm.dev;

import java.io.IOException;

/**
 * Serves one open file of a {@link Device}. Override the methods that your device supports.
 *
 * <p>If a read or a write cannot be served yet, do not block: return null from {@link #read}, or
 * false from {@link #write}. The calling process then sleeps, or gets {@code EAGAIN} if the file is
 * non-blocking. The method is called again whenever another request of the device has been served,
 * and after {@link Device#wake}.
 */
public interface OpenFile {
    /** What {@link #read} returns at the end of the file: any empty array. */
    byte[] END = {};

    /**
     * Serves a {@code read()}. By default it fails with {@code EINVAL}.
     *
     * @param position how many bytes this method has returned so far
     * @param size how many the caller wants, at most 65,536
     * @return the bytes; {@link #END} at the end of the file; or null if there is nothing to read
     *     yet. If you return more than {@code size} bytes, the next reads get the rest, so do not
     *     change the array afterwards.
     * @throws IOException a {@link DeviceException}, to fail the read
     */
    default byte[] read(long position, int size) throws IOException {
        throw new DeviceException(Errno.EINVAL);
    }

    /**
     * Serves a {@code write()}. By default it fails with {@code EINVAL}.
     *
     * @param data the bytes, in an array that you may keep. If the caller writes more than 65,536
     *     bytes, you get the first 65,536, and its {@code write()} returns that count.
     * @return true if they were taken, or false if there is no room yet
     * @throws IOException a {@link DeviceException}, to fail the write
     */
    default boolean write(byte[] data) throws IOException {
        throw new DeviceException(Errno.EINVAL);
    }

    /**
     * Serves {@code poll()}. This is called in advance, after each request of the device and after
     * {@link Device#wake}, so a poll never waits for the script.
     *
     * @return whether a read would not have to wait; true by default
     */
    default boolean canRead() {
        return true;
    }

    /**
     * Serves {@code poll()}, like {@link #canRead}.
     *
     * @return whether a write would not have to wait; true by default
     */
    default boolean canWrite() {
        return true;
    }

    /** Runs soon after the file's last {@code close()}, or when the script closes the device. */
    default void release() {
    }
}
