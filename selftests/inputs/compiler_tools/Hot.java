// SPDX-License-Identifier: GPL-2.0

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Makes a few methods hot, or says how the VM runs them. Each argument is an order. */
public class Hot {
    static int sink;

    static int leaf(int x) {
        return x * 40503 + (x >>> 3);
    }

    static int caller(int x) {
        return leaf(x) ^ leaf(x + 1);
    }

    static int surprised(int x) {
        return x < 0 ? Integer.toString(x).length() : x + 1;
    }

    static void calls(int count) {
        for (int i = 0; i < count; i++) {
            sink += caller(i) + surprised(i);
        }
    }

    static void describe() {
        CompilationMXBean bean = ManagementFactory.getCompilationMXBean();
        System.out.println(System.getProperty("java.vm.info") + ", "
                + (bean == null ? "no bean" : bean.getName()));
    }

    public static void main(String[] orders) throws Exception {
        for (String order : orders) {
            switch (order) {
                case "describe" -> describe();
                case "surprise" -> {
                    for (int i = 1; i < 100; i++) {
                        sink += surprised(-i);
                    }
                }
                case "sum" -> System.out.println(sink);
                case "time" -> System.out.println("time "
                        + ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
                case "wait" -> {
                    System.out.println("ready");
                    Thread.sleep(Long.MAX_VALUE);
                }
                default -> calls(Integer.parseInt(order));
            }
        }
    }
}
