// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The entry or the return of the kernel functions that have a name, or match a pattern. */
final class FunctionSource extends Source {
    /** Each kprobe patches the kernel by itself, which is slow. */
    private static final int MAX_KPROBES = 512;

    private record Function(String name, Layout layout) {
    }

    private final boolean isPattern;

    /** For a pattern, the functions that have fired, by address. Guarded by its own monitor. */
    private final Map<Long, Function> functions = new HashMap<>();

    /** For a name; made when it is first needed. */
    private volatile Layout layout;

    FunctionSource(String function, boolean atReturn) {
        super(atReturn ? "kretprobe" : "kprobe", Objects.requireNonNull(function, "function"),
                atReturn);
        isPattern = Catalog.isPattern(function);
    }

    @Override
    int attach(long[] settings) {
        if (isPattern) {
            requireAtMost(MAX_KPROBES);
        }
        return attach(settings, name, hasResult, layouts().get(0).words);
    }

    private void requireAtMost(int most) {
        int count = Catalog.functions(name).length;

        if (count > most) {
            throw new IllegalArgumentException("'" + name + "' matches " + count
                    + " functions, and a " + kind + " covers at most " + most);
        }
    }

    @Override
    List<Layout> layouts() {
        if (layout == null) {
            layout = isPattern ? Layout.REGISTERS : findLayout();
        }
        return List.of(layout);
    }

    private Layout findLayout() {
        Layout ofImage = Layout.ofFunction(Btf.ofImage(), name);

        if (ofImage != null) {
            return ofImage;
        }
        long[] addresses = Catalog.functions(name);

        return addresses.length == 0 ? Layout.REGISTERS
                : Catalog.layoutOf(Words.symbol(addresses[0]));
    }

    private Function function(long address) {
        synchronized (functions) {
            Function function = functions.get(address);

            if (function == null) {
                String symbol = Words.symbol(address);

                function = new Function(Catalog.plainName(symbol),
                        Catalog.layoutOf(symbol).withoutMoreArgs());
                functions.put(address, function);
            }
            return function;
        }
    }

    @Override
    Layout layout(long place) {
        return isPattern ? function(place).layout : layout;
    }

    @Override
    String eventName(long place) {
        return isPattern ? function(place).name : name;
    }

    @Override
    boolean endsWithPlace() {
        return true;
    }

    @Override
    boolean hasDuration() {
        return hasResult;
    }

    private static native int attach(long[] settings, String function, boolean atReturn, int words);
}
