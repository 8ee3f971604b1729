// SPDX-License-Identifier: GPL-2.0

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Usage: FileTraffic FOLDER (read | write) (small | large). Prints the best round's µs. */
public class FileTraffic {
    private static final int SMALL_FILES = 500;
    private static final int SMALL_SIZE = 1024;
    private static final int PIECES = 512;
    private static final int PIECE_SIZE = 64 * 1024;

    private static long small(Path folder, boolean writing) throws IOException {
        byte[] bytes = new byte[SMALL_SIZE];
        long missing = writing ? 0 : (long) SMALL_FILES * SMALL_SIZE;

        for (int i = 0; i < SMALL_FILES; i++) {
            Path path = folder.resolve(Integer.toString(i));
            if (writing) {
                Files.write(path, bytes);
            } else {
                missing -= Files.readAllBytes(path).length;
            }
        }
        return missing;
    }

    private static long large(Path folder, boolean writing) throws IOException {
        byte[] piece = new byte[PIECE_SIZE];
        String path = folder.resolve("large").toString();
        long missing = (long) PIECES * PIECE_SIZE;

        if (writing) {
            try (OutputStream out = new FileOutputStream(path)) {
                for (; missing > 0; missing -= piece.length) {
                    out.write(piece);
                }
            }
        } else {
            try (InputStream in = new FileInputStream(path)) {
                for (int count; (count = in.read(piece)) > 0;) {
                    missing -= count;
                }
            }
        }
        return missing;
    }

    private static long round(Path folder, boolean writing, boolean isSmall) throws IOException {
        long start = System.nanoTime();

        if ((isSmall ? small(folder, writing) : large(folder, writing)) != 0) {
            throw new AssertionError("a wrong size");
        }
        return (System.nanoTime() - start) / 1000;
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        boolean isSmall = arguments[2].equals("small");
        long best = Long.MAX_VALUE;

        round(folder, true, isSmall);
        for (int i = 0; i < 5; i++) {
            best = Math.min(best, round(folder, arguments[1].equals("write"), isSmall));
        }
        System.out.println(best);
    }
}
