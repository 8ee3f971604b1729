// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles the code of {@code --eval} as the body of {@code Eval.main}. Its arguments are javac's
 * options, and last the file that holds the code.
 *
 * <p>No line break is added before or within the code, so the line numbers of a stack trace are
 * the user's own. The compiler's messages are printed with the user's text alone.
 */
final class EvalCompiler {
    private static final String NAME = "--eval";
    private static final String OPENING =
            "class Eval { public static void main(String[] args) throws Throwable { ";

    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private final String code;
    private final String imports = Imports.declarations();
    /** Where the code's own imports end, and its statements begin. */
    private final int body;

    private EvalCompiler(String code) throws IOException {
        JavacTask parser = task(code, List.of(), ignored -> { });
        CompilationUnitTree unit = parser.parse().iterator().next();
        SourcePositions positions = Trees.instance(parser).getSourcePositions();

        this.code = code;
        body = (int) unit.getImports().stream()
                .mapToLong(declaration -> positions.getEndPosition(unit, declaration))
                .reduce(0, Math::max);
    }

    public static void main(String[] arguments) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(arguments[arguments.length - 1]));
        String code = new String(bytes, Charset.forName(System.getProperty("native.encoding")));
        List<String> options = List.of(arguments).subList(0, arguments.length - 1);

        if (JAVAC == null) {
            System.err.println("error: " + System.getProperty("java.home") + " has no compiler");
            System.exit(1);
        }
        try {
            System.exit(new EvalCompiler(code).compile(options) ? 0 : 1);
        } catch (IllegalArgumentException badOption) {
            System.err.println(badOption.getMessage());
            System.exit(1);
        }
    }

    private static JavacTask task(String text, List<String> options,
            DiagnosticListener<JavaFileObject> listener) {
        JavaFileObject file = new SimpleJavaFileObject(URI.create("code:/" + NAME),
                JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
        return (JavacTask) JAVAC.getTask(null, null, listener, options, null, List.of(file));
    }

    /** The code may end with a comment, so what follows it is on a new line. */
    private String wrapped(String ending) {
        return imports + code.substring(0, body) + OPENING + code.substring(body) + "\n" + ending
                + "} }";
    }

    /**
     * The last statement may lack its semicolon. One cannot simply be added in all cases, since
     * after a {@code throw} or an endless loop it would be an unreachable statement.
     */
    private boolean compile(List<String> options) throws IOException {
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();

        task(wrapped(""), List.of(), problems).parse();
        boolean isComplete = problems.getDiagnostics().stream()
                .noneMatch(problem -> problem.getKind() == Diagnostic.Kind.ERROR);
        return task(wrapped(isComplete ? "" : ";"), options, this::print).call();
    }

    /** Turns a position in the wrapped text into the nearest one in the code. */
    private int inCode(long position) {
        int at = (int) position - imports.length();

        if (at > body) {
            at = Math.max(body, at - OPENING.length());
        }
        return Math.max(0, Math.min(at, code.stripTrailing().length()));
    }

    private void print(Diagnostic<? extends JavaFileObject> problem) {
        String[] message = problem.getMessage(Locale.getDefault()).split("\n", 2);
        String kind = switch (problem.getKind()) {
            case ERROR -> "error";
            case WARNING, MANDATORY_WARNING -> "warning";
            default -> "note";
        };

        if (problem.getPosition() == Diagnostic.NOPOS) {
            System.err.println(kind + ": " + message[0]);
        } else {
            int at = inCode(problem.getPosition());
            String[] before = code.substring(0, at).split("\r\n|[\r\n]", -1);
            String start = before[before.length - 1];

            System.err.println(NAME + ":" + before.length + ": " + kind + ": " + message[0]);
            System.err.println(start + code.substring(at).lines().findFirst().orElse(""));
            System.err.println(start.replaceAll("[^\t]", " ") + "^");
        }
        if (message.length > 1) {
            System.err.println(message[1]);
        }
    }
}
