// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A plug-in for javac that lists the files and folders on which a compilation depended, so that
 * the tool can tell later whether the classes are still right. Only the compiler knows which
 * packages it has looked into, and a folder on the class path may be too large to check as a whole.
 *
 * <p>The list goes to the file in the property {@code kjvm.inputs}, with a NUL after each path.
 * If the inputs cannot be told, no list is written, and the tool does not keep the classes.
 */
public final class CompilerInputs implements Plugin {
    /** For the service loader. */
    public CompilerInputs() {
    }

    @Override
    public String getName() {
        return "CompilerInputs";
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.COMPILATION) {
                    report(task.getElements().getModuleElement(""));
                }
            }
        });
    }

    /** {@code unnamed} is the module of the class path, which Java 8 and earlier do not have. */
    private static void report(ModuleElement unnamed) {
        Path list = Path.of(System.getProperty("kjvm.inputs"));

        // The options in this variable could name any other input.
        if (unnamed == null || System.getenv("JDK_JAVAC_OPTIONS") != null) {
            return;
        }
        try {
            String paths = inputs(unnamed).stream().map(path -> path + "\0")
                    .collect(Collectors.joining());
            Path partial = Path.of(list + ".part");

            Files.writeString(partial, paths,
                    Charset.forName(System.getProperty("sun.jnu.encoding")));
            Files.move(partial, list);
        } catch (IOException | InvalidPathException e) {
            // The classes are good all the same, and will only be compiled again next time.
        }
    }

    private static Set<Path> inputs(ModuleElement unnamed) throws IOException {
        List<PackageElement> packages = ElementFilter.packagesIn(unnamed.getEnclosedElements());
        Set<Path> inputs = new TreeSet<>();

        inputs.add(Path.of(System.getProperty("java.home"), "lib", "modules"));
        inputs.add(Installation.jarOf(CompilerInputs.class));
        for (Path entry : classPath()) {
            inputs.add(entry);
            if (!Files.isDirectory(entry)) {
                continue;
            }
            // The folders above a package count too, since a new class there can hide its name.
            for (PackageElement used : packages) {
                Path folder = entry;

                for (String name : used.getQualifiedName().toString().split("\\.")) {
                    folder = folder.resolve(name);
                    inputs.add(folder);
                }
            }
        }
        return inputs;
    }

    /** Has what the jars' manifests add to the class path, and the entries that do not exist. */
    private static Iterable<? extends Path> classPath() throws IOException {
        try (StandardJavaFileManager files = ToolProvider.getSystemJavaCompiler()
                .getStandardFileManager(ignored -> { }, null, null)) {
            files.handleOption("--class-path",
                    List.of(System.getProperty("kjvm.class.path")).iterator());
            return files.getLocationAsPaths(StandardLocation.CLASS_PATH);
        }
    }
}
