// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The entry or the exit of one kernel function, with fentry or fexit. */
final class TrampolineSource extends Source {
    /** Each function needs a program and a trampoline of its own. */
    private static final int MAX_FUNCTIONS = 128;

    private final Layout layout;

    private TrampolineSource(String function, boolean atExit, Layout layout) {
        super(atExit ? "fexit" : "fentry", function, atExit);
        this.layout = layout;
    }

    /** Returns a source for each function that BTF describes, and that has or matches the name. */
    static List<Source> of(String name, boolean atExit) {
        Layout ofImage = Catalog.isPattern(name) ? null : Layout.ofFunction(Btf.required(), name);
        Map<String, Layout> layouts = ofImage != null ? Map.of(name, ofImage) : search(name);
        List<Source> sources = new ArrayList<>();

        if (layouts.isEmpty()) {
            throw new IllegalArgumentException("the kernel describes no function '" + name
                    + "'; 'kjvm probes' shows the arguments of those that it does");
        }
        for (Map.Entry<String, Layout> function : layouts.entrySet()) {
            sources.add(new TrampolineSource(function.getKey(), atExit, function.getValue()));
        }
        return sources;
    }

    private static Map<String, Layout> search(String name) {
        Map<String, Layout> layouts = new TreeMap<>();
        long[] addresses = Catalog.functions(name);

        if (addresses.length > MAX_FUNCTIONS) {
            throw new IllegalArgumentException("'" + name + "' matches " + addresses.length
                    + " functions, and fentry and fexit cover at most " + MAX_FUNCTIONS);
        }
        for (long address : addresses) {
            String symbol = Words.symbol(address);
            Layout layout = Catalog.layoutOf(symbol);

            if (layout != Layout.REGISTERS) {
                layouts.put(Catalog.plainName(symbol), layout);
            }
        }
        return layouts;
    }

    @Override
    int attach(long[] settings) {
        return attach(settings, name, hasResult, layout.words);
    }

    @Override
    Layout layout(long place) {
        return layout;
    }

    @Override
    List<Layout> layouts() {
        return List.of(layout);
    }

    private static native int attach(long[] settings, String function, boolean atExit, int words);
}
