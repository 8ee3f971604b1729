// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControl.EngineTerminationException;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.tool.JavaShellToolBuilder;
import kjvm.internal.shell.Shell;

/**
 * {@code kjvm shell}: starts the JDK's JShell, and gives it VMs in the kernel. The arguments are
 * the {@code kjvm run} command with the VM's options, then {@code --}, and then JShell's own.
 */
public final class KernelShell implements ExecutionControlProvider {
    private static final String NAME = "kjvm";

    /** A logger keeps its level only while it is referred to. */
    private static final Logger PREFERENCES_LOG = Logger.getLogger("java.util.prefs");

    private static List<String> runCommand;
    private static boolean hasStarted;

    /** For the service loader, through which JShell finds this class. */
    public KernelShell() {
    }

    public static void main(String[] arguments) throws Exception {
        List<String> words = List.of(arguments);
        int divider = words.indexOf("--");
        Path imports = Files.createTempFile("kjvm-imports", ".jsh");
        JavaShellToolBuilder tool = JavaShellToolBuilder.builder();

        imports.toFile().deleteOnExit();
        Files.writeString(imports, Imports.declarations());
        runCommand = words.subList(0, divider);

        // As a module, the API stays visible when the user sets another class path with /env.
        List<String> options = new ArrayList<>(List.of("--execution", NAME,
                "--startup", imports.toString(), "-C--module-path=" + Installation.apiJar(),
                "-C--add-modules=" + Installation.API_MODULE));
        options.addAll(words.subList(divider + 1, words.size()));

        // JShell keeps its history in the home, and complains at length if it cannot.
        PREFERENCES_LOG.setLevel(Level.WARNING);
        if (!Files.isWritable(Path.of(System.getProperty("user.home")))) {
            tool.persistence(new HashMap<>());
        }
        System.exit(tool.start(options.toArray(String[]::new)));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters)
            throws IOException, EngineTerminationException {
        List<String> command = new ArrayList<>(runCommand);

        command.addAll(environment.extraRemoteVMOptions());
        command.add(Shell.class.getName());
        try {
            ExecutionControl execution = new KernelExecution(environment, command);

            hasStarted = true;
            return execution;
        } catch (EngineTerminationException refused) {
            // "kjvm run" has said what is wrong with the command line, and that is enough.
            if (!hasStarted) {
                System.exit(1);
            }
            throw refused;
        }
    }
}
