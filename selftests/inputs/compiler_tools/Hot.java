// SPDX-License-Identifier: GPL-2.0

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Makes a few methods hot, or says how the VM runs them. Each argument is an order. */
public class Hot {
    record Point(int x, int y) {}

    static int sink;

    static int leaf(int x) {
        return x * 31 + (x >>> 3);
    }

    static int caller(int x) {
        return leaf(x) ^ leaf(x + 1);
    }

    static int distance(int x) {
        Point point = new Point(x, x + 1);
        return point.x() * point.y();
    }

    static int surprised(int x) {
        return x < 0 ? Integer.toString(x).length() : x + 1;
    }

    static void calls(int count) {
        for (int i = 0; i < count; i++) {
            sink += caller(i) + surprised(i);
        }
    }

    static void points() {
        for (int i = 0; i < 3_000_000; i++) {
            sink += distance(i);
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
                case "points" -> points();
                case "surprise" -> sink += surprised(-1);
                case "sum" -> System.out.println(sink);
                case "time" -> System.out.println(
                        ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
                case "wait" -> {
                    System.out.println("ready");
                    Thread.sleep(Long.MAX_VALUE);
                }
                default -> calls(Integer.parseInt(order));
            }
        }
    }
}
