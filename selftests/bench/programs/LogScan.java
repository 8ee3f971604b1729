// SPDX-License-Identifier: GPL-2.0

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions: a web server's log is parsed, searched and made anonymous. */
public final class LogScan extends Workload {
    private static final Pattern ENTRY = Pattern.compile("(?<host>\\d{1,3}(?:\\.\\d{1,3}){3}) "
            + "\\[([^]]+)] \"(GET|POST|HEAD) (?<path>\\S+)\" (?<status>[1-5]\\d\\d) (\\d+|-)");
    private static final Pattern PICTURE = Pattern.compile("(?i)\\.(png|jpe?g|svg)$");
    private static final Pattern ADDRESS = Pattern.compile("\\b[\\w.]+@(\\w+\\.)+[a-z]{2,}\\b");
    private static final Pattern SEPARATOR = Pattern.compile("[/?&=]+");
    private static final String[] PATHS = {"/", "/docs/guide/index.html", "/static/Logo.PNG",
        "/search?q=kernel&page=2", "/invite?to=ada.l@mail.example.org", "/photos/2020/cat.jpeg"};

    private String entry() {
        return "192.0.2." + random(256) + " [03/May/2021:10:" + (10 + random(50)) + "] \""
                + (random(4) == 0 ? "POST " : "GET ") + PATHS[random(PATHS.length)] + "\" "
                + (random(9) == 0 ? "404 -" : "200 " + random(90_000));
    }

    @Override
    long round() {
        long digest = 0;
        for (int i = 0; i < 280; i++) {
            Matcher entry = ENTRY.matcher(entry());
            require(entry.matches(), "every entry parses");
            String path = ADDRESS.matcher(entry.group("path")).replaceAll("someone@$1");
            digest = mix(digest, path.hashCode() + entry.group("status").charAt(0));
            digest = mix(digest, PICTURE.matcher(path).find() ? -1 : SEPARATOR.split(path).length);
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new LogScan().measure(arguments, 585835841);
    }
}
