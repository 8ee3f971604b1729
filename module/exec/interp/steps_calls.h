/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that call a method or return from one. */
#ifndef KJVM_EXEC_INTERP_STEPS_CALLS_H
#define KJVM_EXEC_INTERP_STEPS_CALLS_H

#include "exec/compiled/cache.h"
#include "exec/compiled/calls.h"
#include "exec/interp/step.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/native.h"

/* Is *@unit an ARGUMENTS? Should the processor only guess so, it finds NULL there instead. */
static __always_inline bool is_arguments(struct kjvm_insn **unit)
{
	if (likely((*unit)->op != OP_ARGUMENTS))
		return false;
	*unit = kjvm_zero_unless_equal(*unit, READ_ONCE((*unit)->op), OP_ARGUMENTS);
	return true;
}

/*
 * Copies the arguments to the callee's frame, and returns that. It always copies four at a
 * time, which is cheaper than testing their number. The extra ones do no harm, because the
 * callee's reference maps leave those slots out.
 */
static __always_inline union kjvm_slot *pass_arguments(struct registers *r)
{
	struct kjvm_insn *unit = r->pc + KJVM_CALL_UNITS;
	union kjvm_slot *callee = &C, *to = callee + 4;

	callee[0].bits = r->acc;
	callee[1] = ARG(1);
	callee[2] = ARG(2);
	callee[3] = ARG(3);
	for (; is_arguments(&unit); unit++) {
		*to++ = r->fp[unit->more_args[0]];
		*to++ = r->fp[unit->more_args[1]];
		*to++ = r->fp[unit->more_args[2]];
		*to++ = r->fp[unit->more_args[3]];
	}
	return callee;
}

static __always_inline enum outcome enter(struct registers *r, union kjvm_slot *callee,
					  struct kjvm_method *method)
{
	struct kjvm_frame frame = { r->fp, r->pc, method };

	go_to(r, READ_ONCE(method->entry));
	r->fp = callee;
	*kjvm_frame_of(callee) = frame;
	CHECK(callee <= r->thread->stack.limit, ENTER);
	COUNT_DOWN(ENTER);
	/* A speculative recursion must not get past the end of the stack either. */
	r->pc = kjvm_zero_unless_at_most(r->pc, callee, r->thread->stack.limit);
	return JUMPED;
}

static __always_inline enum outcome call(struct registers *r, struct kjvm_method *method)
{
	return enter(r, pass_arguments(r), method);
}

static __always_inline enum outcome call_from_vtable(struct registers *r,
						     const struct kjvm_class *class, u32 index)
{
	struct kjvm_method *method = kjvm_vtable_entry(class, index);

	CHECK(method, WRONG_CLASS);
	return call(r, method);
}

static __always_inline enum outcome return_value(struct registers *r, u64 value)
{
	const struct kjvm_frame *frame = kjvm_frame_of(r->fp);

	go_to(r, frame->caller_pc);
	r->fp = frame->caller_fp;
	give(r, value, KJVM_CALL_UNITS);
	return JUMPED;
}

STEP(RETURN)
{
	COUNT_DOWN(POLL);
	return return_value(r, r->acc);
}

STEP(RETURN_BOOLEAN)
{
	COUNT_DOWN(POLL);
	return return_value(r, r->acc & 1);
}

STEP(RETURN_CONST)
{
	COUNT_DOWN(POLL);
	/*
	 * A constructor returns here. Another thread that gets hold of the object must see
	 * its final fields (JLS 17.5), so their stores come before any later one.
	 */
	smp_wmb();
	return return_value(r, r->pc->constant);
}

