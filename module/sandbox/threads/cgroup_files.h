/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of the cgroup v2 hierarchy, for the module's own use. A cgroup is named by its path
 * from the root, such as "/user.slice", and the root itself by "".
 *
 * Context: A kernel thread, since the caller's credentials count. All may sleep, and return 0 or
 * an error.
 */
#ifndef KJVM_SANDBOX_THREADS_CGROUP_FILES_H
#define KJVM_SANDBOX_THREADS_CGROUP_FILES_H

#include <linux/types.h>

/* Gives as much of the file as fits into @size bytes, with a terminating zero. */
int kjvm_cgroup_read(const char *cgroup, const char *name, char *text, size_t size);
int kjvm_cgroup_write(const char *cgroup, const char *name, const char *text);

/* Both succeed if the cgroup already exists, or is already gone. */
int kjvm_cgroup_make(const char *parent, const char *name);
int kjvm_cgroup_remove(const char *parent, const char *name);

struct cgroup;

/*
 * Has the kernel reclaim @bytes of the cgroup's memory, and returns -EAGAIN if it found less. Any
 * task may call this one, at any time.
 */
int kjvm_cgroup_reclaim(struct cgroup *cgroup, u64 bytes);

void kjvm_cgroup_files_exit(void);

#endif
