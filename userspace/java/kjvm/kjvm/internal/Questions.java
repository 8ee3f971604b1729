// SPDX-License-Identifier: GPL-2.0
package kjvm.internal;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Answers the questions that processes put to this VM with {@code KJVM_IOC_ASK}. The kernel starts
 * a thread in {@link #serve} whenever it has a question and no such thread is idle.
 */
final class Questions {
    // As in enum kjvm_reply_status.
    private static final int OK = 0;
    private static final int THREW = 1;
    static final int UNKNOWN = 2;
    static final int NEEDS_INPUT = 3;
    static final int TOO_LARGE = 4;

    /** As KJVM_QUESTION_MAX. */
    private static final int MOST_BYTES = 64 << 20;
    private static final int LONGEST_TRACE = 1 << 16;

    /** Ends a question with a status other than {@code OK}, and a line that explains it. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        final int status;

        Refusal(int status, String explanation) {
            super(explanation, null, false, false);
            this.status = status;
        }
    }

    private Questions() {
    }

    /** If this throws, the thread ends, and the kernel tells the caller that memory ran out. */
    private static void serve() {
        while (awaitQuestion()) {
            // Undo what the handler of an earlier question may have done to this thread.
            Thread.interrupted();
            Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
            answer();
        }
    }

    private static void answer() {
        try {
            List<String> words = List.of(words());
            byte[] bytes = dispatch(words.get(0), words.subList(1, words.size()));

            checkSize(bytes.length);
            reply(OK, bytes);
        } catch (Refusal refusal) {
            reply(refusal.status, encode(refusal.getMessage()));
        } catch (Throwable failure) {
            reply(THREW, encode(describe(failure)));
        }
    }

    private static byte[] dispatch(String service, List<String> words) throws Exception {
        return switch (service) {
            case "commands" -> encode(Commands.list());
            case "call" -> Commands.call(words, false);
            case "feed" -> Commands.call(words, true);
            case "gauges" -> Series.sampleAll();
            case "jmx" -> Jmx.answer(input());
            default -> throw new Refusal(UNKNOWN, "the VM's class library has no service '"
                    + service + "'; restart the script with the current one");
        };
    }

    static void checkSize(int bytes) throws Refusal {
        if (bytes > MOST_BYTES) {
            throw new Refusal(TOO_LARGE, "the reply has " + bytes
                    + " bytes or more, and the most is " + (MOST_BYTES >> 20) + " MiB");
        }
    }

    static byte[] encode(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Returns a stack trace without the frames that led from the kernel to the script's code. */
    private static String describe(Throwable failure) {
        StringWriter text = new StringWriter();

        try {
            failure.printStackTrace(new PrintWriter(text));
        } catch (RuntimeException | StackOverflowError e) {
            return failure.getClass().getName();
        }
        StringBuffer trace = text.getBuffer();
        StringBuilder kept = new StringBuilder();

        trace.setLength(Math.min(trace.length(), LONGEST_TRACE));
        for (String line : trace.toString().split("\n")) {
            if (!line.startsWith("\tat ") || !line.contains("/kjvm.internal.")) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }

    /** Returns false if this thread is to end. */
    private static native boolean awaitQuestion();

    private static native String[] words();

    /** Returns the question's data. Only the first call gets it. */
    static native byte[] input();

    /** Returns whether the caller has gone, or has stopped waiting. */
    static native boolean isAbandoned();

    private static native void reply(int status, byte[] bytes);
}
