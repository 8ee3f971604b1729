/* SPDX-License-Identifier: GPL-2.0 */
/* Reporting on a VM's stderr the events that its handlers never saw. All of these may sleep. */
#ifndef KJVM_HOOKS_TRACE_LOSSES_H
#define KJVM_HOOKS_TRACE_LOSSES_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

struct kjvm_probe;
struct kjvm_sandbox;

/**
 * struct kjvm_losses - the reporter of one tracer
 * @sandbox: the VM whose stderr gets the reports
 * @work: reports once a second
 * @lock: guards the rest, and each probe's @node and @reported
 * @probes: the probes that are plugged in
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

/*
 * Call this when no probe is left. It reports the @waiting events, which no handler will now get.
 */
void kjvm_losses_end(struct kjvm_losses *losses, u64 waiting);

void kjvm_losses_add_undelivered(struct kjvm_losses *losses, u32 count);

/*
 * kjvm_losses_watch() starts reporting for a probe that has been plugged in. kjvm_losses_sum_up()
 * stops that, and reports the probe's total.
 */
void kjvm_losses_watch(struct kjvm_probe *probe);
void kjvm_losses_sum_up(struct kjvm_probe *probe);

#endif
