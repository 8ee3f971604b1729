// SPDX-License-Identifier: GPL-2.0
/* Taking samples. Names are copied at once, since a class may be unloaded before they are read. */
#include "runtime/thread/profile.h"

#include <linux/random.h>
#include <linux/sched/cputime.h>

#include "runtime/objects/strings.h"
#include "runtime/thread/threads.h"
#include "uapi/kjvm_monitor.h"

/*
 * These limits bound the time under the lock, and keep a sample smaller than half of the smallest
 * buffer that a profile can have.
 */
#define MAX_FRAMES	512
#define MAX_NAME	255
#define MAX_THREAD_NAME	128

/*
 * Adds @name followed by @end. If something does not fit, @profile->size still grows past the
 * capacity, which is how add_sample() notices.
 */
static void add_name(struct kjvm_profile *profile, struct kjvm_name name, char end)
{
	u32 length = min_t(u32, name.length, MAX_NAME);

	if (profile->size + length < profile->capacity) {
		memcpy(profile->samples + profile->size, name.bytes, length);
		profile->samples[profile->size + length] = end;
	}
	profile->size += length + 1;
}

static void add_sample(struct kjvm_profile *profile, const struct kjvm_thread *thread, u32 weight)
{
	struct kjvm_sample sample = { .weight = min_t(u32, weight, U16_MAX) };
	jref name = thread->object ? kjvm_get_ref(thread, thread->object, Thread_name) : KJVM_NULL;
	u32 start = profile->size, depth = 0;
	char text[MAX_THREAD_NAME] = "";
	struct kjvm_walk walk;

	lockdep_assert_held(&thread->vm->profile_lock);
	if (name)
		kjvm_encode_string(thread, name, text, sizeof(text));
	profile->size += sizeof(sample);
	add_name(profile, kjvm_name_of(text), '\0');
	kjvm_for_each_frame(&walk, thread) {
		if (depth++ == MAX_FRAMES) {
			sample.flags = KJVM_SAMPLE_TRUNCATED;
			break;
		}
		if (walk.method->flags & KJVM_METHOD_HIDDEN)
			continue;
		add_name(profile, walk.method->class->name, '.');
		add_name(profile, walk.method->info->name, '\0');
	}
	sample.size = profile->size - start - sizeof(sample);
	profile->size = ALIGN(profile->size, KJVM_RECORD_ALIGN);

	if (profile->size <= profile->capacity) {
		memcpy(profile->samples + start, &sample, sizeof(sample));
		return;
	}
	/*
	 * The sample did not fit. Its bytes may show in the padding of a later one, which leaks
	 * nothing: they are only names from this VM.
	 */
	profile->size = start;
	profile->lost += sample.weight;
}

/*
 * Returns how many periods of CPU time have ended since the thread's last sample. The thread's
 * first period in a profile has a random length. Otherwise a thread that runs for less than a
 * period would never be sampled.
 */
static u32 periods_due(const struct kjvm_profile *profile, struct kjvm_thread *thread, u64 now_ns)
{
	struct kjvm_sampling *sampling = &thread->sampling;
	u64 user, system, periods;

	task_cputime_adjusted(current, &user, &system);
	if (sampling->seen_ns < profile->start_ns)
		sampling->accounted_ns = user + system - get_random_u32() % profile->period_ns;
	sampling->seen_ns = max(now_ns, profile->start_ns);
	periods = (user + system - sampling->accounted_ns) / profile->period_ns;
	sampling->accounted_ns += periods * profile->period_ns;
	return periods;
}

void kjvm_profile_thread(struct kjvm_thread *thread, u64 now_ns)
{
	struct kjvm_vm *vm = thread->vm;
	u32 weight = 0;

	spin_lock_bh(&vm->profile_lock);
	if (vm->profile && !vm->profile->all_threads)
		weight = periods_due(vm->profile, thread, now_ns);
	if (weight)
		add_sample(vm->profile, thread, weight);
	spin_unlock_bh(&vm->profile_lock);
}

/*
 * If a sample is due, picks a random amount of work after which to take it. If the call ends before
 * that, a later call is tried. Each kind of call is thus sampled in proportion to its work.
 */
void kjvm_profile_before_handler(struct kjvm_thread *thread)
{
	struct kjvm_profile *profile;

	spin_lock(&thread->vm->profile_lock);
	profile = thread->vm->profile;
	if (profile && !profile->marked && profile->handler_ns >= profile->period_ns) {
		long place = get_random_u32() % (profile->handler_work + 1);

		profile->marked = thread;
		profile->withheld = max(thread->budget - place, 0L);
		thread->budget -= profile->withheld;
	}
	spin_unlock(&thread->vm->profile_lock);
}

