/* SPDX-License-Identifier: GPL-2.0 */
/* Entering a unit. These are inline because a hook does it for every event. */
#ifndef KJVM_EXEC_COMPILED_ENTER_H
#define KJVM_EXEC_COMPILED_ENTER_H

#include <linux/sched.h>
#include <linux/sizes.h>

#include "exec/compiled/cache.h"
#include "lib/arch/speculation.h"

/*
 * How much of the kernel's stack nested calls may take. A handler gets less, because it starts
 * on a stack that is already in use.
 */
#define KJVM_THREAD_STACK	(5 * SZ_1K + SZ_512)
#define KJVM_HANDLER_STACK	SZ_1K

static __always_inline bool kjvm_unit_fits(const struct kjvm_thread *thread,
					   const union kjvm_slot *fp, const struct kjvm_unit *unit)
{
	return fp + unit->slots <= thread->stack.limit;
}

/* Returns an enum kjvm_ending. */
static __always_inline u32 kjvm_jump_to_unit(struct kjvm_thread *thread, union kjvm_slot *fp,
					     const struct kjvm_unit *unit)
{
	/* The processor may only be guessing that the unit's frames fit on the stack. */
	unit = kjvm_zero_unless_at_most(unit, fp + unit->slots, thread->stack.limit);
	thread->budget -= unit->work;
	return unit->run(thread, (void *)fp);
}

/*
 * Runs @unit on the top frame, in which it fits. Returns as kjvm_run_unit() does, except that after
 * -KJVM_RETURNED the caller must restore the thread's fp and pc.
 */
static __always_inline int kjvm_enter_unit(struct kjvm_thread *thread, const struct kjvm_unit *unit)
{
	thread->compiled.entered = thread->fp;
	if (likely(kjvm_jump_to_unit(thread, thread->fp, unit) == KJVM_ENDED_BY_RETURN))
		return -KJVM_RETURNED;
	return thread->compiled.status;
}

/*
 * The same, for a thread that is in no compiled code yet. Its calls may take @stack bytes. The
 * thread may have a chunk afterwards.
 */
static __always_inline int kjvm_enter_first_unit(struct kjvm_thread *thread,
						 const struct kjvm_unit *unit, u32 stack)
{
	struct kjvm_vm *vm = thread->vm;
	int status;

	/* This pairs with kjvm_adopt_class_mask(), after which the gate has to be read again. */
	if (unlikely(smp_load_acquire(&vm->code_cache->class_mask) != vm->heap.objects.class_mask ||
		     kjvm_unit_at(unit->gate) != unit)) {
		kjvm_adopt_class_mask(vm);
		return 0;
	}

	thread->compiled.stack_floor = current_stack_pointer - stack;
	thread->compiled.running = true;
	status = kjvm_enter_unit(thread, unit);
	thread->compiled.running = false;
	return status;
}

#endif
