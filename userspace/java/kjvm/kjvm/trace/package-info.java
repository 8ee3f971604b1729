// SPDX-License-Identifier: GPL-2.0

/**
 * Watching system calls, tracepoints and kernel functions. Start with {@link kjvm.trace.Probe}.
 *
 * <p>All of it needs {@code --allow trace}. Arguments may be kernel addresses, and strings may come
 * from any process, so only root can give that grant.
 */
package kjvm.trace;