static bool unmark(struct kjvm_profile *profile, struct kjvm_thread *thread)
{
	if (!profile || profile->marked != thread)
		return false;
	profile->marked = NULL;
	thread->budget += profile->withheld;
	return true;
}

void kjvm_profile_after_handler(struct kjvm_thread *thread, long budget, u64 ns)
{
	struct kjvm_profile *profile;

	spin_lock(&thread->vm->profile_lock);
	profile = thread->vm->profile;
	unmark(profile, thread);
	if (profile && !profile->all_threads) {
		profile->handler_ns += ns;
		profile->handler_work = max(budget - thread->budget,
					    profile->handler_work - profile->handler_work / 64);
	}
	spin_unlock(&thread->vm->profile_lock);
}

bool kjvm_profile_handler(struct kjvm_thread *thread)
{
	struct kjvm_profile *profile;
	bool marked;

	if (!READ_ONCE(thread->vm->profile) || thread->budget >= 0)
		return false;
	spin_lock(&thread->vm->profile_lock);
	profile = thread->vm->profile;
	marked = unmark(profile, thread);
	if (marked) {
		add_sample(profile, thread, profile->handler_ns / profile->period_ns);
		profile->handler_ns %= profile->period_ns;
	}
	spin_unlock(&thread->vm->profile_lock);
	return marked;
}

/* Called in a pause. Returns whether the profile that began at @start_ns is still running. */
static bool sample_all(struct kjvm_vm *vm, u64 start_ns, u32 weight)
{
	bool goes_on = true;

	for (u32 i = 0; goes_on && i < vm->threads->size; i++) {
		const struct kjvm_thread *thread = vm->threads->table[i];
		struct kjvm_walk top;

		spin_lock_bh(&vm->profile_lock);
		goes_on = vm->profile && vm->profile->start_ns == start_ns;
		if (goes_on && thread && kjvm_walk_first(&top, thread))
			add_sample(vm->profile, thread, weight);
		spin_unlock_bh(&vm->profile_lock);
		cond_resched();
	}
	return goes_on;
}

/* The profile that this sampler was started for may have ended, or been replaced by another. */
static bool claim_profile(struct kjvm_vm *vm, u64 *start_ns, u64 *period_ns)
{
	bool claimed;

	spin_lock_bh(&vm->profile_lock);
	claimed = vm->profile && vm->profile->all_threads && !vm->profile->has_sampler;
	if (claimed) {
		vm->profile->has_sampler = true;
		*start_ns = vm->profile->start_ns;
		*period_ns = vm->profile->period_ns;
	}
	spin_unlock_bh(&vm->profile_lock);
	return claimed;
}

/* Samples at multiples of the period, so that consecutive profiles keep the same rhythm. */
static void sample_by_the_clock(struct kjvm_thread *self, u64 start_ns, u64 period_ns)
{
	static const bool never;
	u64 done = start_ns / period_ns, due;
	bool goes_on = true;

	while (goes_on && !kjvm_sleep(self, &never, (done + 1) * period_ns, false) &&
	       !kjvm_pause_begin(&self->mutator)) {
		due = ktime_get_ns() / period_ns;
		goes_on = sample_all(self->vm, start_ns, due - done);
		kjvm_pause_end(&self->mutator);
		done = due;
	}
}

static void run_sampler(void *data)
{
	struct kjvm_thread *self = data;
	u64 start_ns, period_ns;

	if (claim_profile(self->vm, &start_ns, &period_ns) &&
	    !kjvm_mutator_attach(&self->vm->heap, &self->mutator)) {
		sample_by_the_clock(self, start_ns, period_ns);
		kjvm_mutator_detach(&self->mutator);
	}
	kjvm_free(self);
}

static int start_sampler(struct kjvm_vm *vm)
{
	struct kjvm_thread *sampler = kjvm_alloc(vm->account, KJVM_USE_THREAD, sizeof(*sampler));
	int err;

	if (!sampler)
		return -ENOMEM;
	sampler->vm = vm;
	err = kjvm_spawn(vm->sandbox, run_sampler, sampler, "Sampler");
	if (err)
		kjvm_free(sampler);
	return err;
}

int kjvm_profile_begin(struct kjvm_vm *vm, struct kjvm_profile *profile)
{
	int err = 0;

	spin_lock_bh(&vm->profile_lock);
	profile->start_ns = ktime_get_ns();
	if (vm->profile)
		err = -EBUSY;
	else
		WRITE_ONCE(vm->profile, profile);
	spin_unlock_bh(&vm->profile_lock);
	if (err || !profile->all_threads)
		return err;

	err = start_sampler(vm);
	if (err)
		kjvm_profile_end(vm);
	return err;
}

void kjvm_profile_end(struct kjvm_vm *vm)
{
	spin_lock_bh(&vm->profile_lock);
	WRITE_ONCE(vm->profile, NULL);
	spin_unlock_bh(&vm->profile_lock);
}
