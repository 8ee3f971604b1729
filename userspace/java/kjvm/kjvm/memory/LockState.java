// SPDX-License-Identifier: GPL-2.0
package kjvm.memory;

/** What an object's mark word says about its lock. */
public enum LockState {
    /** No thread holds the lock, and the object cannot be biased. */
    UNLOCKED,

    /** No thread holds the lock, and the next one to take it gets the bias. */
    BIASABLE,

    /** One thread may lock the object without writing to it. That thread may hold the lock now. */
    BIASED,

    /** One thread holds the lock, and none has had to sleep for it. */
    LIGHTWEIGHT,

    /** The lock has a monitor, since a thread had to sleep for it or called {@code wait()}. */
    INFLATED
}
