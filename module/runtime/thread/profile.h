/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling profiler. A running thread writes down its own stack at a poll. */
#ifndef KJVM_RUNTIME_THREAD_PROFILE_H
#define KJVM_RUNTIME_THREAD_PROFILE_H

#include "runtime/thread.h"

/**
 * struct kjvm_profile - a profile that is being taken
 * @period_ns: from one sample to the next
 * @all_threads: by the clock and in pauses, not by each thread's CPU time
 * @samples: room for struct kjvm_sample and their strings
 * @capacity: of @samples
 * @size: how much of it is used
 * @lost: the weight of what did not fit
 * @start_ns: tells it from earlier ones
 * @has_sampler: a thread has taken on the pauses
 * @handler_ns: time in inline handlers that no sample accounts for yet
 * @handler_work: about the most budget that one of their calls uses
 * @marked: the borrowed thread whose budget has been cut short for a sample, or NULL
 * @withheld: the rest of that budget
 *
 * Its owner sets the first four. While it is the VM's, the VM's profile_lock guards all of it.
 */
struct kjvm_profile {
	u64 period_ns;
	bool all_threads;
	u8 *samples;
	u32 capacity, size, lost;
	u64 start_ns;
	bool has_sampler;
	u64 handler_ns;
	long handler_work;
	const struct kjvm_thread *marked;
	long withheld;
};

/* Returns 0, -EBUSY, or what kjvm_spawn() does. Any task that keeps the VM alive; may sleep. */
int kjvm_profile_begin(struct kjvm_vm *vm, struct kjvm_profile *profile);
void kjvm_profile_end(struct kjvm_vm *vm);

void kjvm_profile_thread(struct kjvm_thread *thread, u64 now_ns);

/* At each poll. Never sleeps, and is no GC point. */
static inline void kjvm_profile_poll(struct kjvm_thread *thread, u64 now_ns)
{
	if (unlikely(READ_ONCE(thread->vm->profile)))
		kjvm_profile_thread(thread, now_ns);
}

/*
 * An inline handler is too short to reach a poll. So around each call that is timed, a hook lets
 * the profiler cut the budget short. @ns is the time that the call stands for, and @budget what
 * it began with. Context: Bottom halves off, and only while the VM has a profile.
 */
void kjvm_profile_before_handler(struct kjvm_thread *thread);
void kjvm_profile_after_handler(struct kjvm_thread *thread, long budget, u64 ns);

/* A borrowed thread's budget has run out. Returns true if that was for a sample, now taken. */
bool kjvm_profile_handler(struct kjvm_thread *thread);

#endif
