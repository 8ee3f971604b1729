// SPDX-License-Identifier: GPL-2.0
package kjvm.memory;

/** The part of the heap that holds an object. */
public enum Space {
    /** Where most objects start. */
    EDEN,

    /** Where a young collection puts the live objects that it does not promote. */
    SURVIVOR,

    /** The old generation, which a young collection leaves alone. */
    OLD
}
