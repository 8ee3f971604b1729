/* SPDX-License-Identifier: GPL-2.0 */
/* Telling a VM's stderr of the events that its handlers never saw. All of this may sleep. */
#ifndef KJVM_HOOKS_TRACE_LOSSES_H
#define KJVM_HOOKS_TRACE_LOSSES_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

struct kjvm_probe;
struct kjvm_sandbox;

/**
 * struct kjvm_losses - the reporter of one tracer
 * @sandbox: whose
 * @work: reports once a second
 * @lock: guards the rest, and each probe's @node and @reported
 * @probes: those that are plugged in
 * @undelivered: events of closed probes that were dropped and are yet to be reported
 */
struct kjvm_losses {
	struct kjvm_sandbox *sandbox;
	struct delayed_work work;
	struct mutex lock;
	struct list_head probes;
	u64 undelivered;
};

void kjvm_losses_start(struct kjvm_losses *losses, struct kjvm_sandbox *sandbox);

/* When no probe is left. Reports the @waiting events that no handler will get now. */
void kjvm_losses_end(struct kjvm_losses *losses, u64 waiting);

void kjvm_losses_add_undelivered(struct kjvm_losses *losses, u32 count);

/* The first is for a probe that has been plugged in. The second reports its total. */
void kjvm_losses_watch(struct kjvm_probe *probe);
void kjvm_losses_sum_up(struct kjvm_probe *probe);

#endif
