// SPDX-License-Identifier: GPL-2.0
import java.util.regex.Pattern;
import kjvm.trace.Probe;

/**
 * Prints who opens which files, and with what result, if the path matches a pattern.
 *
 * <p>Usage: kjvm run --allow trace OpenSnoop.java [REGEX]
 */
public class OpenSnoop {
    public static void main(String[] args) {
        Pattern wanted = Pattern.compile(args.length > 0 ? args[0] : "");

        // At the exit, one event has both the path and the result.
        Probe.syscallExit("openat", "openat2").attach(event -> {
            String path = event.string("filename");

            if (path != null && wanted.matcher(path).find()) {
                System.out.println(padded(event.pid(), 7) + " " + padded(event.comm(), 16) + " "
                        + padded(event.result(), -6) + " " + printable(path));
            }
        });
        System.out.println("PID     COMM             RESULT PATH");
    }

    /** A negative width aligns to the right. String.format() is slow for every event. */
    private static String padded(Object value, int width) {
        String text = printable(value.toString());
        String gap = " ".repeat(Math.max(Math.abs(width) - text.length(), 0));

        return width < 0 ? gap.concat(text) : text.concat(gap);
    }

    /** Any user can put control characters into a name, to attack the terminal. */
    private static String printable(String text) {
        char[] chars = text.toCharArray();

        for (int i = 0; i < chars.length; i++) {
            chars[i] = Character.isISOControl(chars[i]) ? '?' : chars[i];
        }
        return new String(chars);
    }
}
