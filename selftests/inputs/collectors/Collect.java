// SPDX-License-Identifier: GPL-2.0
// javac: -XDstringConcat=inline

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Causes collections of both kinds. Then it lists the beans, or with an argument never stops. */
public final class Collect {
    private static final Object[] kept = new Object[256];

    public static void main(String[] arguments) {
        collect();
        if (arguments.length > 0) {
            System.out.println("ready");
            while (true) {
                collect();
            }
        }
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(bean.getName() + (bean.getCollectionCount() > 0 ? ": " : " (idle): ")
                    + String.join(", ", bean.getMemoryPoolNames()));
        }
    }

    private static void collect() {
        for (int i = 0; i < 2048; i++) {
            kept[i % kept.length] = new Object[1024];
        }
        System.gc();
    }
}
