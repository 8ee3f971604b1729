// SPDX-License-Identifier: GPL-2.0

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Strings: records written as CSV, sent as UTF-8, split, cleaned and written again. */
public final class Records extends Workload {
    private static final String[] NAMES = {"Ada", "Grace", "Edsger", "Barbara", "Niklaus", "Łucja"};
    private static final String[] TOWNS = {"Zürich", "New York, NY", "Oslo", "the \"Hub\"", "Lima"};

    private static String quote(String field) {
        boolean plain = field.indexOf(',') < 0 && !field.contains("\"");
        return plain ? field : '"' + field.replace("\"", "\"\"") + '"';
    }

    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '"' && line.startsWith("\"\"", i) && quoted) {
                field.append(line.charAt(i++));
            } else if (c == '"') {
                quoted = !quoted;
            } else if (c == ',' && !quoted) {
                fields.add(field.toString());
                field.setLength(0);
            } else {
                field.append(c);
            }
        }
        fields.add(field.toString());
        return fields;
    }

    private static String label(List<String> fields) {
        String name = fields.get(1).trim();
        String title = switch (name) {
            case "Ada" -> "Countess";
            case "Grace" -> "Admiral";
            default -> "Professor";
        };
        long cents = Long.parseLong(fields.get(3));
        return String.join(" ", title, name.toUpperCase(Locale.ROOT), "of", fields.get(2))
                + " owes " + cents / 100 + '.' + Long.toString(100 + cents % 100).substring(1);
    }

    @Override
    long round() {
        long digest = 0;
        for (int id = 0; id < 550; id++) {
            String town = TOWNS[random(TOWNS.length)];
            String line = id + ", " + NAMES[random(NAMES.length)] + " ," + quote(town) + ","
                    + random(10_000_000);
            byte[] sent = line.getBytes(StandardCharsets.UTF_8);
            List<String> fields = fields(new String(sent, StandardCharsets.UTF_8));
            require(fields.get(2).equals(town), "quoting loses nothing");
            digest = mix(digest, label(fields).hashCode());
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new Records().measure(arguments, -255242432);
    }
}
