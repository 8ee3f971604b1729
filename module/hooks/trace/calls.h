/* SPDX-License-Identifier: GPL-2.0 */
/* The hits of all probes on functions. Context for all of this: Any. */
#ifndef KJVM_HOOKS_TRACE_CALLS_H
#define KJVM_HOOKS_TRACE_CALLS_H

#include <linux/ktime.h>

#include "hooks/trace/probe.h"

/*
 * The data of one call, as hit.h describes it. The caller fills in the arguments. A return probe
 * keeps this from the entry, and meanwhile has the time of the entry in place of the duration.
 */
struct kjvm_call {
	u64 data[KJVM_PROBE_MORE_ARGS + KJVM_PROBE_ARGS + 1];
};

/* How many arguments follow the first six, if they all take @nr_words. */
static inline u32 kjvm_more_args(u32 nr_words)
{
	return clamp_t(u32, nr_words, KJVM_PROBE_ARGS, 2 * KJVM_PROBE_ARGS) - KJVM_PROBE_ARGS;
}

/* Older kernels let parts of the idle loop be probed, where no irq_work may be queued. */
static __always_inline bool kjvm_wants_call(const struct kjvm_probe *probe)
{
	return rcu_is_watching() && kjvm_probe_wants(probe);
}

static __always_inline void kjvm_fire_call(struct kjvm_probe *probe, const struct kjvm_call *call,
					   u32 length)
{
	struct kjvm_hit hit = {
		.data = call->data, .size = length * sizeof(u64), .place = call->data[length - 1],
	};

	kjvm_probe_fire_preemptible(probe, &hit);
}

static __always_inline void kjvm_fire_at_entry(struct kjvm_probe *probe, struct kjvm_call *call,
					       u32 more_args, unsigned long function)
{
	u32 last = more_args ? KJVM_PROBE_MORE_ARGS + more_args : KJVM_PROBE_ARGS;

	call->data[last] = function;
	kjvm_fire_call(probe, call, last + 1);
}

static __always_inline void kjvm_begin_call(struct kjvm_call *call, u32 more_args,
					    unsigned long function)
{
	call->data[KJVM_PROBE_DURATION] = ktime_get_mono_fast_ns();
	call->data[KJVM_PROBE_MORE_ARGS + more_args] = function;
}

static __always_inline void kjvm_fire_at_return(struct kjvm_probe *probe, struct kjvm_call *call,
						u32 more_args, u64 result)
{
	s64 duration = ktime_get_mono_fast_ns() - call->data[KJVM_PROBE_DURATION];

	call->data[KJVM_PROBE_RESULT] = result;
	call->data[KJVM_PROBE_DURATION] = max_t(s64, duration, 0);
	kjvm_fire_call(probe, call, KJVM_PROBE_MORE_ARGS + more_args + 1);
}

#endif
