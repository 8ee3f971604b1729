// SPDX-License-Identifier: GPL-2.0
import java.io.IOException;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.MBeanServerDelegate;
import javax.management.ObjectName;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/**
 * Asks the JMX server at a URL what JConsole 17 asks at each refresh of its tabs. For each byte of
 * input, it refreshes as many times as the second argument says, and then prints a line.
 */
class Refreshes {
    static final Map<String, String> ATTRIBUTES = Map.of(
            "Memory", "HeapMemoryUsage NonHeapMemoryUsage ObjectPendingFinalizationCount",
            "MemoryPool", "Type Usage UsageThreshold",
            "GarbageCollector", "CollectionCount CollectionTime Name",
            "Threading", "AllThreadIds DaemonThreadCount PeakThreadCount ThreadCount "
                    + "TotalStartedThreadCount",
            "ClassLoading", "LoadedClassCount TotalLoadedClassCount UnloadedClassCount Verbose",
            "Compilation", "CompilationTimeMonitoringSupported Name TotalCompilationTime",
            "Runtime", "BootClassPathSupported ClassPath InputArguments LibraryPath Name Uptime "
                    + "VmName VmVendor VmVersion",
            "OperatingSystem", "Arch AvailableProcessors CommittedVirtualMemorySize FreeMemorySize "
                    + "FreeSwapSpaceSize Name ProcessCpuTime TotalMemorySize TotalSwapSpaceSize "
                    + "Version");

    public static void main(String[] arguments) throws IOException, JMException {
        MBeanServerConnection server = JMXConnectorFactory.connect(new JMXServiceURL(arguments[0]))
                .getMBeanServerConnection();
        var beans = server.queryNames(new ObjectName("java.lang:*"), null);

        beans.removeIf(bean -> !ATTRIBUTES.containsKey(bean.getKeyProperty("type")));
        server.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME,
                (notification, handback) -> { }, null, null);
        while (System.in.read() >= 0) {
            for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
                for (ObjectName bean : beans) {
                    String[] names = ATTRIBUTES.get(bean.getKeyProperty("type")).split(" ");

                    Workload.require(server.getAttributes(bean, names).size() >= 2, "it answers");
                }
            }
            System.out.println(beans.size());
        }
        System.exit(0);
    }
}