STEP(GATE)
{
	struct kjvm_gate *gate = kjvm_gate_at(r->pc);
	struct kjvm_unit *unit = kjvm_unit_at(gate);

	if (!unit) {
		s32 count = READ_ONCE(gate->insn.immediate);

		CHECK(count > 0, GATE);
		WRITE_ONCE(gate->insn.immediate, count - 1);
		go_to(r, kjvm_behind_gate(gate));
		return JUMPED;
	}
	save_registers(r);
	r->status = kjvm_run_unit(r->thread, unit);
	CHECK(r->status == -KJVM_RETURNED, STATUS);
	load_registers(r);
	return return_value(r, r->fp[0].bits);
}

static __always_inline void note_receiver(struct registers *r)
{
	struct kjvm_code_cache *cache = r->thread->vm->code_cache;

	if (cache)
		kjvm_note_receiver(cache, r->pc, OBJECT(r->acc)->class_id);
}

STEP(CALL_STATIC)
{
	return call(r, r->pc->method);
}

STEP(CALL_EXACT)
{
	NOT_NULL(r->acc);
	return call(r, r->pc->method);
}

STEP(CALL_CACHED)
{
	CACHED_RECEIVER();
	return call(r, r->pc->method);
}

STEP(CALL_CHECKED)
{
	NOT_NULL(r->acc);
	CHECK(kjvm_find_interface(CLASS_OF(r->acc), r->pc[1].interface_id), INTERFACE);
	return call(r, r->pc->method);
}

STEP(CALL_VIRTUAL)
{
	NOT_NULL(r->acc);
	note_receiver(r);
	return call_from_vtable(r, CLASS_OF(r->acc), r->pc[1].table_index);
}

STEP(CALL_INTERFACE)
{
	const struct kjvm_itable_entry *entry;
	const struct kjvm_class *class;

	NOT_NULL(r->acc);
	note_receiver(r);
	class = CLASS_OF(r->acc);
	entry = kjvm_find_interface(class, r->pc[1].interface_id);
	CHECK(entry, INTERFACE);
	return call_from_vtable(r, class, entry->start + r->pc[1].table_index);
}

STEP(CALL_LINKER)
{
	struct kjvm_linker_site *site = r->pc->address;
	union kjvm_slot *callee = pass_arguments(r);
	struct kjvm_method *target;

	save_registers(r);
	kjvm_close_fpu(r->thread);
	target = kjvm_linker_target(r->thread, site->linker, site->descriptor, callee,
				    &site->cache);
	load_registers(r);
	r->status = PTR_ERR_OR_ZERO(target);
	CHECK(!r->status, STATUS);
	return enter(r, callee, target);
}

STEP(ARGUMENTS)
{
	return go_on(r, 1);
}

STEP(NATIVE)
{
	const struct kjvm_native *native = kjvm_frame_of(r->fp)->method->native;
	struct kjvm_thread *thread = r->thread;
	int status;

	if (!(native->flags & KJVM_NATIVE_LEAF))
		CHECK(!kjvm_is_borrowed(thread) || native->flags & KJVM_NATIVE_ATOMIC, PARK);
	else if ((native->flags & KJVM_NATIVE_FPU) == KJVM_NATIVE_FPU)
		USE_FPU();
	save_registers(r);
	if (!(native->flags & KJVM_NATIVE_LEAF))
		kjvm_close_fpu(thread);
	if (native->flags & (KJVM_NATIVE_LEAF | KJVM_NATIVE_ATOMIC))
		status = native->call(thread, thread->fp);
	else
		status = kjvm_call_slow_native(thread, native);
	load_registers(r);
	if (unlikely(status)) {
		r->status = status;
		return EXIT_STATUS;
	}
	thread->nr_handles = 0;
	return_value(r, thread->result.bits);
	while (is_arguments(&r->pc))
		go_on(r, 1);
	return JUMPED;
}

#define NATIVE_CALL(kind) STEP(NATIVE_##kind)			\
{								\
	enum outcome outcome = step_CALL_##kind(r);		\
								\
	return outcome == JUMPED ? step_NATIVE(r) : outcome;	\
}

NATIVE_CALL(STATIC)
NATIVE_CALL(EXACT)
NATIVE_CALL(CACHED)

#endif
