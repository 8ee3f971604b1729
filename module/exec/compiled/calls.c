// SPDX-License-Identifier: GPL-2.0
/* Entering compiled code, and the calls that it makes. */
#include "exec/compiled/calls.h"

#include <linux/linkage.h>
#include <linux/sched.h>

#include "exec/compiled/enter.h"
#include "exec/interp/slow.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/native.h"
#include "runtime/objects/access.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/fpu.h"

static __always_inline bool is_too_deep(const struct kjvm_thread *thread)
{
	return current_stack_pointer < thread->compiled.stack_floor;
}

static int enter_nested(struct kjvm_thread *thread, const struct kjvm_unit *unit)
{
	union kjvm_slot *outer = thread->compiled.entered;
	int status = kjvm_enter_unit(thread, unit);

	thread->compiled.entered = outer;
	return status;
}

static int interpret_instead(struct kjvm_thread *thread)
{
	thread->pc = kjvm_behind_gate(kjvm_gate_at(thread->pc));
	return 0;
}

int kjvm_run_unit(struct kjvm_thread *thread, struct kjvm_unit *unit)
{
	union kjvm_slot *fp = thread->fp;
	int status;

	/*
	 * Only the interpreter can do all that a poll may ask for, and it polls at its next jump.
	 */
	if (unlikely(thread->budget <= 0))
		return interpret_instead(thread);
	if (unlikely(!kjvm_unit_fits(thread, fp, unit))) {
		if (!kjvm_is_borrowed(thread)) {
			kjvm_close_fpu(thread);
			kjvm_stack_try_grow(thread);
		}
		return interpret_instead(thread);
	}
	if (!thread->compiled.running) {
		status = kjvm_enter_first_unit(thread, unit, thread->mutator.borrowed ?
					       KJVM_HANDLER_STACK : KJVM_THREAD_STACK);
		if (thread->chunk.limit)
			kjvm_chunk_return(&thread->vm->heap, &thread->chunk);
	} else if (!is_too_deep(thread)) {
		status = enter_nested(thread, unit);
	} else {
		/* A handler interprets what is deeper, because parking would hold its packet. */
		return thread->mutator.borrowed ? interpret_instead(thread) : kjvm_park(thread);
	}
	if (status == -KJVM_RETURNED) {
		thread->fp = fp;
		thread->pc = &unit->gate->insn;
	}
	return status;
}

/*
 * A compiled caller has no frame to return to. So the callee returns to a frame in the thread that
 * looks like a task's, and a borrowed thread leaves its dispatch loop when it comes to one.
 */
static __always_inline void link_to_landing(struct kjvm_thread *thread, union kjvm_slot *fp)
{
	kjvm_frame_of(fp)->caller_fp = &thread->compiled.landing.result;
	kjvm_frame_of(fp)->caller_pc = thread->vm->client.interpreter.task_call;
}

u32 kjvm_finish_callee(struct kjvm_thread *thread, union kjvm_slot *fp)
{
	link_to_landing(thread, fp);
	if (is_too_deep(thread))
		return kjvm_exit_with(thread, fp, thread->mutator.borrowed ? 0 : -KJVM_PENDING);
	thread->vm->client.interpreter.run(thread);
	if (thread->fp != &thread->compiled.landing.result)
		return kjvm_exit_with(thread, fp, thread->borrowing.parked_status);
	fp[0] = thread->compiled.landing.result;
	return KJVM_ENDED_BY_RETURN;
}

static noinline u32 call_slowly(struct kjvm_thread *thread, union kjvm_slot *fp,
				struct kjvm_method *method)
{
	/* The entry is set by a release store, after the code that it points into is complete. */
	thread->pc = smp_load_acquire(&method->entry);
	thread->fp = fp;
	if (fp > thread->stack.limit || kjvm_work(thread, 1)) {
		thread->borrowing.must_park = false;
		return kjvm_exit_with(thread, fp, -KJVM_PENDING);
	}
	return kjvm_finish_callee(thread, fp);
}

static __always_inline u32 call(struct kjvm_thread *thread, union kjvm_slot *fp,
				struct kjvm_method *method)
{
	const struct kjvm_gate *gate = kjvm_entry_gate(method);
	const struct kjvm_unit *unit = likely(gate) ? kjvm_unit_at(gate) : NULL;

	kjvm_frame_of(fp)->method = method;
	if (likely(unit && thread->budget >= 0 && kjvm_unit_fits(thread, fp, unit) &&
		   !is_too_deep(thread)))
		return kjvm_jump_to_unit(thread, fp, unit);
	return call_slowly(thread, fp, method);
}

notrace u32 kjvm_call_method(struct kjvm_thread *thread, union kjvm_slot *fp,
			     struct kjvm_method *method)
{
	return call(thread, fp, method);
}

/* The compiler has made sure that the native may run on a borrowed thread. */
notrace u32 kjvm_call_native(struct kjvm_thread *thread, union kjvm_slot *fp,
			     struct kjvm_method *method)
{
	const struct kjvm_native *native = method->native;
	int status;

	kjvm_frame_of(fp)->method = method;
	if (unlikely(thread->budget < 0))
		return call_slowly(thread, fp, method);
	link_to_landing(thread, fp);
	thread->fp = fp;
	thread->pc = method->entry;
	if (!(native->flags & KJVM_NATIVE_LEAF))
		kjvm_close_fpu(thread);
	status = native->call(thread, fp);
	thread->nr_handles = 0;
	if (likely(!status)) {
		fp[0] = thread->result;
		return KJVM_ENDED_BY_RETURN;
	}
	if (kjvm_handle_borrowed_status(thread, status))
		return kjvm_finish_callee(thread, fp);
	return kjvm_exit_with(thread, fp, thread->borrowing.parked_status);
}

notrace u32 kjvm_call_virtual(struct kjvm_thread *thread, union kjvm_slot *fp,
			      const struct kjvm_insn *insn)
{
	const struct kjvm_class *class = kjvm_class(thread, fp[0].ref);
	struct kjvm_method *method = kjvm_call_target(class, insn);

	if (likely(method))
		return call(thread, fp, method);
	kjvm_throw_not_implemented(thread, class,
				   thread->vm->heap.objects.classes[insn[1].interface_id]);
	return kjvm_exit_with(thread, NULL, -KJVM_THROWN);
}

u32 kjvm_call_linker(struct kjvm_thread *thread, union kjvm_slot *fp, struct kjvm_linker_site *site)
{
	struct kjvm_method *method = kjvm_linker_target(thread, site->linker, site->descriptor, fp,
							&site->cache);

	if (IS_ERR(method))
		return kjvm_exit_with(thread, NULL, PTR_ERR(method));
	return call(thread, fp, method);
}
