// SPDX-License-Identifier: GPL-2.0

import java.time.Duration;
import java.util.Map;
import kjvm.Timers;
import kjvm.memory.FieldView;
import kjvm.memory.ObjectView;
import kjvm.util.Counter;
import kjvm.util.ExpiringMap;

/** Uses the parts of the script API that need no grant. */
public final class Survey {
    private long count;

    public static void main(String[] args) {
        ObjectView view = ObjectView.of(new Survey());
        FieldView field = view.fields().get(0);
        Map<String, Counter> counters = new ExpiringMap<>(10, Duration.ofHours(1));

        counters.computeIfAbsent(field.name(), key -> new Counter()).add(3);
        Timers.after(Duration.ofMillis(1), () -> System.out.println(
                view.type().getName() + " " + view.size() + " " + field.name() + "@"
                + field.offset() + " " + counters.get("count").sumThenReset()));
    }
}
