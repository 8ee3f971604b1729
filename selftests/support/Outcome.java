// SPDX-License-Identifier: GPL-2.0
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** Prints what an action returns or throws, for comparison with another JVM. */
public class Outcome {
    public interface Value { Object get() throws Throwable; }
    public interface Action { void run() throws Throwable; }

    public static void show(String label, Value value) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {value.get()}));
        } catch (InvocationTargetException e) {
            System.out.println(label + ": wrapped " + e.getCause());
        } catch (Throwable e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void attempt(String label, Action action) {
        show(label, new Value() {
            public Object get() throws Throwable {
                action.run();
                return "done";
            }
        });
    }

    /** For arrays whose order is unspecified. */
    public static String[] sorted(Object[] items) {
        String[] texts = new String[items.length];
        for (int i = 0; i < items.length; i++)
            texts[i] = String.valueOf(items[i]);
        Arrays.sort(texts);
        return texts;
    }
}
