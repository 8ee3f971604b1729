// SPDX-License-Identifier: GPL-2.0
package kjvm.dev;

/**
 * The process that opens a {@link Device}, and whether it will read or write. The kernel has
 * checked the device's mode already.
 */
public interface Opener {
    /** {@return the process, in the initial pid namespace} */
    int pid();

    /** {@return its effective user, in the initial user namespace} */
    int uid();

    /** {@return whether the file is opened for reading} */
    boolean reads();

    /** {@return whether the file is opened for writing} */
    boolean writes();
}
