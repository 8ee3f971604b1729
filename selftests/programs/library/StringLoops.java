// SPDX-License-Identifier: GPL-2.0
// String's loops give the same results in C as in the bytecode that takes over for long strings.
import java.nio.charset.StandardCharsets;

public class StringLoops {
    public static void main(String[] args) {
        for (int length : new int[] {0, 1, 9, 1 << 18, (1 << 18) + 1}) {
            String stem = "a".repeat(length);
            String text = stem + "\u00e9z";
            char[] chars = text.toCharArray();
            System.out.println(length + ": " + stem.hashCode() + " " + text.hashCode()
                    + " " + text.equals(new String(chars)) + " " + text.equals(stem + "\u00e9y")
                    + " " + text.compareTo(stem + "b") + " " + stem.compareTo(text)
                    + " " + text.indexOf('\u00e9') + " " + text.indexOf('a', 5) + " " + text.indexOf('q')
                    + " " + (int) chars[length] + " " + text.getBytes(StandardCharsets.UTF_8).length
                    + " " + stem.getBytes(StandardCharsets.UTF_8).length);
            chars[length] = '\u20ac';
            System.out.println((int) new String(chars).charAt(length));
        }
        try {
            new String(new byte[4], 2, 3, StandardCharsets.UTF_8);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
