// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerNotification;
import javax.management.Notification;
import javax.management.NotificationFilter;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import javax.management.remote.NotificationResult;
import javax.management.remote.TargetedNotification;

/**
 * One JMX client's listeners, and the notifications that it has yet to fetch. Only the beans that
 * a client listens to have a listener, so the others cost the VM nothing.
 *
 * <p>The session's monitor guards the queue and the times. A bean may hold its own locks when it
 * sends a notification, so the monitor is never held during a call of the server or of a bean.
 */
final class JmxSession implements NotificationListener {
    private static final int MOST_QUEUED = 1000;
    private static final int MOST_FETCHED = 50;

    /** A bridge that is killed cannot close its sessions, so one that nobody fetches from ends. */
    private static final long LEASE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Map<String, JmxSession> sessions = new ConcurrentHashMap<>();

    private final MBeanServer server;
    private final String key;
    private final Map<Integer, Subscription> subscriptions = new ConcurrentHashMap<>();
    private final ArrayDeque<TargetedNotification> queue = new ArrayDeque<>();
    private long lost;
    private long lastFetched = System.nanoTime();

    private final class Subscription implements NotificationListener {
        final Integer id;
        final ObjectName name;
        final NotificationFilter filter;
        private boolean isAttached;

        Subscription(Object[] row) {
            id = (Integer) row[0];
            name = (ObjectName) row[1];
            filter = (NotificationFilter) row[2];
        }

        synchronized void attach() throws InstanceNotFoundException {
            if (!isAttached) {
                server.addNotificationListener(name, this, filter, null);
                isAttached = true;
            }
        }

        /** A program that has just restarted may not have registered its beans yet. */
        void attachIfPresent() {
            try {
                attach();
            } catch (InstanceNotFoundException | RuntimeException e) {
                // The session tries again when a bean of that name is registered.
            }
        }

        @Override
        public void handleNotification(Notification notification, Object handback) {
            if (subscriptions.get(id) == this && !enqueue(notification, id)) {
                close();
            }
        }
    }

    private JmxSession(MBeanServer server, String key) {
        this.server = server;
        this.key = key;
    }

    /**
     * The first argument names the session, and a listener is a row of its ID, bean and filter.
     * Returns null if there is no such session, as after a restart. The bridge then opens it again.
     */
    static Object perform(MBeanServer server, String operation, Object[] arguments)
            throws JMException, InterruptedException {
        String key = (String) arguments[0];
        JmxSession session = sessions.get(key);

        if (operation.equals("open")) {
            new JmxSession(server, key).open((Object[]) arguments[1]);
        } else if (session == null) {
            return null;
        }
        switch (operation) {
            case "open" -> { }
            case "listen" -> session.listen((Object[]) arguments[1]);
            case "forget" -> session.forget((Integer) arguments[1]);
            case "close" -> session.close();
            case "fetch" -> {
                return session.fetch((Integer) arguments[1], (Long) arguments[2]);
            }
            default -> throw new UnsupportedOperationException(operation);
        }
        return true;
    }

    private void open(Object[] rows) throws InstanceNotFoundException {
        sessions.values().stream().filter(JmxSession::hasExpired).forEach(JmxSession::close);
        if (sessions.putIfAbsent(key, this) != null) {
            return;
        }
        server.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this, null, null);
        for (Object row : rows) {
            Subscription subscription = new Subscription((Object[]) row);

            subscriptions.put(subscription.id, subscription);
            subscription.attachIfPresent();
        }
    }

    /** Follows the beans that come and go. */
    @Override
    public void handleNotification(Notification notification, Object handback) {
        if (!(notification instanceof MBeanServerNotification change)) {
            return;
        }
        for (Subscription subscription : subscriptions.values()) {
            if (!subscription.name.equals(change.getMBeanName())) {
                continue;
            }
            if (change.getType().equals(MBeanServerNotification.REGISTRATION_NOTIFICATION)) {
                subscription.attachIfPresent();
            } else {
                subscriptions.remove(subscription.id);
            }
        }
    }

    private void listen(Object[] row) throws InstanceNotFoundException {
        Subscription subscription = new Subscription(row);

        subscription.attach();
        subscriptions.put(subscription.id, subscription);
    }

    private void forget(Integer id) {
        Subscription subscription = subscriptions.remove(id);

        if (subscription != null) {
            detach(subscription.name, subscription);
        }
    }

    private void detach(ObjectName name, NotificationListener listener) {
        try {
            server.removeNotificationListener(name, listener);
        } catch (JMException | RuntimeException e) {
            // The bean has gone, or never had the listener.
        }
    }

    private void close() {
        if (sessions.remove(key, this)) {
            detach(MBeanServerDelegate.DELEGATE_NAME, this);
            subscriptions.keySet().forEach(this::forget);
        }
    }

    private synchronized boolean hasExpired() {
        return System.nanoTime() - lastFetched > LEASE_NANOS;
    }

    /** Never waits for the client. Returns false if the session has expired. */
    private synchronized boolean enqueue(Notification notification, Integer id) {
        if (queue.size() == MOST_QUEUED) {
            queue.remove();
            lost++;
        }
        queue.add(new TargetedNotification(notification, id));
        notifyAll();
        return !hasExpired();
    }

    private NotificationResult fetch(int most, long timeoutMillis) throws InterruptedException {
        long start = System.nanoTime();

        for (;;) {
            long left = timeoutMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);

            if (Questions.isAbandoned()) {
                close();
            }
            if (left <= 0 || sessions.get(key) != this || await(Math.min(left, 1000))) {
                return take(Math.min(most, MOST_FETCHED));
            }
        }
    }

    private synchronized boolean await(long millis) throws InterruptedException {
        lastFetched = System.nanoTime();
        if (queue.isEmpty()) {
            wait(millis);
        }
        return !queue.isEmpty();
    }

    /** The result's sequence numbers count from the previous fetch, and skip the lost ones. */
    private synchronized NotificationResult take(int most) {
        TargetedNotification[] taken = new TargetedNotification[Math.min(most, queue.size())];
        long first = lost;

        for (int i = 0; i < taken.length; i++) {
            taken[i] = queue.remove();
        }
        lost = 0;
        lastFetched = System.nanoTime();
        return new NotificationResult(first, first + taken.length, taken);
    }
}
