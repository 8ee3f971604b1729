// SPDX-License-Identifier: GPL-2.0

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Uses the file APIs in an empty folder. Its output must be the same as on stock java. */
public class Tour {
    interface Action {
        void run() throws Exception;
    }

    static Path top;

    static void show(String what, Callable<Object> step) {
        Object result;
        try {
            result = step.call();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(top.toString(), "TOP"));
    }

    static void attempt(String what, Action action) {
        show(what, () -> {
            action.run();
            return "done";
        });
    }

    static Path at(String name) {
        return top.resolve(name);
    }

    static File file(String name) {
        return at(name).toFile();
    }

    static String mode(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(at(name)));
    }

    static void streams() throws IOException {
        try (FileOutputStream out = new FileOutputStream(file("a"))) {
            out.write("hello".getBytes());
            out.write('!');
            out.getFD().sync();
        }
        try (FileOutputStream out = new FileOutputStream(file("a"), true)) {
            show("append position", () -> out.getChannel().position());
            out.write(" more".getBytes());
        }
        try (FileInputStream in = new FileInputStream(file("a"))) {
            show("read", () -> in.read() + " " + in.skip(2) + " " + in.available() + " "
                    + new String(in.readAllBytes()) + " " + in.read());
        }
        try (RandomAccessFile both = new RandomAccessFile(file("r"), "rwd")) {
            both.seek(5_000_000_000L);
            both.writeInt(7);
            show("sparse", () -> both.length() + " " + both.getFilePointer());
            both.setLength(10);
            show("shortened", () -> both.length() + " " + both.getFilePointer());
            attempt("negative length", () -> both.setLength(-1));
        }
        try (RandomAccessFile readOnly = new RandomAccessFile(file("r"), "r")) {
            attempt("write to a reader", () -> readOnly.write(1));
            attempt("shorten a reader", () -> readOnly.setLength(1));
        }
        attempt("missing", () -> new FileInputStream(file("none")));
        attempt("folder", () -> new FileInputStream(file(".")));
        attempt("through a file", () -> new FileOutputStream(file("a/b")));
        attempt("long name", () -> new FileOutputStream(file("n".repeat(256))));
    }

    static void oldFiles() {
        show("create", () -> file("e").createNewFile() + " " + file("e").createNewFile());
        show("mkdirs", () -> file("d/e/f").mkdirs() + " " + file("d").mkdir() + " " + mode("d"));
        show("rename", () -> file("e").renameTo(file("d/g")) + " " + file("e").exists());
        show("list", () -> new TreeSet<>(List.of(file("d").list())) + " " + file("a").list());
        show("time", () -> file("a").setLastModified(1_234_567) + " " + file("a").lastModified());
        show("rights", () -> mode("d/g") + " " + file("d/g").setExecutable(true) + " "
                + file("d/g").setReadOnly() + " " + mode("d/g"));
        show("canonical", () -> file("d/e/../none/./x").getCanonicalPath());
        show("space", () -> file("d").getTotalSpace() > 0);
        show("delete", () -> file("d").delete() + " " + file("d/e/f").delete());
        show("temporary", () -> File.createTempFile("old", null, file("d")).delete());
    }

    static void newFiles() throws IOException {
        byte[] large = new byte[300_001];
        new Random(1).nextBytes(large);
        Files.write(at("large"), large);
        show("large", () -> Arrays.equals(large, Files.readAllBytes(at("large"))));
        Files.setLastModifiedTime(at("large"), FileTime.fromMillis(86_400_123));
        Files.copy(at("large"), at("copy"), COPY_ATTRIBUTES);
        show("copy", () -> Files.mismatch(at("large"), at("copy")) + " "
                + Files.getLastModifiedTime(at("copy")));
        attempt("copy again", () -> Files.copy(at("large"), at("copy")));
        attempt("move", () -> Files.move(at("copy"), at("d/g"), ATOMIC_MOVE));
        attempt("move into itself", () -> Files.move(at("d"), at("d/e/d")));
        attempt("delete a full folder", () -> Files.delete(at("d")));
        attempt("delete nothing", () -> Files.delete(at("none")));
        show("temporary", () -> mode(Files.createTempFile(top, "new", null).toString()));
        Files.createDirectories(at("many/more"));
        for (int i = 0; i < 150; i++) {
            Files.createFile(at("many/a-rather-long-name-" + i));
        }
        show("many", () -> Files.walk(at("many")).count() + " " + file("many").list().length);
        attempt("list a file", () -> Files.list(at("a")));
    }

    static void links() throws IOException {
        Files.createSymbolicLink(at("d/up"), Path.of("../a"));
        Files.createSymbolicLink(at("whole"), at("d/e"));
        Files.createSymbolicLink(at("loop"), Path.of("loop"));
        Files.createSymbolicLink(at("dangling"), Path.of("target"));
        Files.createLink(at("hard"), at("a"));
        show("relative", () -> Files.readSymbolicLink(at("d/up")) + Files.readString(at("d/up")));
        show("up from a link", () -> at("whole/../up").toRealPath());
        show("hard", () -> Files.getAttribute(at("a"), "unix:nlink") + " "
                + Files.isSameFile(at("a"), at("hard")) + " " + Files.isSameFile(at("a"), at("r")));
        attempt("loop", () -> Files.readString(at("loop")));
        attempt("no following", () -> Files.newInputStream(at("d/up"), NOFOLLOW_LINKS));
        attempt("new at a link", () -> Files.createFile(at("dangling")));
        Files.writeString(at("dangling"), "made");
        Files.delete(at("dangling"));
        show("through a link", () -> Files.readString(at("target")));
    }

    static void channels() throws IOException {
        try (FileChannel channel = FileChannel.open(at("c"), CREATE_NEW, READ, WRITE);
                FileChannel other = FileChannel.open(at("o"), CREATE, WRITE, DELETE_ON_CLOSE)) {
            channel.write(new ByteBuffer[] {
                ByteBuffer.wrap("one ".getBytes()), ByteBuffer.wrap("two three".getBytes())});
            channel.write(ByteBuffer.wrap("TWO".getBytes()), 4);
            channel.truncate(11).force(true);
            ByteBuffer[] parts = {ByteBuffer.allocate(4), ByteBuffer.allocateDirect(20)};
            show("channel", () -> channel.position() + " " + channel.position(1).read(parts) + " "
                    + new String(parts[0].array()));
            show("map", () -> (char) channel.map(FileChannel.MapMode.READ_ONLY, 4, 3).get(1));
            channel.map(FileChannel.MapMode.PRIVATE, 0, 3).put((byte) '-');
            show("transfer", () -> channel.transferTo(2, 100, other) + " " + other.size());
            try (FileLock lock = channel.lock()) {
                attempt("second lock " + lock.isValid(), channel::tryLock);
            }
            show("shared lock", () -> channel.tryLock(1, 2, true).isShared());
        }
        show("afterwards", () -> Files.readString(at("c")) + " " + Files.exists(at("o")));
    }

    static void watches() throws Exception {
        Path folder = Files.createDirectory(at("watched"));
        try (WatchService service = folder.getFileSystem().newWatchService()) {
            WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            Files.write(folder.resolve("w"), new byte[1], CREATE_NEW);
            Files.move(folder.resolve("w"), folder.resolve("x"));
            Files.delete(folder.resolve("x"));
            Files.delete(folder);
            do {
                for (WatchEvent<?> event : service.take().pollEvents()) {
                    System.out.println(event.kind() + " " + event.context());
                }
            } while (key.reset());
            key.pollEvents().forEach(e -> System.out.println(e.kind() + " " + e.context()));
            top.register(service, ENTRY_CREATE).cancel();
            top.register(service, ENTRY_CREATE);
        }
    }

    public static void main(String[] args) throws Exception {
        top = Path.of(args[0]).toRealPath();
        streams();
        oldFiles();
        newFiles();
        links();
        channels();
        watches();
    }
}
