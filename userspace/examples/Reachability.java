// SPDX-License-Identifier: GPL-2.0

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

/**
 * Shows when each kind of reference is cleared, and an object that its finalizer makes reachable
 * again.
 *
 * <pre>kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -verbose:gc Reachability.java</pre>
 */
public class Reachability {
    static final Semaphore finalized = new Semaphore(0);
    static Object strong;

    static class Phoenix {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            strong = this;
            finalized.release();
        }
    }

    static void show(String name, Reference<?> reference) {
        System.out.println(name + (reference.get() == null ? " is cleared" : " holds"));
    }

    public static void main(String[] arguments) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<?> soft = new SoftReference<>(new byte[7 << 20]);
        Reference<?> weak = new WeakReference<>(new Object());
        Reference<?> phantom = new PhantomReference<>(new Phoenix(), queue);

        System.gc();
        show("the soft reference", soft);
        show("the weak reference", weak);
        finalized.acquire();
        System.out.println("the phoenix rose; its phantom is queued: " + (queue.poll() != null));

        strong = null;
        do {
            System.gc();
        } while (queue.remove(1000) != phantom);
        System.out.println("its phantom is queued; it rose again: " + (strong != null));

        strong = new byte[9 << 20];
        show("the soft reference", soft);
    }
}
