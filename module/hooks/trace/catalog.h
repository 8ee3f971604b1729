/* SPDX-License-Identifier: GPL-2.0 */
/* Finding out what the running kernel has that can be traced. */
#ifndef KJVM_HOOKS_TRACE_CATALOG_H
#define KJVM_HOOKS_TRACE_CATALOG_H

struct file;

/*
 * Opens @path for reading, in a private mount of sysfs or tracefs, so that it does not matter what
 * the starter has mounted. Returns an ERR_PTR() on failure. May sleep.
 */
struct file *kjvm_open_kernel_file(const char *file_system, const char *path);

#endif
