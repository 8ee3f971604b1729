// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;
import javax.management.remote.NotificationResult;
import javax.management.remote.TargetedNotification;

/**
 * One client's listeners. The real ones are in a JmxSession in the VM. They are also kept here, so
 * that they can be added again when the program has been restarted or replaced.
 */
final class Listeners {
    private static final int RETRY_MILLIS = 1000;

    private final Vm vm;
    private final String session;
    private final AtomicInteger lastId = new AtomicInteger();

    /** Each row has a listener's ID, its bean's name and its filter. */
    private final Map<Integer, Object[]> rows = new ConcurrentHashMap<>();
    private volatile boolean isClosed;

    Listeners(Vm vm, String session) {
        this.vm = vm;
        this.session = session;
    }

    private Object call(String operation, Object... arguments) throws Exception {
        Object result = vm.call(operation, arguments);

        if (result != null || isClosed) {
            return result;
        }
        vm.call("open", session, rows.values().toArray());
        return vm.call(operation, arguments);
    }

    /** Adds all or none. */
    Integer[] add(ObjectName[] names, Object[] filters) throws Exception {
        Integer[] ids = new Integer[names.length];

        try {
            for (int i = 0; i < names.length; i++) {
                Object[] row = { lastId.incrementAndGet(), names[i], filters[i] };

                call("listen", session, row);
                ids[i] = (Integer) row[0];
                rows.put(ids[i], row);
            }
        } catch (Exception e) {
            remove(ids);
            throw e;
        }
        return ids;
    }

    Void remove(Integer[] ids) throws Exception {
        for (Integer id : ids) {
            if (id != null && rows.remove(id) != null) {
                vm.call("forget", session, id);
            }
        }
        return null;
    }

    /**
     * A client stops fetching for good after an exception. So while the VM is paused or is
     * restarting, this says only that there is nothing new.
     */
    NotificationResult fetch(long next, int most, long timeoutMillis) throws InterruptedException {
        // A client's first fetch only asks where the sequence numbers start.
        if (next < 0) {
            return nothingBefore(0);
        }
        try {
            var result = (NotificationResult) call("fetch", session, most, timeoutMillis);

            return new NotificationResult(next + result.getEarliestSequenceNumber(),
                    next + result.getNextSequenceNumber(), result.getTargetedNotifications());
        } catch (Relay.Unanswered e) {
            Thread.sleep(Math.min(timeoutMillis, RETRY_MILLIS));
            return nothingBefore(next);
        } catch (Exception e) {
            // What the VM had could not be sent. A gap tells the client that it has missed some.
            Thread.sleep(Math.min(timeoutMillis, RETRY_MILLIS));
            return nothingBefore(next + 1);
        }
    }

    private static NotificationResult nothingBefore(long next) {
        return new NotificationResult(next, next, new TargetedNotification[0]);
    }

    void close() {
        isClosed = true;
        try {
            if (lastId.get() > 0) {
                vm.call("close", session);
            }
        } catch (Exception e) {
            // The VM is paused or has ended. A session that nobody fetches from ends by itself.
        }
    }
}
