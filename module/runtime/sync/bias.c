// SPDX-License-Identifier: GPL-2.0
/* Giving, revoking and moving biases, by JDK 8's policy. */
#include <linux/sched.h>

#include "runtime/borrow.h"
#include "runtime/sync/bias.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/threads.h"

#define EPOCH_STEP BIT_ULL(KJVM_MARK_HASH_SHIFT)

int kjvm_start_biasing(struct kjvm_thread *thread, u64 now_ns)
{
	struct kjvm_vm *vm = thread->vm;
	int status;

	/* With no delay, the first poll can come before there is a table of classes. */
	if (likely(now_ns < READ_ONCE(vm->bias_start_ns)) || !vm->heap.objects.classes)
		return 0;
	status = kjvm_pause_begin(&thread->mutator);
	if (status)
		return status;
	for (u32 id = 0; !vm->biasing && id <= vm->heap.objects.class_mask; id++) {
		struct kjvm_class *class = kjvm_class_with_id(&vm->heap.objects, id);

		if (class && !kjvm_is_array(class))
			class->prototype_mark = KJVM_MARK_BIASED;
	}
	vm->biasing = true;
	WRITE_ONCE(vm->bias_start_ns, U64_MAX);
	kjvm_pause_end(&thread->mutator);
	return 0;
}

static u64 unbiased(u64 mark)
{
	return (mark & KJVM_MARK_AGE_MASK) | KJVM_MARK_UNLOCKED;
}

/* Makes a biased lock lightweight. @record is the owner's oldest record for the object. */
static void make_lightweight(struct kjvm_thread *owner, struct kjvm_lock_record *record)
{
	u64 *word = kjvm_mark_of(owner, record->object);

	WRITE_ONCE(*word, (*word & KJVM_MARK_AGE_MASK) | kjvm_owner_bits(owner));
	record->releases = true;
}

void kjvm_unbias_locks(struct kjvm_thread *thread, u32 first)
{
	for (u32 i = first; i < thread->locks.count; i++) {
		struct kjvm_lock_record *record = &thread->locks.records[i];

		if (kjvm_mark_is_biased(READ_ONCE(*kjvm_mark_of(thread, record->object))))
			make_lightweight(thread, record);
		cond_resched();
	}
}

/* Context: The caller is the thread that has the bias, or there is a pause. */
static void revoke(struct kjvm_thread *thread, jref object)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	u32 index = kjvm_mark_index(mark);
	struct kjvm_thread *owner = index == thread->index ? thread :
							     kjvm_thread_at(thread->vm, index);

	for (u32 i = 0; owner && i < owner->locks.count; i++, thread->budget--) {
		if (owner->locks.records[i].object == object) {
			make_lightweight(owner, &owner->locks.records[i]);
			return;
		}
	}
	WRITE_ONCE(*word, unbiased(mark));
}

/*
 * Gives @class a new prototype mark word, which invalidates the biases of all its instances. Locks
 * that are held right now are moved to the new epoch, or made lightweight.
 */
static void change_prototype(struct kjvm_vm *vm, struct kjvm_class *class, u64 prototype)
{
	class->prototype_mark = prototype;
	for (u32 index = 0; index < vm->threads->size; index++) {
		struct kjvm_thread *owner = vm->threads->table[index];

		for (u32 i = 0; owner && i < owner->locks.count; i++) {
			jref object = owner->locks.records[i].object;
			u64 *word = kjvm_mark_of(owner, object);

			if (kjvm_class(owner, object) != class || !kjvm_mark_is_biased(*word))
				continue;
			if (kjvm_mark_is_biased(prototype))
				*word = (*word & ~KJVM_MARK_EPOCH_MASK) | prototype;
			else
				make_lightweight(owner, &owner->locks.records[i]);
		}
		cond_resched();
	}
}

/*
 * If the biases of a class's instances are revoked often, starts a new epoch (bulk rebiasing). If
 * that goes on, turns biasing off for the class (bulk revocation).
 */
static void count_revocation(struct kjvm_vm *vm, struct kjvm_class *class)
{
	const struct kjvm_options *options = vm->options;
	u64 epoch = (class->prototype_mark + EPOCH_STEP) & KJVM_MARK_EPOCH_MASK;
	u64 now = ktime_get_ns();

	if (class->revocations >= options->bulk_rebias_threshold && class->last_bulk_rebias_ns &&
	    now - class->last_bulk_rebias_ns >= options->biased_locking_decay_time * NSEC_PER_MSEC)
		class->revocations = 0;
	class->revocations++;
	if (class->revocations == options->bulk_revoke_threshold) {
		change_prototype(vm, class, KJVM_MARK_UNLOCKED);
	} else if (class->revocations == options->bulk_rebias_threshold) {
		change_prototype(vm, class, epoch | KJVM_MARK_BIASED);
		class->last_bulk_rebias_ns = now;
	}
}

static int revoke_in_pause(struct kjvm_thread *thread, const jref *object)
{
	struct kjvm_class *class = kjvm_class(thread, *object);
	int status = kjvm_may_sleep(thread) ?: kjvm_pause_begin(&thread->mutator);

	if (status)
		return status;
	if (kjvm_bias_in_force(class, *kjvm_mark_of(thread, *object)) &&
	    kjvm_mark_is_biased(class->prototype_mark)) {
		count_revocation(thread->vm, class);
		if (kjvm_mark_is_biased(*kjvm_mark_of(thread, *object)) &&
		    kjvm_bias_in_force(class, *kjvm_mark_of(thread, *object)))
			revoke(thread, *object);
	}
	kjvm_pause_end(&thread->mutator);
	return 0;
}

int kjvm_take_bias(struct kjvm_thread *thread, const jref *object)
{
	const struct kjvm_class *class = kjvm_class(thread, *object);
	u64 *word = kjvm_mark_of(thread, *object), mark = READ_ONCE(*word), wanted = unbiased(mark);

	if (!kjvm_mark_is_biased(mark))
		return 0;
	if (kjvm_bias_in_force(class, mark))
		return revoke_in_pause(thread, object);
	/*
	 * Never bias an object to a carrier. The next packet may be handled by another carrier,
	 * which would need a pause to revoke the bias.
	 */
	if (kjvm_mark_is_biased(class->prototype_mark) && !thread->borrowing.carrier)
		wanted |= class->prototype_mark | kjvm_owner_bits(thread);
	cmpxchg(word, mark, wanted);
	return 0;
}

int kjvm_revoke_bias(struct kjvm_thread *thread, const jref *object)
{
	for (;;) {
		u64 *word = kjvm_mark_of(thread, *object), mark = READ_ONCE(*word);
		int status = 0;

		if (!kjvm_mark_is_biased(mark))
			return 0;
		if (!kjvm_bias_in_force(kjvm_class(thread, *object), mark))
			cmpxchg(word, mark, unbiased(mark));
		else if (kjvm_mark_index(mark) == thread->index)
			revoke(thread, *object);
		else
			status = revoke_in_pause(thread, object);
		if (status)
			return status;
	}
}
