// SPDX-License-Identifier: GPL-2.0
/* The slow paths of allocating and locking. */
#include "classfile/opcodes.h"
#include "exec/continuation/continuation.h"
#include "exec/interp/slow.h"
#include "runtime/class/resolve.h"
#include "runtime/objects/allocate.h"
#include "runtime/stack/exception.h"
#include "runtime/sync/monitor.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"
#include "runtime/thread/threads.h"

static int store_new_object(struct kjvm_thread *thread, jref object)
{
	if (!object)
		return -KJVM_THROWN;
	thread->fp[thread->pc->a].bits = kjvm_offset_of(object);
	thread->pc++;
	return 0;
}

int kjvm_slow_new(struct kjvm_thread *thread)
{
	return store_new_object(thread, kjvm_new_instance(thread, thread->pc->class));
}

static int new_multi_array(struct kjvm_thread *thread)
{
	struct kjvm_site site = kjvm_current_site(thread);
	u32 count = site.code[site.bci + 3];
	struct kjvm_class *class;
	s32 *lengths;
	jref array;

	class = kjvm_resolve_class(thread, site.from, kjvm_bytecode_constant(site.code, site.bci));
	if (IS_ERR(class))
		return PTR_ERR(class);
	lengths = kjvm_alloc_array(thread->vm->account, KJVM_USE_SCRATCH, count, sizeof(*lengths));
	if (!lengths)
		return -ENOMEM;
	for (u32 i = 0; i < count; i++)
		lengths[i] = thread->fp[site.insn->b + i].i;
	array = kjvm_new_multi_array(thread, class, lengths, count);
	kjvm_free(lengths);
	return store_new_object(thread, array);
}

int kjvm_slow_new_array(struct kjvm_thread *thread)
{
	const struct kjvm_insn *pc = thread->pc;

	if (kjvm_own_op(pc) == OP_MULTI_ARRAY)
		return new_multi_array(thread);
	return store_new_object(thread, kjvm_new_array(thread, pc->class, thread->fp[pc->b].i));
}

static int register_finalizer(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (!task->step++)
		return kjvm_call_register_finalizer(thread, &task->refs[0]);
	/* Step over the call of the constructor, which would otherwise run again. */
	kjvm_frame_of(thread->fp)->caller_pc += KJVM_CALL_UNITS;
	return 0;
}

static const struct kjvm_task_type finalizer_task = { register_finalizer };

/* An object becomes finalizable when Object's constructor is reached (JLS 12.6.1). */
int kjvm_slow_finalizable(struct kjvm_thread *thread)
{
	jref object = thread->fp[thread->pc->b].ref;

	kjvm_push_task(thread, &finalizer_task)->refs[0] = object;
	return -KJVM_PENDING;
}

static int go_on_unless(struct kjvm_thread *thread, int status)
{
	if (!status)
		thread->pc++;
	return status;
}

int kjvm_slow_lock(struct kjvm_thread *thread)
{
	jref *object = kjvm_handle(thread, thread->fp[thread->pc->b].ref);
	int status = kjvm_with_room(thread, kjvm_lock_or_yield(thread, object));

	/* A thread that was stopped while it waited for the lock does not get to use it. */
	if (!status && READ_ONCE(thread->wakeup.stop))
		status = kjvm_unlock(thread, *object, thread->fp) ?: kjvm_throw_if_stopped(thread);
	return go_on_unless(thread, status);
}

int kjvm_slow_unlock(struct kjvm_thread *thread)
{
	return go_on_unless(thread, kjvm_unlock(thread, thread->fp[thread->pc->b].ref, thread->fp));
}

/* Locking is structured (JVMS 2.11.10): a method must exit what it entered. */
int kjvm_slow_leave(struct kjvm_thread *thread)
{
	if (kjvm_unlock_frame(thread, thread->fp) != thread->pc->a)
		return kjvm_throw_bare(thread, KJVM_IllegalMonitorStateException);
	return go_on_unless(thread, 0);
}
