// SPDX-License-Identifier: GPL-2.0
/* The slow paths of monitors, which choose by the state of the mark word; and identity hashes. */
#include <linux/sched.h>

#include "runtime/borrow.h"
#include "runtime/stack/exception.h"
#include "runtime/sync/bias.h"
#include "runtime/sync/inflated.h"
#include "runtime/thread/threads.h"

/* How often to spin on a lightweight lock before inflating it. Most are held very briefly. */
#define SPINS 200

/*
 * A carrier spins for about as long as an inline call on another CPU can last. Inflating is costly
 * here: every call that needs an inflated lock is parked, and under a flood of packets those calls
 * keep the lock inflated.
 */
#define CARRIER_SPINS 4096

int kjvm_make_room_for_locks(struct kjvm_thread *thread, u32 more)
{
	u64 needed = (u64)thread->locks.count + more;
	u32 count = max_t(u64, 2 * thread->locks.capacity + 14, needed);
	void *locks;

	if (needed <= thread->locks.capacity)
		return 0;
	if (kjvm_is_borrowed(thread))
		return kjvm_park(thread);
	/*
	 * Limit lock records by -Xss too, as if each took a slot in its frame. A thawed virtual
	 * thread may bring as many as the doubled capacity of another thread had room for.
	 */
	if (thread->locks.count > thread->stack.max_slots ||
	    needed > 4ULL * thread->stack.max_slots)
		return kjvm_throw_bare(thread, KJVM_StackOverflowError);
	locks = kjvm_realloc(thread->vm->account, KJVM_USE_THREAD, thread->locks.records,
			     count * sizeof(*thread->locks.records));
	if (!locks)
		return -ENOMEM;
	thread->locks.records = locks;
	thread->locks.capacity = count;
	return 0;
}

static u32 spin_limit(const struct kjvm_thread *thread)
{
	/* With one CPU, the owner cannot run while we spin. */
	if (thread->vm->sandbox->placement.nr_cpus == 1)
		return 0;
	return thread->borrowing.carrier ? CARRIER_SPINS : SPINS;
}

static int lock(struct kjvm_thread *thread, const jref *object, const union kjvm_slot *fp,
		bool may_sleep)
{
	u32 spins = spin_limit(thread);
	int status = kjvm_make_room_for_locks(thread, 1);

	while (!status && !kjvm_try_lock(thread, *object, fp)) {
		u64 mark = READ_ONCE(*kjvm_mark_of(thread, *object));

		if (kjvm_mark_is_biased(mark)) {
			status = kjvm_take_bias(thread, object);
		} else if (spins && (mark & KJVM_MARK_LOCK_MASK) != KJVM_MARK_INFLATED) {
			spins--;
			thread->budget--;
			cpu_relax();
		} else if (kjvm_is_borrowed(thread)) {
			status = kjvm_park(thread);
		} else {
			status = kjvm_inflated_enter(thread, object, may_sleep);
			if (!status || status == -EALREADY) {
				kjvm_push_lock(thread, *object, fp, !status);
				return 0;
			}
			if (status == -EAGAIN)
				status = kjvm_work(thread, 16);
		}
	}
	return status;
}

int kjvm_lock(struct kjvm_thread *thread, const jref *object, const union kjvm_slot *fp)
{
	return lock(thread, object, fp, true);
}

int kjvm_lock_unless_busy(struct kjvm_thread *thread, const jref *object, const union kjvm_slot *fp)
{
	return lock(thread, object, fp, false);
}

static void give_up(struct kjvm_thread *thread, jref object)
{
	/*
	 * Another thread may inflate the lock or store a hash at any moment. Either makes the
	 * exchange in kjvm_try_release() fail, so try until one of the two ways succeeds.
	 */
	while (!kjvm_try_release(thread, object) && !kjvm_inflated_exit(thread, object))
		cpu_relax();
}

/* The newest record for @object, or NULL. */
static struct kjvm_lock_record *find_record(struct kjvm_thread *thread, jref object)
{
	for (u32 i = thread->locks.count; i--; thread->budget--)
		if (thread->locks.records[i].object == object)
			return &thread->locks.records[i];
	return NULL;
}

static int throw_not_owner(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_IllegalMonitorStateException, "current thread is not owner");
}

int kjvm_unlock(struct kjvm_thread *thread, jref object, const union kjvm_slot *fp)
{
	struct kjvm_lock_record *record = find_record(thread, object);
	struct kjvm_lock_stack *locks = &thread->locks;

	if (!record || record->frame != fp - thread->stack.base)
		return kjvm_throw_bare(thread, KJVM_IllegalMonitorStateException);
	if (record->releases)
		give_up(thread, object);
	locks->count--;
	memmove(record, record + 1, (locks->records + locks->count - record) * sizeof(*record));
	return 0;
}

u32 kjvm_unlock_frame(struct kjvm_thread *thread, const union kjvm_slot *fp)
{
	const struct kjvm_lock_record *record;
	u32 count = 0;

	for (; (record = kjvm_top_lock(thread, fp, 0)); thread->locks.count--) {
		if (record->releases)
			give_up(thread, record->object);
		if (++count % 1024 == 0)
			cond_resched();
	}
	return count;
}

bool kjvm_holds_lock(struct kjvm_thread *thread, jref object)
{
	return find_record(thread, object);
}

int kjvm_check_wait(struct kjvm_thread *thread, jref object)
{
	if (!kjvm_holds_lock(thread, object))
		return throw_not_owner(thread);
	return kjvm_take_interrupt(thread) ? kjvm_throw_bare(thread, KJVM_InterruptedException) : 0;
}

int kjvm_wait(struct kjvm_thread *thread, const jref *object, ktime_t deadline)
{
	return kjvm_check_wait(thread, *object) ?: kjvm_revoke_bias(thread, object) ?:
	       kjvm_inflated_wait(thread, object, deadline);
}

int kjvm_notify(struct kjvm_thread *thread, jref object, bool all)
{
	if (!kjvm_holds_lock(thread, object))
		return throw_not_owner(thread);
	kjvm_inflated_notify(thread, object, all);
	return 0;
}

/* Marsaglia's xorshift, with a random seed for each thread. A hash reveals no address. */
static u32 next_hash(struct kjvm_thread *thread)
{
	u32 x = thread->hash_seed;

	x ^= x << 13;
	x ^= x >> 17;
	x ^= x << 5;
	thread->hash_seed = x;
	return (x & KJVM_MAX_HASH) ?: 1;
}

int kjvm_identity_hash(struct kjvm_thread *thread, const jref *object)
{
	for (;;) {
		u64 *word = kjvm_mark_of(thread, *object), mark = READ_ONCE(*word);
		int status;

		if (kjvm_mark_hash(mark))
			return kjvm_mark_hash(mark);
		if (!kjvm_mark_is_biased(mark)) {
			cmpxchg(word, mark, mark | (u64)next_hash(thread) << KJVM_MARK_HASH_SHIFT);
			continue;
		}
		/* A biased mark word keeps its epoch in the hash's bits, so revoke the bias. */
		status = kjvm_revoke_bias(thread, object);
		if (status)
			return status;
	}
}
