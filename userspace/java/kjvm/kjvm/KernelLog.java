// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.util.Objects;

/**
 * Writes to the kernel's log, which {@code dmesg} shows.
 *
 * <p>A message becomes one line that starts with {@code kjvm: VM 7:}. Every character that is not
 * printable ASCII is escaped, and the line is cut off at 767 characters. A VM may write 20 lines in
 * five seconds, and all VMs together 100; the next line that gets through says how many were left
 * out.
 *
 * <p>These methods throw {@link SecurityException} unless root started the VM or it has a grant.
 */
public final class KernelLog {
    // As in enum level.
    private static final int ERROR = 0;
    private static final int WARNING = 1;
    private static final int INFO = 2;

    private static final int BURST = 20;
    private static final long PERIOD_NANOS = 5_000_000_000L;

    private static final Object LOCK = new Object();
    private static long periodStart;
    private static int written;
    private static long leftOut;

    private KernelLog() {
    }

    /**
     * Logs at the level {@code info}.
     *
     * @param message the text
     * @return false if the line was not written because of the rate limit
     */
    public static boolean info(String message) {
        return log(INFO, message);
    }

    /**
     * Logs at the level {@code warning}.
     *
     * @param message the text
     * @return false if the line was not written because of the rate limit
     */
    public static boolean warning(String message) {
        return log(WARNING, message);
    }

    /**
     * Logs at the level {@code err}.
     *
     * @param message the text
     * @return false if the line was not written because of the rate limit
     */
    public static boolean error(String message) {
        return log(ERROR, message);
    }

    private static boolean log(int level, String message) {
        Objects.requireNonNull(message, "message");
        checkAccess();
        synchronized (LOCK) {
            long now = System.nanoTime();

            if (written == 0 || now - periodStart > PERIOD_NANOS) {
                periodStart = now;
                written = 0;
            }
            if (written < BURST && writeLine(level,
                    leftOut == 0 ? message : "(" + leftOut + " lines left out) " + message)) {
                written++;
                leftOut = 0;
                return true;
            }
            leftOut++;
            return false;
        }
    }

    private static native void checkAccess();

    private static native boolean writeLine(int level, String text);
}
