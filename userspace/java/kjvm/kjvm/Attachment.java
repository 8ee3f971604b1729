// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.time.Duration;

/**
 * A handler that is attached to the kernel: a packet filter, a probe, a device, a timer or a
 * command.
 *
 * <p>It stays attached until it is closed or its VM ends; you need not keep a reference to this
 * object. While it is attached, it keeps the VM alive after {@code main} returns, as a thread
 * would.
 *
 * <p>The counters are those that {@code kjvm hooks} shows. They keep their last values after
 * {@link #close}. All methods may be called from any thread or handler.
 */
public interface Attachment extends AutoCloseable {
    /** {@return the kind of hook, such as {@code "netfilter"} or {@code "timer"}} */
    String kind();

    /** {@return what the handler is attached to, such as the name of a function} */
    String name();

    /** {@return whether the handler is still attached} */
    boolean isAttached();

    /**
     * Says whether the VM may end while this is attached. By default it may not.
     *
     * @param daemon true to let it end
     * @return this attachment
     */
    Attachment setDaemon(boolean daemon);

    /** {@return how often the handler was called} */
    long calls();

    /** {@return how many packets had to wait for their verdict, as when a call was parked} */
    long parks();

    /** {@return how many packets were dropped} */
    long drops();

    /** {@return how many calls threw or took too long} */
    long failures();

    /** {@return how many events never reached the handler, because it did not keep up} */
    long lost();

    /** {@return the time spent in the handler} */
    Duration time();

    /**
     * Detaches the handler. A call that has already begun may still be running when this returns.
     * Closing twice is harmless.
     */
    @Override
    void close();
}
