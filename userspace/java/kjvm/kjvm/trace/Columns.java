// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

/**
 * Lays out the lines of a table. It is much quicker than {@code String.format()}, and makes each
 * cell {@linkplain Event#printable safe to print}.
 *
 * <pre>{@code
 * Columns table = new Columns(7, 16, -4);
 *
 * System.out.println(table.line(event.pid(), event.comm(), event.result(), event.string(1)));
 * }</pre>
 */
public final class Columns {
    private final int[] widths;

    /**
     * Makes a layout.
     *
     * @param widths of the columns, with a negative one for a column that is aligned to the right
     */
    public Columns(int... widths) {
        this.widths = widths.clone();
    }

    /**
     * Makes one line. A cell is never cut.
     *
     * @param cells any objects; those beyond the last width are not padded
     * @return the line, without its end
     */
    public String line(Object... cells) {
        StringBuilder line = new StringBuilder();

        for (int i = 0; i < cells.length; i++) {
            String text = Event.printable(String.valueOf(cells[i]));
            int width = i < widths.length ? widths[i] : 0;
            String gap = " ".repeat(Math.max(Math.abs(width) - text.length(), 0));

            line.append(i == 0 ? "" : " ").append(width < 0 ? gap : text)
                    .append(width < 0 ? text : gap);
        }
        return line.toString();
    }
}
