// SPDX-License-Identifier: GPL-2.0
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.Notification;
import javax.management.NotificationBroadcasterSupport;
import javax.management.NotificationFilter;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import kjvm.OneAtATime;
import kjvm.Script;
import kjvm.net.*;

/** A resident script. Its arguments say what it has: "bean", "filter", "turns" or "full". */
public class Managed {
    static final List<byte[]> ballast = new ArrayList<>();

    public interface WallMBean {
        int getLimit();
        void setLimit(int limit);
        int getListeners();
        String ban(String address);
        void flood(String count);
        void refuse() throws Exception;
        Object value(String kind) throws Exception;
    }

    static class Own implements Serializable {
        private static final long serialVersionUID = 1;

        private void writeObject(ObjectOutputStream out) {
            throw new AssertionError("the script was asked to write to the stream");
        }

        @Override
        public String toString() {
            return "my own";
        }
    }

    static class Refused extends Exception {
        private static final long serialVersionUID = 1;
    }

    static class Ban extends Notification {
        private static final long serialVersionUID = 1;

        Ban(Object source, String address) {
            super("ban", source, 1, address);
            setUserData(new Own());
        }
    }

    public static class Wall extends NotificationBroadcasterSupport implements WallMBean {
        private volatile int limit = 10;
        private volatile int listeners;

        public int getLimit() { return limit; }
        public void setLimit(int limit) { this.limit = limit; }
        public int getListeners() { return listeners; }
        public void refuse() throws Exception { throw new Refused(); }

        @Override
        public void addNotificationListener(NotificationListener listener,
                NotificationFilter filter, Object handback) {
            super.addNotificationListener(listener, filter, handback);
            System.out.println("listeners: " + ++listeners);
        }

        @Override
        public void removeNotificationListener(NotificationListener listener)
                throws javax.management.ListenerNotFoundException {
            super.removeNotificationListener(listener);
            System.out.println("listeners left: " + --listeners);
        }

        public String ban(String address) {
            sendNotification(new Ban(this, address));
            return "banned " + address;
        }

        public void flood(String count) {
            for (int i = Integer.parseInt(count); i > 0; i--)
                sendNotification(new Notification("flood", this, i));
            ban("last");
        }

        public Object value(String kind) throws Exception {
            return switch (kind) {
                case "turn" -> Thread.holdsLock(OneAtATime.lock());
                case "own" -> Map.of("key", List.of(new Own()));
                case "url" -> Map.of("key", URI.create("file:/nowhere").toURL());
                case "class" -> URL.class;
                case "huge" -> new byte[17 << 20];
                case "deep" -> nested(500, 1);
                case "slow" -> nested(40, 3);
                default -> throw new IllegalArgumentException(kind);
            };
        }
    }

    /** Each set holds all those of the level below, so a hash code visits width^depth of them. */
    static Object nested(int depth, int width) {
        Set<Object> root = new HashSet<>();
        List<Set<Object>> above = List.of(root);

        for (int level = 0; level < depth; level++) {
            List<Set<Object>> sets = new ArrayList<>();

            for (int i = 0; i < width; i++)
                sets.add(new HashSet<>(Set.of(i)));
            above.forEach(set -> set.addAll(sets));
            above = sets;
        }
        return root;
    }

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();

        Script.onInput(line -> System.exit(3));
        // Only a script with a filter is restarted. This one does not see the client's packets.
        if (List.of(args).contains("filter"))
            Netfilter.attach(Hook.FORWARD, packet -> Verdict.ACCEPT);
        if (List.of(args).contains("turns"))
            OneAtATime.enable();
        if (List.of(args).contains("bean"))
            ManagementFactory.getPlatformMBeanServer()
                    .registerMBean(new Wall(), new ObjectName("demo:type=Wall"));
        if (List.of(args).contains("full")) {
            System.gc();
            while (runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > 1 << 20)
                ballast.add(new byte[16 << 10]);
        }
    }
}
