// SPDX-License-Identifier: GPL-2.0
// The class path's files and the library's, through java.io, java.nio.file and channels.
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

public class FileTree {
    static Path data;

    static void show(String what, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(data.toString(), "DATA"));
    }

    static String text(ByteBuffer buffer) {
        return StandardCharsets.UTF_8.decode(buffer).toString().replace('\n', '|');
    }

    static void javaIo(File lines) throws IOException {
        File folder = lines.getParentFile();
        show("kinds", () -> lines.isFile() + " " + folder.isDirectory() + " " + lines.canRead()
                + " " + lines.length() + " " + new File(folder, "absent").exists());
        show("list", () -> Arrays.stream(folder.list()).sorted().toList() + " " + lines.list());
        show("canonical", () -> new File(folder, "inner/.././/absent").getCanonicalPath());
        show("absent", () -> new FileInputStream(new File(folder, "absent")));
        show("folder", () -> new FileInputStream(folder));
        show("below a file", () -> new FileInputStream(new File(lines, "x")));

        FileInputStream in = new FileInputStream(lines);
        show("stream", () -> in.read() + " " + in.skip(5) + " " + in.available() + " "
                + new String(in.readNBytes(4)) + " " + in.readAllBytes().length + " " + in.read()
                + " " + in.read(new byte[4]) + " " + in.read(new byte[0]));
        show("bounds", () -> in.read(new byte[4], 2, 3));
        in.close();
        show("closed", in::read);

        try (RandomAccessFile file = new RandomAccessFile(lines, "r")) {
            file.seek(11);
            show("random", () -> file.readLine() + " " + file.getFilePointer() + " " + file.length());
            file.seek(1L << 40);
            show("past the end", () -> file.read() + " " + file.getFilePointer());
            show("write", () -> { file.write(1); return null; });
        }
    }

    static void nioFiles(Path lines) {
        show("lines", () -> Files.readAllLines(lines));
        show("walk", () -> {
            try (Stream<Path> paths = Files.walk(data, FileVisitOption.FOLLOW_LINKS)) {
                return paths.sorted().toList();
            }
        });
        show("attributes", () -> Files.size(lines) + " " + Files.isRegularFile(lines) + " "
                + Files.isSymbolicLink(lines) + " " + Files.isReadable(lines) + " "
                + (Files.getLastModifiedTime(lines).toMillis() == lines.toFile().lastModified()));
        show("same", () -> Files.isSameFile(lines, data.resolve("inner/../lines.txt")) + " "
                + Files.isSameFile(lines, data.resolve("inner/note.txt")));
        show("real", () -> data.resolve("./inner/../lines.txt").toRealPath());
        show("absent", () -> Files.readString(data.resolve("absent")));
        show("not a folder", () -> Files.list(lines));
        show("not a link", () -> Files.readSymbolicLink(lines));
        show("exists", () -> Files.createDirectories(data));
    }

    static void channels(Path lines) throws IOException {
        try (FileChannel channel = FileChannel.open(lines)) {
            ByteBuffer[] parts = { ByteBuffer.allocate(5), ByteBuffer.allocateDirect(100) };
            show("scatter", () -> channel.read(parts) + " " + text(parts[0].flip()) + " "
                    + text(parts[1].flip()) + " " + channel.read(parts[0].clear()));
            show("positioned", () -> channel.read(parts[0].clear(), 11) + " " + text(parts[0].flip())
                    + " " + channel.position());
            show("mapped", () -> text(channel.map(FileChannel.MapMode.READ_ONLY, 6, 10).load()));
            show("locked", () -> channel.lock(0, 1, true).isValid());

            FileChannel out = new FileOutputStream(FileDescriptor.out).getChannel();
            channel.transferTo(0, 11, out);
            out.write(new ByteBuffer[] { ByteBuffer.wrap("gath".getBytes()),
                                         ByteBuffer.wrap("ered\n".getBytes()) });
        }
    }

    static void libraryAndDevices() {
        Path home = Path.of(System.getProperty("java.home"));
        show("zones", () -> Files.size(home.resolve("lib/tzdb.dat")));
        show("class", () -> Object.class.getResourceAsStream("Object.class").readAllBytes().length);
        show("jrt", () -> Files.size(Path.of(Object.class.getResource("String.class").toURI())));
        show("null", () -> {
            try (OutputStream out = new FileOutputStream("/dev/null")) {
                out.write(new byte[100]);
            }
            return Files.readAllBytes(Path.of("/dev/null")).length;
        });
        show("random", () -> new FileInputStream("/dev/urandom").read(new byte[10_000]));
    }

    public static void main(String[] args) throws Exception {
        Path lines = Path.of(FileTree.class.getResource("/data/lines.txt").toURI());
        data = lines.getParent();
        javaIo(lines.toFile());
        nioFiles(lines);
        channels(lines);
        libraryAndDevices();
    }
}
