// SPDX-License-Identifier: GPL-2.0

/**
 * Policies that allow or deny opening or changing a file, running a program and connecting or
 * binding a socket, and signals to processes. Start at {@link kjvm.security.Policy}. It needs
 * {@code --allow policy}. {@link kjvm.security.TestRequest} makes requests for unit tests.
 */
package kjvm.security;
