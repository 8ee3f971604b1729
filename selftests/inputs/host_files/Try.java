// SPDX-License-Identifier: GPL-2.0

import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import kjvm.Script;
import kjvm.net.*;

/** Carries out each argument, or else each line of input, and prints one line for each. */
public class Try {
    static final List<Object> kept = new ArrayList<>();

    static Object keep(Object object) {
        kept.add(object);
        return object == null ? "busy" : "kept";
    }

    static Object openAll(Path path) {
        try {
            for (;;) {
                keep(new FileInputStream(path.toFile()));
            }
        } catch (IOException e) {
            return kept.size() + " " + e.getMessage();
        }
    }

    static Object watch(Path folder) throws Exception {
        WatchService service = folder.getFileSystem().newWatchService();
        folder.register(service, ENTRY_CREATE, ENTRY_MODIFY);
        System.out.println("watching");
        WatchEvent<?> event = service.take().pollEvents().get(0);
        return event.kind() + " " + event.context();
    }

    static Object watchAll(Path top) throws IOException {
        WatchService service = top.getFileSystem().newWatchService();
        for (Path folder : Files.walk(top).toList()) {
            keep(folder.register(service, ENTRY_CREATE));
        }
        return kept.size();
    }

    static Object filter(Path path) {
        return keep(Netfilter.attach(Hook.LOCAL_IN, packet -> {
            try {
                System.out.print("the handler has read " + Files.readString(path));
                return Verdict.ACCEPT;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    static Object perform(String verb, Path path, Path other) throws Exception {
        return switch (verb) {
            case "read" -> Files.readString(path).lines().findFirst().orElse("");
            case "old-read" -> keep(new FileInputStream(path.toFile()));
            case "write" -> Files.writeString(path, "written\n");
            case "old-write" -> keep(new FileOutputStream(path.toFile()));
            case "fill" -> Files.write(path, new byte[200_000]);
            case "delete" -> Files.deleteIfExists(path);
            case "mkdirs" -> Files.createDirectories(path);
            case "list" -> Files.list(path).sorted().toList();
            case "move" -> Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
            case "link" -> Files.createLink(other, path);
            case "symlink" -> Files.createSymbolicLink(path, other);
            case "setuid" -> Files.setAttribute(path, "unix:mode", 06755);
            case "touch" -> Files.setLastModifiedTime(path, Files.getLastModifiedTime(path));
            case "lock" -> keep(FileChannel.open(path, WRITE).tryLock());
            case "wait-lock" -> keep(FileChannel.open(path, WRITE).lock());
            case "map" -> FileChannel.open(path, READ, WRITE)
                    .map(FileChannel.MapMode.READ_WRITE, 0, 1);
            case "open-all" -> openAll(path);
            case "watch" -> watch(path);
            case "watch-all" -> watchAll(path);
            case "filter" -> filter(path);
            case "gc" -> {
                System.gc();
                yield "collected";
            }
            case "crash" -> {
                Runtime.getRuntime().halt(3);
                yield null;
            }
            default -> throw new IllegalArgumentException(verb);
        };
    }

    static void obey(String line) {
        String[] words = (line + " . .").split(" ");
        try {
            System.out.println(perform(words[0], Path.of(words[1]), Path.of(words[2])));
        } catch (Exception e) {
            System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
        }
    }

    public static void main(String[] args) throws IOException {
        for (String line : args) {
            if (line.equals("serve")) {
                Script.ready();
                new BufferedReader(new InputStreamReader(System.in)).lines()
                        .forEach(next -> new Thread(() -> obey(next)).start());
            } else {
                obey(line);
            }
        }
    }
}
