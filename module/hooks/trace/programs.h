/* SPDX-License-Identifier: GPL-2.0 */
/* The files of programs and libraries, which Java reads to find their symbols. */
#ifndef KJVM_HOOKS_TRACE_PROGRAMS_H
#define KJVM_HOOKS_TRACE_PROGRAMS_H

#include <linux/path.h>

#include "sandbox/sandbox.h"

/* All of these may sleep. */

/* Returns the root folder of the machine's first process. The caller must put it. */
struct path kjvm_get_machine_root(void);

/* Follows @name from there. Returns 0 or an errno. */
int kjvm_look_up_path(const char *name, struct path *found);

/* Returns the file that kjvm.trace.Elf has open as @id, with a reference; or NULL. */
struct file *kjvm_get_program(struct kjvm_sandbox *sandbox, u32 id);

#endif
