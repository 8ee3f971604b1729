// SPDX-License-Identifier: GPL-2.0

/**
 * A look at how the VM stores objects. Start with {@link kjvm.memory.ObjectView#of}.
 *
 * <p>Nothing here changes an object or shows its address.
 */
package kjvm.memory;
