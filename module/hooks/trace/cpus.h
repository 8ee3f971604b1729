/* SPDX-License-Identifier: GPL-2.0 */
/* A perf event on every CPU, also on those that come online later. */
#ifndef KJVM_HOOKS_TRACE_CPUS_H
#define KJVM_HOOKS_TRACE_CPUS_H

#include <linux/perf_event.h>

#include "hooks/trace/probe.h"

/**
 * struct kjvm_cpu_events - one event on each CPU. The caller fills in the first three fields.
 * @probe: the probe that owns the events; also the context of @handler
 * @attr: what to open
 * @handler: gets the samples
 * @node: in the list of all sets, under the lock in cpus.c
 * @events: by CPU, under the same lock
 */
struct kjvm_cpu_events {
	struct kjvm_probe *probe;
	struct perf_event_attr attr;
	perf_overflow_handler_t handler;
	struct list_head node;
	struct perf_event **events;
};

/* Both may sleep. After a failure or a close, @handler may run until an RCU grace period ends. */
int kjvm_open_on_all_cpus(struct kjvm_cpu_events *set);
void kjvm_close_on_all_cpus(struct kjvm_cpu_events *set);

#endif
