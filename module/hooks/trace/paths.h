/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding a file's path in a probe. The kernel's d_path() takes locks that the probed code may
 * hold, and trusts its pointers, so it cannot be used there.
 */
#ifndef KJVM_HOOKS_TRACE_PATHS_H
#define KJVM_HOOKS_TRACE_PATHS_H

#include <linux/path.h>

#include "hooks/trace/value.h"

/* Context for both: Any, with preemption off. */

/* Finds the file that the current task has open as @fd. The result has no references. */
bool kjvm_peek_fd(int fd, struct path *path);

/*
 * Writes the path as the current task sees it, without a NUL. Returns its length, or -1 if it does
 * not fit or cannot be read.
 */
int kjvm_peek_path(char *to, u32 room, struct path path, const struct kjvm_mount_layout *mounts);

#endif
