/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling profiler. A running thread writes down its own stack at a poll. */
#ifndef KJVM_RUNTIME_THREAD_PROFILE_H
#define KJVM_RUNTIME_THREAD_PROFILE_H

#include "runtime/thread.h"

/**
 * struct kjvm_profile - a profile that is being taken
 * @period_ns: from one sample to the next
 * @all_threads: sample all threads in a pause at each period of the clock, instead of having
 *	each thread sample itself by its CPU time
 * @samples: room for struct kjvm_sample and their strings
 * @capacity: of @samples
 * @size: how much of it is used
 * @lost: the total weight of the samples that did not fit
 * @start_ns: when it began, which also tells it apart from earlier profiles
 * @has_sampler: with @all_threads, a sampler thread has claimed this profile
 * @handler_ns: time in inline handlers that no sample accounts for yet
 * @handler_work: an estimate of the most budget that one call of a handler uses
 * @marked: the borrowed thread whose budget has been cut short for a sample, or NULL
 * @withheld: the rest of that budget
 *
 * The caller of kjvm_profile_begin() sets the first four fields. From then until
 * kjvm_profile_end(), the VM's profile_lock guards all fields.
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

/* Returns 0, -EBUSY, or an error of kjvm_spawn(). The caller keeps the VM alive. May sleep. */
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
 * An inline handler normally ends before it reaches a poll, and so would never be sampled. A hook
 * therefore calls these two around each call that it times, and the profiler may cut the budget
 * short to force a poll. @ns is the time that the call represents, and @budget is the thread's
 * budget before the call. Call them with bottom halves off, while the VM has a profile.
 */
void kjvm_profile_before_handler(struct kjvm_thread *thread);
void kjvm_profile_after_handler(struct kjvm_thread *thread, long budget, u64 ns);

/*
 * Called when a borrowed thread's budget has run out. If the profiler had cut it short, takes the
 * sample, restores the budget and returns true.
 */
bool kjvm_profile_handler(struct kjvm_thread *thread);

#endif
