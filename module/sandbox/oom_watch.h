/* SPDX-License-Identifier: GPL-2.0 */
/*
 * -XX:+HeapDumpOnOutOfMemoryError. The kernel writes no files, so the thread that runs out
 * of memory hands the VM to an inspection that has been waiting for that, and sleeps until
 * it is done. This happens once in a VM's life.
 */
#ifndef KJVM_SANDBOX_OOM_WATCH_H
#define KJVM_SANDBOX_OOM_WATCH_H

#include <linux/wait.h>

struct kjvm_sandbox;
struct kjvm_vm;

enum kjvm_oom_state {
	KJVM_OOM_UNWATCHED,
	KJVM_OOM_WATCHED,
	KJVM_OOM_DUMPING,
	KJVM_OOM_OVER,
};

/**
 * struct kjvm_oom_watch - connects the thread that ran out of memory to the one that dumps
 * @state: changes under the lock of @changed
 * @vm: set with %KJVM_OOM_DUMPING
 * @shortage: the error's message, a constant string; set together with @vm
 * @changed: both threads wait here
 */
struct kjvm_oom_watch {
	enum kjvm_oom_state state;
	struct kjvm_vm *vm;
	const char *shortage;
	wait_queue_head_t changed;
};

/* For a thread of the VM, in a safe region. Returns when the dump is done or the VM is killed. */
void kjvm_oom_announce(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm, const char *shortage);

/*
 * Makes the caller the watcher. Returns 0, -EBUSY if there is a watcher, or -EALREADY if the VM has
 * already run out of memory.
 */
int kjvm_oom_watch_begin(struct kjvm_oom_watch *watch);

/*
 * For the watcher, which is a thread of the sandbox. Sleeps, and returns the VM to dump; or NULL if
 * the VM is killed or *@cancelled is set.
 */
struct kjvm_vm *kjvm_oom_watch_wait(struct kjvm_sandbox *sandbox, const bool *cancelled);
void kjvm_oom_watch_end(struct kjvm_oom_watch *watch);

#endif
