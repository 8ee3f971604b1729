/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * What a VM has attached to the kernel: packet filters, probes, devices and
 * timers. The rules of kjvm.h hold here too.
 */
#ifndef _UAPI_KJVM_HOOKS_H
#define _UAPI_KJVM_HOOKS_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_HOOKS	(1ULL << 1)

#define KJVM_HOOK_KIND_SIZE	16	/* with a NUL */
#define KJVM_HOOK_NAME_SIZE	136	/* likewise */

/*
 * X(NAME, name, meaning). New counters go at the end.
 *
 * Despite its name, "parks" counts held packets: those whose call was parked, and also those that
 * had to wait before their call could start.
 */
#define KJVM_HOOK_COUNTERS(X)								\
	X(CALLS,	calls,		"calls of the handler")				\
	X(PARKS,	parks,		"packets held to wait for a verdict")		\
	X(DROPS,	drops,		"packets dropped")				\
	X(FAILURES,	failures,	"calls that threw or took too long")		\
	X(TIME,		time_ns,	"nanoseconds in the handler")			\
	X(LOST,		lost,		"events that never reached the handler")

enum kjvm_hook_counter {
#define KJVM_HOOK_COUNTER_ENUM(NAME, name, text) KJVM_HOOK_##NAME,
	KJVM_HOOK_COUNTERS(KJVM_HOOK_COUNTER_ENUM)
#undef KJVM_HOOK_COUNTER_ENUM
	KJVM_NR_HOOK_COUNTERS
};

#define KJVM_HOOK_DAEMON	(1U << 0)	/* it does not keep its VM alive */
#define KJVM_HOOK_GUARD		(1U << 1)	/* its VM is down; it gives its failure verdict */

/**
 * struct kjvm_hook_info - one hook
 * @id: its number in its VM, above 0 and never used again
 * @flags: KJVM_HOOK_DAEMON and KJVM_HOOK_GUARD; ignore those that you do not know
 * @kind: such as "netfilter", "kprobe" or "timer"; printable ASCII and a NUL
 * @name: what it is attached to, such as a function's name; likewise
 * @counters: indexed by enum kjvm_hook_counter, and summed over all CPUs
 */
struct kjvm_hook_info {
	__u32 id;
	__u32 flags;
	char kind[KJVM_HOOK_KIND_SIZE];
	char name[KJVM_HOOK_NAME_SIZE];
	__aligned_u64 counters[KJVM_NR_HOOK_COUNTERS];
};

/**
 * struct kjvm_ioc_hooks - KJVM_IOC_HOOKS: list a VM's hooks and their counters
 * @request: no flags
 * @id: which VM, as for KJVM_IOC_STATS
 * @info_size: out: the size of each element of @hooks, which grows at its end
 * @hooks: out: an array of struct kjvm_hook_info, oldest first
 *
 * Never pauses the VM. One that has ended has no hooks, unless it is down.
 */
struct kjvm_ioc_hooks {
	struct kjvm_request request;
	__u32 id;
	__u32 info_size;
	struct kjvm_answer hooks;
};

#define KJVM_IOC_HOOKS		KJVM_IOC(0x60, hooks)

#endif
