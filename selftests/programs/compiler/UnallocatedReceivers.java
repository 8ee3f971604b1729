// SPDX-License-Identifier: GPL-2.0
// Methods are inlined whose receiver has not been allocated: one locks it, and one ignores it.
// kjvm-flags: -Xbatch -XX:CompileThreshold=100 -XX:+VerifyTranslation

import java.util.concurrent.atomic.AtomicLong;

public class UnallocatedReceivers {
    static final AtomicLong TOTAL = new AtomicLong();

    int value;

    synchronized UnallocatedReceivers pick(boolean takesOther, UnallocatedReceivers other) {
        return takesOther ? other : this;
    }

    synchronized UnallocatedReceivers keep(boolean stays, UnallocatedReceivers other) {
        return stays ? this : other;
    }

    void count() {
        TOTAL.addAndGet(value + 3);
    }

    static int picked(int i, UnallocatedReceivers other) {
        return new UnallocatedReceivers().pick(i % 3 == 0, other).value;
    }

    static int kept(int i, UnallocatedReceivers other) {
        return new UnallocatedReceivers().keep(i % 3 == 0, other).value;
    }

    static void counted() {
        new UnallocatedReceivers().count();
    }

    public static void main(String[] arguments) {
        UnallocatedReceivers other = new UnallocatedReceivers();
        other.value = 7;
        int sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += picked(i, other) + kept(i, other);
            counted();
        }
        System.out.println(sum + " " + TOTAL);
    }
}
