// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;

/** A tracepoint, or sampling by the clock. */
final class PerfSource extends Source {
    private final int hertz;
    private final Layout layout;

    private PerfSource(String kind, String name, int hertz, String description) {
        super(kind, name, false);
        this.hertz = hertz;
        layout = Layout.ofTracepoint(description);
    }

    /** Returns null if there is no such tracepoint. */
    static PerfSource tracepoint(String name) {
        String description = describe(name);

        return description == null ? null : new PerfSource("tracepoint", name, 0, description);
    }

    static PerfSource sampler(int hertz) {
        return new PerfSource("sample", hertz + " Hz", hertz, "");
    }

    @Override
    int attach(long[] settings) {
        return attach(settings, name, hertz);
    }

    @Override
    Layout layout(long place) {
        return layout;
    }

    @Override
    List<Layout> layouts() {
        return List.of(layout);
    }

    @Override
    boolean hasRegisters() {
        return false;
    }

    private static native int attach(long[] settings, String name, int hertz);

    private static native String describe(String tracepoint);
}
