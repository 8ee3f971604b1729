// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.nio.charset.StandardCharsets;
import java.util.List;
import kjvm.internal.Series;
import kjvm.internal.Series.Kind;

/** What Prometheus's text format demands of a metric's names and texts. */
final class Exposition {
    private static final int LONGEST_NAME = 100;
    private static final int LONGEST_VALUE = 256;
    private static final int LONGEST_HELP = 512;
    private static final int MOST_LABELS = 8;
    private static final String TOTAL = "_total";

    /** Prometheus wants seconds. Each of these units has three more decimal places than the last. */
    private static final List<String> FRACTIONS =
            List.of("_milliseconds", "_microseconds", "_nanoseconds");
    private static final List<String> RESERVED_ENDINGS = List.of(TOTAL, "_count", "_sum", "_bucket");
    private static final List<String> RESERVED_LABELS = List.of("vm", "name", "le", "quantile");

    private Exposition() {
    }

    /** Checks a metric's name, and returns the name under which it is shown. */
    static String shownName(String name, Kind kind) {
        checkName("a metric", name);
        if (kind != Kind.COUNTER) {
            for (String ending : RESERVED_ENDINGS) {
                if (name.endsWith(ending)) {
                    throw new IllegalArgumentException("'" + name + "' cannot name a gauge or a"
                            + " histogram: to Prometheus, " + ending + " marks another kind");
                }
            }
        }
        String stem = stemOf(name);
        int fraction = fractionOf(stem);

        if (fraction >= 0) {
            stem = stem.substring(0, stem.lastIndexOf('_')).concat("_seconds");
        }
        String shown = kind == Kind.COUNTER ? stem.concat(TOTAL) : stem;

        if (shown.startsWith("kjvm_")) {
            throw new IllegalArgumentException("'" + name
                    + "' cannot name a metric: kjvm_ begins the names of the VM's own");
        }
        return shown;
    }

    private static String stemOf(String name) {
        return name.endsWith(TOTAL) ? name.substring(0, name.length() - TOTAL.length()) : name;
    }

    private static int fractionOf(String stem) {
        int last = stem.lastIndexOf('_');

        return last < 0 ? -1 : FRACTIONS.indexOf(stem.substring(last));
    }

    static Series.Header header(String name, Kind kind, String help) {
        String text = clean(help, LONGEST_HELP).strip();

        return new Series.Header(shownName(name, kind).getBytes(StandardCharsets.UTF_8),
                escape(text.isEmpty() ? name : text).getBytes(StandardCharsets.UTF_8),
                new long[] {kind.ordinal(), 3L * (fractionOf(stemOf(name)) + 1)});
    }

    static void checkLabels(List<String> labels) {
        if (labels.size() > MOST_LABELS) {
            throw new IllegalArgumentException("a metric has at most " + MOST_LABELS + " labels");
        }
        for (int i = 0; i < labels.size(); i++) {
            String label = labels.get(i);

            checkName("a label", label);
            if (RESERVED_LABELS.contains(label) || labels.indexOf(label) != i) {
                throw new IllegalArgumentException("the label '" + label + "' is taken; kjvm and"
                        + " Prometheus use " + RESERVED_LABELS + ", and no label may come twice");
            }
        }
    }

    private static void checkName(String what, String name) {
        boolean isValid = !name.isEmpty() && name.length() <= LONGEST_NAME;

        for (int i = 0; isValid && i < name.length(); i++) {
            char c = name.charAt(i);

            isValid = c >= 'a' && c <= 'z' || i > 0 && (c == '_' || c >= '0' && c <= '9');
        }
        if (!isValid) {
            throw new IllegalArgumentException("'" + name + "' cannot name " + what + ": use up to "
                    + LONGEST_NAME + " small letters, digits and '_', with a letter first");
        }
    }

    /**
     * Returns a label's value as it is shown. Series are told apart by this result, so two of them
     * can never look the same.
     */
    static String cleanValue(String value) {
        return clean(value, LONGEST_VALUE);
    }

    /** Cuts a text, and replaces what is not valid Unicode or could control a terminal. */
    private static String clean(String text, int longest) {
        String cut = text.length() > longest ? text.substring(0, longest) : text;
        char[] changed = null;

        for (int i = 0; i < cut.length(); i++) {
            char c = cut.charAt(i);

            if (Character.isHighSurrogate(c) && i + 1 < cut.length()
                    && Character.isLowSurrogate(cut.charAt(i + 1))) {
                i++;
            } else if (!isPlain(c)) {
                changed = changed != null ? changed : cut.toCharArray();
                changed[i] = '\ufffd';
            }
        }
        return changed != null ? new String(changed) : cut;
    }

    private static boolean isPlain(char c) {
        if (c < 0xa0) {
            return c >= ' ' && c < 0x7f || c == '\n' || c == '\t';
        }
        // The two ranges hold the line separators, and the marks that change a text's direction.
        return !Character.isSurrogate(c) && !(c >= 0x2028 && c <= 0x202e)
                && !(c >= 0x2066 && c <= 0x2069);
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\n", "\\n");
    }

    /** Returns the labels as they are printed, each with a comma in front. */
    static String labelText(List<String> labels, String[] values) {
        StringBuilder text = new StringBuilder();

        for (int i = 0; i < labels.size(); i++) {
            text.append(',').append(labels.get(i)).append("=\"")
                    .append(escape(values[i]).replace("\"", "\\\"")).append('"');
        }
        return text.toString();
    }
}
