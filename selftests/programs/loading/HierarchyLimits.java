// SPDX-License-Identifier: GPL-2.0
// Deep and wide hierarchies work up to the stated limits, and past them are refused by name.
// skip: GCALot thousands of classes
import static classfiles.Scenario.assemble;
import static classfiles.Scenario.show;

import classfiles.Scenario.Loader;

public class HierarchyLimits {
    static void deep() {
        Loader loader = new Loader("deep", null);
        Class<?> top = loader.define("C1", assemble("C1", "says 1 f"));
        for (int i = 2; i <= 1024; i++) {
            loader.define("C" + i, assemble("C" + i, "super C" + (i - 1)));
        }
        show("1024 superclasses", () -> top.getMethod("f")
                .invoke(loader.loadClass("C1024").getConstructor().newInstance()));
        show("subtypes far down", () -> loader.loadClass("C500")
                .isAssignableFrom(loader.loadClass("C1024")) && !loader.loadClass("C501")
                .isAssignableFrom(loader.loadClass("C500")));
        show("one more!", () -> loader.define("D", assemble("D", "super C1024")));
    }

    static void wide() {
        Loader loader = new Loader("wide", null);
        byte[] file = assemble("I0000", "interface");
        int digits = new String(file, 0, 0, file.length).indexOf("I0000") + 1;
        StringBuilder all = new StringBuilder("implements");
        for (int i = 0; i < 4096; i++) {
            String number = Integer.toString(10000 + i).substring(1);
            number.getBytes(0, 4, file, digits);
            all.append(' ').append(loader.define(null, file).getName());
        }
        Class<?> a = loader.define("A", assemble("A", all.toString()));
        show("4096 interfaces", () -> loader.loadClass("I4095").isAssignableFrom(a));
        show("one more!", () -> loader.define("B", assemble("B", "super A, implements ~Runnable")));
    }

    public static void main(String[] args) {
        deep();
        wide();
    }
}
