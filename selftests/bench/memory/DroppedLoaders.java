// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;

/** Prints the bytes of Metaspace after so many loaders have each run a class, and been dropped. */
public class DroppedLoaders extends ClassLoader {
    public static class Guest {
        static final String GREETING = " hello ".trim();
    }

    private static void load(byte[] file) throws ClassNotFoundException {
        DroppedLoaders loader = new DroppedLoaders();

        Class.forName(loader.defineClass(null, file, 0, file.length).getName(), true, loader);
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();

        try (InputStream in = getSystemResourceAsStream("DroppedLoaders$Guest.class")) {
            byte[] file = in.readAllBytes();

            for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
                load(file);
            }
        }
        System.gc();
        System.out.println(memory.getNonHeapMemoryUsage().getUsed());
    }
}
