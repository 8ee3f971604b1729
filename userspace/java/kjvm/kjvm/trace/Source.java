// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;

/**
 * One kind of probe: how it is attached, and what its events mean. A probe can fire at several
 * places. A place is a number that tells them apart, such as the address of a function.
 */
abstract class Source {
    final String kind;
    final String name;
    final boolean hasResult;

    Source(String kind, String name, boolean hasResult) {
        this.kind = kind;
        this.name = name;
        this.hasResult = hasResult;
    }

    /** Returns the hook's ID. */
    abstract int attach(long[] settings);

    abstract Layout layout(long place);

    /** Returns the layouts that an expression must fit. There is at least one. */
    abstract List<Layout> layouts();

    String eventName(long place) {
        return name;
    }

    /** Whether its data starts with six arguments, which are also called arg0 to arg5. */
    boolean hasRegisters() {
        return true;
    }

    /** Whether the last word of its data is the place. Otherwise the event's header has that. */
    boolean endsWithPlace() {
        return false;
    }

    boolean hasDuration() {
        return false;
    }

    /** Returns whose memory its arguments point into. */
    Value.Memory memory() {
        return Value.Memory.BY_ADDRESS;
    }
}
