// SPDX-License-Identifier: GPL-2.0
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.util.Arrays;
import java.util.Collections;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.*;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnectionNotification;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

import com.sun.management.GarbageCollectionNotificationInfo;

/**
 * The JDK's JMX client, for a stock JVM. Each line of its input is an order, with | between the
 * words. It answers each with one line.
 */
public class Client {
    static final BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    static final NotificationListener listener = (notice, handback) -> heard.add(notice);
    static final AtomicLong lost = new AtomicLong();
    static JMXConnector connector;
    static MBeanServerConnection server;

    static String connect(String url) throws Exception {
        connector = JMXConnectorFactory.connect(new JMXServiceURL(url));
        connector.addConnectionNotificationListener((notice, handback) -> {
            if (notice.getType().equals(JMXConnectionNotification.NOTIFS_LOST))
                lost.addAndGet((Long) notice.getUserData());
        }, null, null);
        server = connector.getMBeanServerConnection();
        return "connected";
    }

    static Object collectors() throws Exception {
        return ManagementFactory.getPlatformMXBeans(server, GarbageCollectorMXBean.class).stream()
                .map(GarbageCollectorMXBean::getName).sorted().toList();
    }

    /** Returns the attributes of all beans that fail, except by saying that they do not apply. */
    static Object unreadable() throws Exception {
        TreeSet<String> names = new TreeSet<>();

        for (ObjectName bean : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(bean).getAttributes()) {
                try {
                    server.getAttribute(bean, attribute.getName());
                } catch (Exception e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException))
                        names.add(attribute.getName() + ": " + e);
                }
            }
        }
        return names;
    }

    static String describe(Notification notice) {
        if (!(notice.getUserData() instanceof CompositeData data))
            return notice.getSource() + " " + notice.getMessage() + " " + notice.getUserData();
        var info = GarbageCollectionNotificationInfo.from(data);

        return info.getGcName() + " " + info.getGcCause() + " "
                + info.getGcInfo().getMemoryUsageAfterGc().containsKey("PS Old Gen");
    }

    /** Counts the notifications that come before the next ban, whether heard or reported lost. */
    static long countFlood() throws Exception {
        long count = 0;

        while (heard.take().getType().equals("flood"))
            count++;
        return count + lost.get();
    }

    static String rebind(int port) throws Exception {
        Registry registry = LocateRegistry.getRegistry("127.0.0.1", port);

        registry.rebind("other", registry.lookup("jmxrmi"));
        return "bound";
    }

    static Object perform(String[] words) throws Exception {
        boolean hasBean = words.length > 1 && words[1].contains("=");
        ObjectName bean = hasBean ? new ObjectName(words[1]) : null;

        switch (words[0]) {
            case "connect": return connect(words[1]);
            case "collectors": return collectors();
            case "unreadable": return unreadable();
            case "hear": return describe(heard.take());
            case "count": return countFlood();
            case "rebind": return rebind(Integer.parseInt(words[1]));
            case "get": return server.getAttribute(bean, words[2]);
            case "query": return server.queryNames(bean, Query.eq(Query.attr(words[2]),
                    Query.value(Integer.parseInt(words[3]))));
            case "invoke": return server.invoke(bean, words[2],
                    Arrays.copyOfRange(words, 3, words.length, Object[].class),
                    Collections.nCopies(words.length - 3, "java.lang.String")
                            .toArray(new String[0]));
            case "set":
                server.setAttribute(bean, new Attribute(words[2], Integer.valueOf(words[3])));
                break;
            case "set-url":
                server.setAttribute(bean, new Attribute(words[2],
                        URI.create("file:/nowhere").toURL()));
                break;
            case "listen":
                server.addNotificationListener(bean, listener, null, null);
                break;
            case "forget":
                server.removeNotificationListener(bean, listener);
                break;
            case "close":
                connector.close();
                break;
            default: throw new IllegalArgumentException(words[0]);
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));

        for (String line; (line = input.readLine()) != null; ) {
            Object answer;

            try {
                answer = perform(line.split("\\|"));
            } catch (Exception e) {
                answer = e;
            }
            System.out.println(String.valueOf(answer).replace('\n', ' '));
        }
    }
}
