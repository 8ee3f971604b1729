// SPDX-License-Identifier: GPL-2.0

/**
 * Policies that allow or deny opening a file, running a program and connecting or binding a socket,
 * and signals to processes. Start at {@link kjvm.security.Policy}. It needs {@code --allow policy}.
 */
package kjvm.security;
