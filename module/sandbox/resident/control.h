/* SPDX-License-Identifier: GPL-2.0 */
/* Changing a sandbox's struct kjvm_script. Any task may call these, and none of them sleeps. */
#ifndef KJVM_SANDBOX_RESIDENT_CONTROL_H
#define KJVM_SANDBOX_RESIDENT_CONTROL_H

#include "sandbox/sandbox.h"
#include "uapi/kjvm_resident.h"

/*
 * Tells the launcher how far the program has come. Once the phase is ready or failed, it does not
 * change.
 */
void kjvm_reach_phase(struct kjvm_sandbox *sandbox, enum kjvm_phase phase);

/*
 * Suspends or resumes the VM's Java threads, without waiting for them. A VM that is being stopped
 * cannot be suspended.
 */
void kjvm_set_suspended(struct kjvm_sandbox *sandbox, bool suspended);

/* The same for the cgroup freezer. It also suspends a VM that is running its shutdown hooks. */
void kjvm_set_frozen(struct kjvm_sandbox *sandbox, bool frozen);

/*
 * Resumes the VM, and has it killed in @grace_ms at the latest. @status is as in
 * struct kjvm_ioc_stop. Returns whether this is the first stop, whose caller is to
 * start the shutdown hooks.
 */
bool kjvm_begin_stop(struct kjvm_sandbox *sandbox, u32 grace_ms, int status);

static inline bool kjvm_is_stopping(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->script.kill_ns);
}

/* From now on the VM's filters outlive a crash. Returns false if it has been killed already. */
bool kjvm_fail_closed(struct kjvm_sandbox *sandbox);

/*
 * Resets a sandbox whose VM has been destroyed, so that a new VM can start in it. Returns false if
 * the sandbox is being stopped.
 */
bool kjvm_sandbox_revive(struct kjvm_sandbox *sandbox);

bool kjvm_is_out_of_cpu_time(struct kjvm_sandbox *sandbox);

/* Like kjvm_sandbox_kill(), and records @cause for the tools to show. */
void kjvm_sandbox_kill_for(struct kjvm_sandbox *sandbox, const char *cause);

/*
 * The reaper's private state: when to check the CPU time next, and the last value of the script's
 * @kill_ns that it has seen.
 */
struct kjvm_watch {
	u64 cpu_check_ns;
	u64 kill_ns;
};

/* Kills a VM that is out of time. Returns how many jiffies may pass before the next call. */
long kjvm_enforce_deadlines(struct kjvm_sandbox *sandbox, struct kjvm_watch *watch);

#endif
