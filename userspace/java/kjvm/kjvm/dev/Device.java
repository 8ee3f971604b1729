// SPDX-License-Identifier: GPL-2.0
package kjvm.dev;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Supplier;
import kjvm.Attachment;

/**
 * A character device in {@code /dev}, served by Java.
 *
 * <pre>{@code
 * Device.registerText("uptime", 0444, () -> Machine.uptime() + "\n");
 * }</pre>
 *
 * <p>Each device has one thread, which calls its handlers one at a time: they can share a plain
 * {@code HashMap}, and should not block. To make the calling process wait, see
 * {@link OpenFile#read}. A handler that throws {@link DeviceException} gives the caller that error.
 * If a handler throws any other exception, or is stopped at its time limit, the caller gets
 * {@code EIO}, and the failure is counted and logged. If a handler cannot be stopped, all callers
 * get {@code ETIMEDOUT} until it returns.
 *
 * <p>When the device is closed or its VM ends, its file in {@code /dev} is removed, and files that
 * are still open give {@code ENODEV}. A VM that replaces another with {@code kjvm start --replace}
 * may register the names that the old one has, and then serves every later {@code open()}.
 */
public interface Device extends Attachment {
    /** What a script does when its device is opened. */
    @FunctionalInterface
    interface Handler {
        /**
         * Accepts or refuses an {@code open()}.
         *
         * @param opener the process that opens the device, and whether it will read or write
         * @return the object that serves this open file from now on
         * @throws IOException a {@link DeviceException}, to make the {@code open()} fail
         */
        OpenFile open(Opener opener) throws IOException;
    }

    /**
     * Makes a device, owned by root.
     *
     * @param name in {@code /dev}: up to 63 letters, digits, dots, underscores and hyphens
     * @param mode its permissions, such as {@code 0660}
     * @param handler gets each {@code open()}
     * @return the device
     * @throws IllegalArgumentException if the name or the mode is bad
     * @throws IllegalStateException if the name is taken
     * @throws SecurityException without {@code --allow device}
     */
    static Device register(String name, int mode, Handler handler) {
        return Server.start(Objects.requireNonNull(name, "name"), mode,
                Objects.requireNonNull(handler, "handler"));
    }

    /**
     * Makes a device that reads like a file in {@code /proc}.
     *
     * @param name as for {@link #register}
     * @param mode its permissions, such as {@code 0444}
     * @param text gives the contents, once for each file that is read; they go out in UTF-8
     * @return the device
     */
    static Device registerText(String name, int mode, Supplier<String> text) {
        Objects.requireNonNull(text, "text");
        return register(name, mode, opener -> new OpenFile() {
            @Override
            public byte[] read(long position, int size) {
                return position == 0 ? text.get().getBytes(StandardCharsets.UTF_8) : END;
            }
        });
    }

    /**
     * Says that reads or writes which had to wait may succeed now. It is needed only after a change
     * from outside the device's own handlers, such as by a timer.
     */
    void wake();
}
