// SPDX-License-Identifier: GPL-2.0
// Checks that a thread which changes an array under a native cannot get a wrong type past its check.
import java.lang.reflect.Method;

public class ChangingArguments {
    static final Object[] shared = {"text"};
    static volatile boolean stop;
    static int wrong;

    static void take(String text) {
        if (text == null || ((Object) text).getClass() != String.class)
            wrong++;
    }

    public static void main(String[] args) throws Exception {
        Thread changer = new Thread(() -> {
            Object[] values = {"text", new int[0]};
            for (int i = 0; !stop; i++)
                shared[0] = values[i & 1];
        });
        changer.start();

        Method take = ChangingArguments.class.getDeclaredMethod("take", String.class);
        String[] copy = {"text"};
        for (int i = 0; i < 10000; i++) {
            try {
                take.invoke(null, shared);
                System.arraycopy(shared, 0, copy, 0, 1);
            } catch (IllegalArgumentException | ArrayStoreException refused) {
                // The changer was first.
            }
            take(copy[0]);
        }
        stop = true;
        changer.join();
        System.out.println("wrong types seen: " + wrong);
    }
}
