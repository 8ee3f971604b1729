/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a step is. Each operation of exec/code/ops.h has one: an inline function with its fast
 * path. exec/interp/loop.h makes a handler of each step, and of each fused run of steps.
 *
 * A step never sleeps and is never a GC point, except while it calls a native. One that cannot
 * finish returns an exit for the loop to take, and leaves pc at the instruction concerned.
 */
#ifndef KJVM_EXEC_INTERP_STEP_H
#define KJVM_EXEC_INTERP_STEP_H

#include <linux/compiler.h>

#include "exec/compile/compiler.h"
#include "exec/interp/slow.h"
#include "lib/guards.h"
#include "runtime/thread/fpu.h"

/* The loop's state. Its address goes only to inline functions, so it stays in registers. */
struct registers {
	struct kjvm_insn *pc;
	union kjvm_slot *fp;
	u64 a;				/* pc->a, read ahead: see give() */
	u64 acc;
	long budget;
	struct kjvm_objects objects;
	struct kjvm_thread *thread;
	bool fpu_open;			/* copied from the thread, to check it once a fusion */
	int status;			/* for EXIT_STATUS */
};

/* The exits that lead to a function of exec/interp/slow.h. */
#define SLOW_EXITS(X) \
	X(NULL_POINTER, kjvm_fail_null) \
	X(DIVISION, kjvm_fail_division) \
	X(BOUNDS, kjvm_fail_bounds) \
	X(STORE, kjvm_fail_store) \
	X(CAST, kjvm_fail_cast) \
	X(INTERFACE, kjvm_fail_interface) \
	X(WRONG_CLASS, kjvm_fail_wrong_class) \
	X(POLL, kjvm_slow_poll) \
	X(ENTER, kjvm_slow_enter) \
	X(PARK, kjvm_park) \
	X(NEW, kjvm_slow_new) \
	X(NEW_ARRAY, kjvm_slow_new_array) \
	X(LOCK, kjvm_slow_lock) \
	X(UNLOCK, kjvm_slow_unlock) \
	X(LEAVE, kjvm_slow_leave) \
	X(FINALIZABLE, kjvm_slow_finalizable) \
	X(SITE, kjvm_resolve_site) \
	X(CALL_SITE, kjvm_resolve_call) \
	X(GATE, kjvm_slow_gate) \
	X(SLOW_OP, kjvm_slow_op)

#define EXIT_NAME(name, function) EXIT_##name,

enum outcome {
	WENT_ON,		/* to the next instruction */
	JUMPED,
	EXIT_OPEN_FPU,
	EXIT_CACHE_MISS,
	EXIT_REAL_CALL,		/* call the method that the operation stands in for */
	EXIT_STATUS,		/* C has returned a status; the registers are in the thread */
	SLOW_EXITS(EXIT_NAME)
};

#define A		r->fp[r->a]
#define B		r->fp[r->pc->b]
#define C		r->fp[r->pc->c]
#define ARG(n)		r->fp[r->pc[1].args[(n) - 1]]
#define HEAP		(&r->thread->vm->heap)

/* A step reaches the heap only through these, which keep it in the cage whatever their values. */
#define OBJECT(ref)	kjvm_object(&r->objects, kjvm_ref_at(ref))
#define CLASS_OF(ref)	kjvm_class_of(&r->objects, kjvm_ref_at(ref))
#define AT(type, ref, offset) (*(type *)kjvm_field_address(&r->objects, kjvm_ref_at(ref), offset))
#define FIELD(type, ref) AT(type, ref, r->pc->offset)
#define ELEMENT(type, ref, i) \
	(*(type *)kjvm_element_address(&r->objects, kjvm_ref_at(ref), i, sizeof(type)))

/*
 * With a sanitizer's checks inside it, the loop would take the compiler minutes
 * and gigabytes. There the steps are functions, and the checks are in those.
 */
#ifdef __SANITIZE_ADDRESS__
#define STEP_INLINING	noinline
#define DISPATCH_LOOP	__no_sanitize_address __no_sanitize_undefined
#else
#define DISPATCH_LOOP
#endif

#ifndef STEP_INLINING
#define STEP_INLINING	__always_inline
#endif

/* Slot b, if the operation has one, is in the accumulator by now. */
#define STEP(name)	static STEP_INLINING enum outcome step_##name(struct registers *r)

#define CHECK(condition, exit) do { if (unlikely(!(condition))) return EXIT_##exit; } while (0)
#define NOT_NULL(ref)	CHECK((u32)(ref), NULL_POINTER)
#define USE_FPU()	CHECK(r->fpu_open, OPEN_FPU)

/* After the poll, the loop runs the instruction at pc, so that must have had no effect yet. */
#define COUNT_DOWN(exit) CHECK(!KJVM_GUARDED || --r->budget >= 0, exit)

#define IN_BOUNDS(array, index) do {				\
	NOT_NULL(array);					\
	CHECK((u32)(index) < OBJECT(array)->length, BOUNDS);	\
} while (0)

#define CACHED_RECEIVER() do {					\
	NOT_NULL(r->acc);					\
	CHECK(OBJECT(r->acc)->class_id == r->pc[1].cached_class, CACHE_MISS); \
} while (0)

static STEP_INLINING void load_operand(struct registers *r)
{
	r->acc = B.bits;
}

static __always_inline void go_to(struct registers *r, struct kjvm_insn *pc)
{
	r->pc = pc;
	r->a = pc->a;
}

static __always_inline void save_registers(const struct registers *r)
{
	r->thread->pc = r->pc;
	r->thread->fp = r->fp;
	r->thread->budget = r->budget;
}

/* The heap and the stack may both have moved. */
static __always_inline void load_registers(struct registers *r)
{
	go_to(r, r->thread->pc);
	r->fp = r->thread->fp;
	r->budget = r->thread->budget;
	r->fpu_open = r->thread->fpu_open;
	r->objects = HEAP->objects;
}

static __always_inline enum outcome go_on(struct registers *r, u32 units)
{
	go_to(r, r->pc + units);
	return WENT_ON;
}

/*
 * Stores an instruction's result, and goes on by @units.
 *
 * The order matters where speculative store bypass is disabled, as on many cloud hosts.
 * There no load starts until the addresses of all earlier stores are known. If the next
 * instruction loaded its slot number after this store, every instruction would wait for the
 * one before. So go_on() loads that number first.
 */
static __always_inline enum outcome give(struct registers *r, u64 value, u32 units)
{
	union kjvm_slot *result = &A;

	go_on(r, units);
	r->acc = value;
	result->bits = value;
	return WENT_ON;
}

static __always_inline enum outcome jump(struct registers *r, s32 bytes)
{
	go_to(r, (void *)r->pc + bytes);
	COUNT_DOWN(POLL);
	return JUMPED;
}

static __always_inline enum outcome jump_if(struct registers *r, bool condition)
{
	return condition ? jump(r, r->pc->jump) : go_on(r, 1);
}

#endif
