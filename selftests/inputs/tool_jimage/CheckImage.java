// SPDX-License-Identifier: GPL-2.0
// javac: --add-exports java.base/jdk.internal.jimage=ALL-UNNAMED

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import jdk.internal.jimage.ImageReader;

/** Holds a reduced image and its class index to the JDK's own image, with the JDK's own reader. */
public final class CheckImage {
    private static ImageReader whole;
    private static ImageReader reduced;
    private static Set<String> modules;

    public static void main(String[] arguments) throws IOException {
        whole = ImageReader.open(Path.of(System.getProperty("java.home"), "lib/modules"));
        reduced = ImageReader.open(Path.of(arguments[0]));
        modules = Set.of(arguments[2].split(","));

        Set<String> resources = checkResources();
        checkIndex(Path.of(arguments[0]), Path.of(arguments[1]), resources);
        check(Set.of(reduced.getModuleNames()).equals(modules), "the names of the modules");
        check(walk("/modules", new TreeSet<>()).equals(resources), "the tree under /modules");
        check(packageLinks(reduced, null).equals(packageLinks(whole, modules)), "/packages");
        for (String module : modules) {
            checkModule(module);
        }
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    /** Each kept resource has its bytes, and no other is found or listed. */
    private static Set<String> checkResources() {
        Set<String> kept = new TreeSet<>();
        for (String name : whole.getEntryNames()) {
            String module = name.split("/")[1];
            if (modules.contains(module) && !isLeftOut(name)) {
                check(Arrays.equals(whole.getResource(name), reduced.getResource(name)), name);
                kept.add(name);
            } else if (!isFolder(name)) {
                check(reduced.findLocation(name) == null, name);
                check(!reduced.verifyLocation(module, name.substring(module.length() + 2)), name);
                // The slot of a dropped resource must not match the empty name either.
                check(reduced.findLocation(name, "") == null, "the empty name in " + name);
            }
        }
        check(kept.size() > 5000, "too few resources");
        check(kept.stream().filter(name -> name.startsWith("/java.desktop/")).count() < 400,
                "too much of java.desktop");
        for (String name : reduced.getEntryNames()) {
            check(isFolder(name) || kept.contains(name), name);
        }
        return kept;
    }

    /** Most of java.desktop is, and so are the classes that kjvm replaces. */
    private static boolean isLeftOut(String name) {
        if (name.startsWith("/java.desktop/") && !name.contains("/beans/")) {
            return !name.matches(".*/(module-info|Component|Image|SwingContainer)[.]class")
                    && reduced.findLocation(name) == null;
        }
        return name.matches("/jdk[.](unsupported|management)/.*/"
                + "(Unsafe|ReflectionFactory|OperatingSystemImpl|HotSpotDiagnostic)[.$].*");
    }

    private static boolean isFolder(String name) {
        return name.startsWith("/modules") || name.startsWith("/packages");
    }

    private static void checkIndex(Path image, Path index, Set<String> resources)
            throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(image));
        Set<String> missing = new TreeSet<>(resources);
        missing.removeIf(name -> !name.endsWith(".class") || name.endsWith("/module-info.class"));
        for (String line : Files.readAllLines(index)) {
            String[] field = line.split(" ");
            ByteBuffer slice = bytes.slice(Integer.parseInt(field[1]), Integer.parseInt(field[2]));
            check(missing.remove(field[0]), line);
            check(slice.equals(ByteBuffer.wrap(whole.getResource(field[0]))), line);
        }
        check(missing.isEmpty(), "not in the index: " + missing);
    }

    private static Set<String> walk(String folder, Set<String> found) throws IOException {
        for (ImageReader.Node child : reduced.findNode(folder).getChildren()) {
            if (child.isDirectory()) {
                walk(child.getName(), found);
            } else {
                found.add(child.getName().substring("/modules".length()));
            }
        }
        return found;
    }

    private static Set<String> packageLinks(ImageReader reader, Set<String> only)
            throws IOException {
        Set<String> links = new TreeSet<>();
        for (ImageReader.Node folder : reader.findNode("/packages").getChildren()) {
            check(!folder.getChildren().isEmpty(), folder.getName());
            for (ImageReader.Node link : folder.getChildren()) {
                if (only == null || only.contains(link.getName().split("/")[3])) {
                    links.add(link.getName());
                }
            }
        }
        return links;
    }

    private static void checkModule(String module) {
        byte[] info = reduced.getResource("/" + module + "/module-info.class");
        for (var required : ModuleDescriptor.read(ByteBuffer.wrap(info)).requires()) {
            // Only AWT and Swing use java.prefs, and a VM's java.desktop does not require it.
            check(modules.contains(required.name()) || required.name().equals("java.prefs"),
                    module + " requires " + required.name());
        }
    }
}
