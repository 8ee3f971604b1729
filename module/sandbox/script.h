/* SPDX-License-Identifier: GPL-2.0 */
/* What an administrator does to a VM from outside: a pause, a stop, a replacement. */
#ifndef KJVM_SANDBOX_SCRIPT_H
#define KJVM_SANDBOX_SCRIPT_H

#include <linux/atomic.h>
#include <linux/percpu.h>
#include <linux/wait.h>

struct kjvm_handover;

/**
 * struct kjvm_namespace - names a network namespace without keeping it alive
 * @cookie: never used for another one
 * @inode: as /proc/PID/ns/net shows it
 * @is_initial: it is the machine's own
 */
struct kjvm_namespace {
	u64 cookie;
	u32 inode;
	bool is_initial;
};

/**
 * struct kjvm_script - the part of a sandbox that the tools control
 * @suspended: "kjvm pause" or a frozen cgroup has stopped the VM; its threads wait at @resumed
 * @off_duty: its probes and devices do nothing, because it has yet to replace another VM, or has
 *	been replaced. Each filter has a flag of its own for this: see hooks/hook.h.
 * @is_taking_over: it is being swapped in, and its handlers' events only queue up
 * @fails_closed: it is resident, so its filters are to outlive a crash
 * @crashed: @fails_closed was set, and the VM has ended neither with status 0 nor by a stop. This
 *	is set before the VM counts as killed; use kjvm_has_crashed().
 * @replaces: the ID of the VM that it was started to replace, or 0; constant once it runs
 * @phase: an enum kjvm_phase; it only moves forward, until a restart
 * @nr_hooks: how many handlers it has attached
 * @net: the starter's network namespace; constant
 * @inline_ns: CPU time that it has used outside its own threads
 * @finished_ns: CPU time of its threads that have returned
 * @kill_ns: when it is to be killed, on ktime_get_ns()'s clock; 0 unless it is being stopped
 * @stop_status: the exit status of that stop, or 0 if it is to count as a kill
 * @resumed: suspended threads wait here, and so do the threads of a handover
 * @handover: its state on the way to a successor, or from its predecessor
 *
 * The sandbox's lock guards changes to @suspended, @fails_closed, @crashed, @phase and
 * @finished_ns to @stop_status.
 */
struct kjvm_script {
	bool suspended, off_duty, is_taking_over;
	bool fails_closed, crashed;
	u32 replaces;
	u32 phase;
	atomic_t nr_hooks;
	struct kjvm_namespace net;
	u64 __percpu *inline_ns;
	u64 finished_ns;
	u64 kill_ns;
	int stop_status;
	wait_queue_head_t resumed;
	struct kjvm_handover *handover;
};

#endif
