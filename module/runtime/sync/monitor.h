/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Java's monitors. Each time that a thread enters one, it pushes a lock record on a stack of its
 * own. That stack keeps the count of recursive entries, so the mark word and an inflated monitor
 * only need to say who the owner is.
 */
#ifndef KJVM_RUNTIME_SYNC_MONITOR_H
#define KJVM_RUNTIME_SYNC_MONITOR_H

#include <linux/atomic.h>
#include <linux/ktime.h>

#include "object/mark.h"
#include "runtime/objects/access.h"

/* In place of a thread's index: the owner is a virtual thread that is not mounted. */
#define KJVM_UNMOUNTED_OWNER KJVM_MAX_MARK_INDEX

struct kjvm_lock_record {
	jref object;		/* a root */
	u32 frame : 31;		/* the frame that entered: its offset in the VM stack */
	u32 releases : 1;	/* the outermost entry, not biased: exiting unlocks */
};

static __always_inline u64 kjvm_owner_bits(const struct kjvm_thread *thread)
{
	return (u64)thread->index << KJVM_MARK_INDEX_SHIFT;
}

/* Returns a mark word with @mark's hash and age, and with the lock bits @state. */
static __always_inline u64 kjvm_mark_in_state(u64 mark, u64 state)
{
	return (mark & (KJVM_MARK_HASH_MASK | KJVM_MARK_AGE_MASK)) | state;
}

static __always_inline bool kjvm_is_lightweight_owner(const struct kjvm_thread *thread, u64 mark)
{
	return (mark & (KJVM_MARK_INDEX_MASK | KJVM_MARK_STATE_MASK)) == kjvm_owner_bits(thread);
}

static __always_inline u64 *kjvm_mark_of(const struct kjvm_thread *thread, jref object)
{
	return &kjvm_object(kjvm_objects(thread), object)->mark;
}

static __always_inline void kjvm_push_lock(struct kjvm_thread *thread, jref object,
					   const union kjvm_slot *fp, bool releases)
{
	*kjvm_entry_at(thread->locks.records, thread->locks.count++, thread->locks.capacity) =
		(struct kjvm_lock_record){ object, fp - thread->stack.base, releases };
}

/* The kjvm_try_*() functions never sleep. If one fails, call the matching slow path below. */

static __always_inline bool kjvm_try_lock(struct kjvm_thread *thread, jref object,
					  const union kjvm_slot *fp)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	bool releases = false;

	if (unlikely(thread->locks.count == thread->locks.capacity))
		return false;
	if ((mark & KJVM_MARK_STATE_MASK) == KJVM_MARK_UNLOCKED) {
		if (!try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, kjvm_owner_bits(thread))))
			return false;
		releases = true;
	} else if (!kjvm_is_lightweight_owner(thread, mark) &&
		   (mark & ~KJVM_MARK_AGE_MASK) !=
		   (kjvm_class(thread, object)->prototype_mark | kjvm_owner_bits(thread))) {
		return false;
	}
	kjvm_push_lock(thread, object, fp, releases);
	return true;
}

static __always_inline bool kjvm_try_release(struct kjvm_thread *thread, jref object)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);

	return kjvm_is_lightweight_owner(thread, mark) &&
	       try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, KJVM_MARK_UNLOCKED));
}

/* Returns the lock record @depth below the newest, or NULL if that is not the frame @fp's. */
static __always_inline const struct kjvm_lock_record *
kjvm_top_lock(const struct kjvm_thread *thread, const union kjvm_slot *fp, u32 depth)
{
	const struct kjvm_lock_stack *locks = &thread->locks;
	const struct kjvm_lock_record *record;

	record = kjvm_entry_at(locks->records, locks->count - depth - 1, locks->count);
	return record && record->frame == fp - thread->stack.base ? record : NULL;
}

static __always_inline bool kjvm_try_unlock(struct kjvm_thread *thread, jref object,
					    const union kjvm_slot *fp)
{
	const struct kjvm_lock_record *record = kjvm_top_lock(thread, fp, 0);

	if (!record || record->object != object ||
	    (record->releases && !kjvm_try_release(thread, object)))
		return false;
	thread->locks.count--;
	return true;
}

/*
 * Unlocks for a frame that returns. It should hold @expected locks: 1 if the method is
 * synchronized, else 0.
 */
static __always_inline bool kjvm_try_leave(struct kjvm_thread *thread, const union kjvm_slot *fp,
					   u32 expected)
{
	if (kjvm_top_lock(thread, fp, expected))
		return false;
	return !expected || (kjvm_top_lock(thread, fp, 0) &&
			     kjvm_try_unlock(thread, kjvm_top_lock(thread, fp, 0)->object, fp));
}

/* Makes room for @more lock records. May sleep; no GC point. */
int kjvm_make_room_for_locks(struct kjvm_thread *thread, u32 more);

/* GC points. The second inflates a lock that another thread holds, and then returns -EBUSY. */
int kjvm_lock(struct kjvm_thread *thread, const jref *object, const union kjvm_slot *fp);
int kjvm_lock_unless_busy(struct kjvm_thread *thread, const jref *object,
			  const union kjvm_slot *fp);

/* No GC points. The second returns how many locks the frame held. */
int kjvm_unlock(struct kjvm_thread *thread, jref object, const union kjvm_slot *fp);
u32 kjvm_unlock_frame(struct kjvm_thread *thread, const union kjvm_slot *fp);

bool kjvm_holds_lock(struct kjvm_thread *thread, jref object);

/* Throws if the caller does not own @object, or has been interrupted. No GC point. */
int kjvm_check_wait(struct kjvm_thread *thread, jref object);

/* Object.wait(), a GC point, and Object.notify(), which is none. */
int kjvm_wait(struct kjvm_thread *thread, const jref *object, ktime_t deadline);
int kjvm_notify(struct kjvm_thread *thread, jref object, bool all);

/* Never 0. A GC point; returns -EINTR once the VM is killed. */
int kjvm_identity_hash(struct kjvm_thread *thread, const jref *object);

int kjvm_monitors_init(struct kjvm_vm *vm);
void kjvm_monitors_destroy(struct kjvm_vm *vm);

#endif
