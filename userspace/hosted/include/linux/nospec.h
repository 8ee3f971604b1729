/* SPDX-License-Identifier: GPL-2.0 */
/* Bounds that hold under speculation: a process has no kernel to protect. */
#ifndef HOSTED_LINUX_NOSPEC_H
#define HOSTED_LINUX_NOSPEC_H

#define array_index_nospec(index, size) (index)

#endif
