/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A few system calls overwrite the registers that hold their number and their arguments: the two
 * that start a program, and rt_sigreturn. Those are saved at the entry, for the exit's event.
 */
#ifndef KJVM_HOOKS_TRACE_SAVED_CALLS_H
#define KJVM_HOOKS_TRACE_SAVED_CALLS_H

#include <linux/hash.h>
#include <linux/sched.h>

#include "hooks/trace/hit.h"

#define KJVM_SAVED_CALLS_BITS	8
#define KJVM_SAVED_CALLS	BIT(KJVM_SAVED_CALLS_BITS)

struct kjvm_saved_call {
	u32 number;
	u64 args[KJVM_PROBE_ARGS];
	struct kjvm_saved_string path;
};

/*
 * A task claims an element of @owners atomically. It then has exclusive use of the element of
 * @calls with the same index.
 */
struct kjvm_saved_calls {
	struct task_struct *owners[KJVM_SAVED_CALLS];
	struct kjvm_saved_call calls[KJVM_SAVED_CALLS];
};

/*
 * Changes the owner of one element from @from to @to, and returns the element. Returns NULL if
 * @from owns none. Any context.
 */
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

/* Claims a free element for the current task, or returns NULL. */
static inline struct kjvm_saved_call *kjvm_claim_saved_call(struct kjvm_saved_calls *saved)
{
	return kjvm_pass_saved_call(saved, NULL, current);
}

/* Returns the element that the current task has claimed, or NULL. */
static inline struct kjvm_saved_call *kjvm_find_saved_call(struct kjvm_saved_calls *saved)
{
	return kjvm_pass_saved_call(saved, current, current);
}

static inline void kjvm_release_saved_call(struct kjvm_saved_calls *saved)
{
	kjvm_pass_saved_call(saved, current, NULL);
}

#endif
