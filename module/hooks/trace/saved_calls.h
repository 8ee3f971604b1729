/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A few system calls overwrite the registers that hold their number and their arguments: the two
 * that start a program, and rt_sigreturn. Those are saved at the entry, for the exit's event.
 */
#ifndef KJVM_HOOKS_TRACE_SAVED_CALLS_H
#define KJVM_HOOKS_TRACE_SAVED_CALLS_H

#include <linux/hash.h>
#include <linux/sched.h>

#include "hooks/trace/probe.h"
#include "hooks/trace/strings.h"

#define KJVM_SAVED_CALLS_BITS	8
#define KJVM_SAVED_CALLS	BIT(KJVM_SAVED_CALLS_BITS)

/* @path is the argument @path_index, and @path_size is as kjvm_peek_string() gave it. */
struct kjvm_saved_call {
	u32 number;
	u32 path_index;
	int path_size;
	unsigned long args[KJVM_PROBE_ARGS];
	char path[KJVM_STRING_SIZE];
};

/* A task claims an element of @owners atomically, and then has that of @calls to itself. */
struct kjvm_saved_calls {
	struct task_struct *owners[KJVM_SAVED_CALLS];
	struct kjvm_saved_call calls[KJVM_SAVED_CALLS];
};

/* Passes one place from @from to @to, and returns it; NULL if @from has none. Any context. */
static inline struct kjvm_saved_call *kjvm_pass_saved_call(struct kjvm_saved_calls *saved,
							   struct task_struct *from,
							   struct task_struct *to)
{
	u32 first = hash_ptr(current, KJVM_SAVED_CALLS_BITS);

	for (u32 i = 0; i < KJVM_SAVED_CALLS; i++) {
		u32 at = (first + i) % KJVM_SAVED_CALLS;

		if (READ_ONCE(saved->owners[at]) == from &&
		    cmpxchg(&saved->owners[at], from, to) == from)
			return &saved->calls[at];
	}
	return NULL;
}

/* A free place for the current task, or NULL. */
static inline struct kjvm_saved_call *kjvm_claim_saved_call(struct kjvm_saved_calls *saved)
{
	return kjvm_pass_saved_call(saved, NULL, current);
}

/* The place that the current task has claimed, or NULL. */
static inline struct kjvm_saved_call *kjvm_find_saved_call(struct kjvm_saved_calls *saved)
{
	return kjvm_pass_saved_call(saved, current, current);
}

static inline void kjvm_release_saved_call(struct kjvm_saved_calls *saved)
{
	kjvm_pass_saved_call(saved, current, NULL);
}

#endif
