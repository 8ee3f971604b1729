// SPDX-License-Identifier: GPL-2.0

import kjvm.memory.ObjectView;

/**
 * Takes one object's lock through all of its states, and prints each.
 *
 * <pre>kjvm run -XX:BiasedLockingStartupDelay=0 LockStates.java</pre>
 */
public class LockStates {
    static final Object lock = new Object();

    static void show(String moment) {
        ObjectView view = ObjectView.of(lock);

        System.out.println(moment + ": " + view.lockState()
                + (view.identityHash().isPresent() ? ", with its hash" : ""));
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread other = new Thread(() -> {
            synchronized (lock) {
                show("locked by another thread");
            }
        });

        show("new");
        synchronized (lock) {
            show("locked");
        }
        show("released");
        other.start();
        other.join();
        lock.hashCode();
        show("released and hashed");
        synchronized (lock) {
            lock.wait(1);
            show("after wait()");
        }
        show("released");
    }
}
