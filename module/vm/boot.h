/* SPDX-License-Identifier: GPL-2.0 */
/* The life of the main thread: it boots the library, runs main() and ends the VM. */
#ifndef KJVM_VM_BOOT_H
#define KJVM_VM_BOOT_H

#include "runtime/task.h"

extern const struct kjvm_task_type kjvm_main_task;

/*
 * From a task, allocates a Thread or a ThreadGroup in *@object and calls its constructor, with
 * *@group and @name if they are given. A Thread becomes the caller's own. Pending if all is well.
 */
int kjvm_construct(struct kjvm_thread *thread, enum kjvm_known_class class, jref *object,
		   const jref *group, const char *name);

#endif
