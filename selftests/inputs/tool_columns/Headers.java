// SPDX-License-Identifier: GPL-2.0

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Records the header of each table of the JDK's jstat, which it points at this process. */
public final class Headers {
    public static void main(String[] options) throws IOException {
        String jstat = Path.of(System.getProperty("java.home"), "bin/jstat").toString();
        String self = Long.toString(ProcessHandle.current().pid());
        Path folder = Files.createDirectory(Path.of("headers"));
        for (String option : options) {
            Process process = new ProcessBuilder(jstat, option, "-t", self).start();
            Files.writeString(folder.resolve(option), process.inputReader().readLine() + "\n");
        }
    }
}
