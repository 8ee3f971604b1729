// SPDX-License-Identifier: GPL-2.0
import java.io.InputStream;

/** Defines a class in as many loaders as it is told to, and drops them all. */
public class Drop extends ClassLoader {
    public static class Guest {
        static final String GREETING = "hello".trim();
    }

    public static void main(String[] args) throws Exception {
        byte[] file;
        try (InputStream in = Drop.class.getResourceAsStream("Drop$Guest.class")) {
            file = in.readAllBytes();
        }
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            load(file);
        }
        System.gc();
    }

    private static void load(byte[] file) throws ClassNotFoundException {
        Drop loader = new Drop();
        Class.forName(loader.defineClass(null, file, 0, file.length).getName(), true, loader);
    }
}
