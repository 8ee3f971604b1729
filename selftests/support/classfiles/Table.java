// SPDX-License-Identifier: GPL-2.0
package classfiles;

/** A count, and that many rows. */
final class Table {
    private final Bytes rows = new Bytes();
    private int count;

    /** Counts a row, which the caller appends to the result. */
    Bytes row() {
        count++;
        return rows;
    }

    int count() {
        return count;
    }

    Bytes bytes() {
        return new Bytes().u2(count).add(rows);
    }
}
