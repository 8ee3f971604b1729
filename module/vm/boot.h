/* SPDX-License-Identifier: GPL-2.0 */
/* The main thread's task: it boots the library, runs main() and ends the VM. */
#ifndef KJVM_VM_BOOT_H
#define KJVM_VM_BOOT_H

#include "runtime/task.h"

extern const struct kjvm_task_type kjvm_main_task;

/*
 * For use in a task. Allocates a Thread or a ThreadGroup in *@object and calls its constructor,
 * with *@group and @name if @group is not NULL. A Thread becomes the calling thread's own object.
 * Returns -KJVM_PENDING on success.
 */
int kjvm_construct(struct kjvm_thread *thread, enum kjvm_known_class class, jref *object,
		   const jref *group, const char *name);

#endif
