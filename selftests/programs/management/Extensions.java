// SPDX-License-Identifier: GPL-2.0
// The beans of com.sun.management report what the VM really does.
// flags: -XX:+UseSerialGC -Xmx32m
import com.sun.management.*;
import java.io.FileInputStream;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ArrayBlockingQueue;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

public class Extensions {
    static byte[] kept;

    static void system() throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long time = system.getProcessCpuTime();

        system.getProcessCpuLoad();
        while (system.getProcessCpuTime() < time + 50_000_000) {
            Thread.onSpinWait();
        }
        double load = system.getProcessCpuLoad();
        System.out.println("load " + (load > 0 && load <= 1) + " " + (system.getCpuLoad() <= 1));
        System.out.println("memory " + (system.getFreeMemorySize() > 0) + " "
                + (system.getFreeMemorySize() <= system.getTotalMemorySize()) + " "
                + (system.getCommittedVirtualMemorySize() > 1 << 20));
        long files = system.getOpenFileDescriptorCount();
        try (var file = new FileInputStream("/dev/null")) {
            System.out.println("files " + (system.getOpenFileDescriptorCount() - files) + " "
                    + (system.getMaxFileDescriptorCount() > files));
        }
    }

    static void flags() {
        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

        for (String name : new String[] {"MaxHeapSize", "UseSerialGC", "UseG1GC", "NoSuchFlag"}) {
            try {
                VMOption option = diagnostic.getVMOption(name);
                System.out.println(name + " " + option.getValue() + " " + option.getOrigin());
                diagnostic.setVMOption(name, option.getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static void collections() throws Exception {
        var full = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .filter(bean -> bean.getName().equals("MarkSweepCompact")).findAny().get();
        var notices = new ArrayBlockingQueue<CompositeData>(9);

        System.out.println("before any: " + full.getLastGcInfo());
        ((NotificationEmitter) full).addNotificationListener(
                (notice, unused) -> notices.add((CompositeData) notice.getUserData()), null, null);
        kept = new byte[4 << 20];
        System.gc();
        kept = null;
        System.gc();
        for (int i = 0; i < 2; i++) {
            var notice = GarbageCollectionNotificationInfo.from(notices.take());
            System.out.println(notice.getGcName() + ", " + notice.getGcAction() + ", " + notice.getGcCause() + ", "
                    + notice.getGcInfo().getId());
        }
        GcInfo last = full.getLastGcInfo();
        long freed = last.getMemoryUsageBeforeGc().get("Tenured Gen").getUsed()
                - last.getMemoryUsageAfterGc().get("Tenured Gen").getUsed();
        System.out.println(last.getId() + " " + (freed > 3 << 20) + " " + (last.getStartTime() > 0 && last.getDuration() >= 0));
    }

    public static void main(String[] args) throws Exception {
        collections();
        system();
        flags();
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(threads.getThreadCpuTime(new long[] {Thread.currentThread().getId()})[0] > 0);
        System.out.println(ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "ProcessCpuTime").getClass());
    }
}
