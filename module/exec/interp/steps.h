/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fast path of every operation in exec/code/ops.h, as one inline function each.
 * exec/interp/loop.h makes a handler of each of them, and of each fused run of them.
 *
 * Nothing here sleeps or is a GC point. A step that cannot go on returns the
 * exit for the loop to take, with pc at the instruction that the exit is for.
 */
#ifndef KJVM_EXEC_INTERP_STEPS_H
#define KJVM_EXEC_INTERP_STEPS_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/compiler.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "base/guards.h"
#include "exec/code/float.h"
#include "exec/interp/slow.h"
#include "gc/objects.h"
#include "runtime/dynamic.h"
#include "runtime/fpu.h"
#include "runtime/monitor.h"
#include "runtime/native.h"
#include "runtime/strings.h"

/* The loop's state. Its address goes only to inline functions, so it stays in registers. */
struct registers {
	struct kjvm_insn *pc;
	union kjvm_slot *fp;
	u64 a;				/* pc->a, read ahead: see give() */
	u64 acc;
	long budget;
	u8 *base;
	struct kjvm_class **classes;
	struct kjvm_thread *thread;
	bool fpu_open;			/* as in the thread, so a fused run asks once */
	int status;			/* for EXIT_SETTLE */
};

/* The exits that lead to a function of exec/interp/slow.h. */
#define SLOW_EXITS(X) \
	X(NULL_POINTER, kjvm_fail_null) \
	X(DIVISION, kjvm_fail_division) \
	X(BOUNDS, kjvm_fail_bounds) \
	X(STORE, kjvm_fail_store) \
	X(CAST, kjvm_fail_cast) \
	X(INTERFACE, kjvm_fail_interface) \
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
	X(SLOW_OP, kjvm_slow_op)

#define EXIT_NAME(name, function) EXIT_##name,

enum outcome {
	WENT_ON,		/* to the next instruction */
	JUMPED,
	EXIT_OPEN_FPU,
	EXIT_CACHE_MISS,
	EXIT_REAL_CALL,		/* of a method that the operation stands in for */
	EXIT_SETTLE,		/* C has failed, with the state in the thread */
	SLOW_EXITS(EXIT_NAME)
};

#define A		r->fp[r->a]
#define B		r->fp[r->pc->b]
#define C		r->fp[r->pc->c]
#define ARG(n)		r->fp[r->pc[1].args[(n) - 1]]
#define HEAP		(&r->thread->vm->heap)
#define OBJECT(ref)	((struct kjvm_object *)(r->base + (u32)(ref)))
#define CLASS_OF(ref)	r->classes[OBJECT(ref)->class_id]
#define FIELD(type, ref) (*(type *)(r->base + (u32)(ref) + r->pc->offset))
#define ELEMENT(type, ref, i) (((type *)OBJECT(ref)->elements)[(u32)(i)])

/*
 * With a sanitizer's checks inside it, the loop would take the compiler minutes
 * and gigabytes. There the steps are functions, and the checks are in those.
 */
#ifdef __SANITIZE_ADDRESS__
#define STEP_INLINING	noinline
#define DISPATCH_LOOP	__no_sanitize_address __no_sanitize_undefined
#else
#define STEP_INLINING	__always_inline
#define DISPATCH_LOOP
#endif

/* Slot b, if the operation has one, is in the accumulator by now. */
#define STEP(name)	static STEP_INLINING enum outcome step_##name(struct registers *r)

#define CHECK(condition, exit) do { if (unlikely(!(condition))) return EXIT_##exit; } while (0)
#define NOT_NULL(ref)	CHECK((u32)(ref), NULL_POINTER)
#define USE_FPU()	CHECK(r->fpu_open, OPEN_FPU)

/* A poll goes on at pc, so that instruction must not have had any effect yet. */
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
	r->base = HEAP->objects.base;
	r->classes = HEAP->objects.classes;
}

static __always_inline enum outcome go_on(struct registers *r, u32 units)
{
	go_to(r, r->pc + units);
	return WENT_ON;
}

/*
 * Where speculative store bypass is off, as on many cloud hosts, no load starts
 * until the address of each earlier store is known. So the next instruction's
 * slot number is read before this store, or each result would wait for the last.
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

/* Arithmetic. */

#define BINARY(name, type, result, check) \
	STEP(name) { type x = r->acc, y = C.bits; check; return give(r, result, 1); } \
	STEP(name##_K) { type x = r->acc, y = r->pc->constant; check; return give(r, result, 1); }
#define INTEGER(name, type, result, swapped)	BINARY(name, type, result, (void)0)
#define DIVISION(name, type, result, swapped)	BINARY(name, type, result, CHECK(y, DIVISION))
#define FLOAT(name, type, result, swapped)	BINARY(name, type, result, USE_FPU())

#define UNARY(name, result) STEP(name) { u64 x = r->acc; return give(r, result, 1); }
#define FLOAT_UNARY(name, result) \
	STEP(name) { u64 x = r->acc; USE_FPU(); return give(r, result, 1); }

KJVM_INTEGER_OPS(INTEGER)
KJVM_DIVISION_OPS(DIVISION)
KJVM_FLOAT_OPS(FLOAT)
KJVM_UNARY_OPS(UNARY)
KJVM_FLOAT_UNARY_OPS(FLOAT_UNARY)

STEP(CONST)
{
	return give(r, r->pc->constant, 1);
}

/* Branches. */

#define BRANCH(name, type, relation) \
	STEP(name) { return jump_if(r, (type)r->acc relation (type)C.bits); } \
	STEP(name##_K) { return jump_if(r, (type)r->acc relation r->pc->immediate); }

KJVM_BRANCH_OPS(BRANCH)

STEP(IF_FLOAT)
{
	USE_FPU();
	return jump_if(r, r->pc->a >> kjvm_float_order(r->acc, C.bits) & 1);
}

STEP(IF_DOUBLE)
{
	USE_FPU();
	return jump_if(r, r->pc->a >> kjvm_double_order(r->acc, C.bits) & 1);
}

static __always_inline enum outcome loop(struct registers *r, s32 counter, s32 limit)
{
	union kjvm_slot *slot = &A;
	enum outcome outcome = jump_if(r, counter < limit);

	slot->bits = (u32)counter;
	return outcome;
}

STEP(LOOP)
{
	return loop(r, (u32)r->acc + r->pc->immediate, C.i);
}

STEP(LOOP_K)
{
	return loop(r, (u32)r->acc + (s16)r->pc->c, r->pc->immediate);
}

STEP(LOOP_LENGTH)
{
	s32 counter = (u32)r->acc + r->pc->immediate;

	if (likely(C.u))
		return loop(r, counter, OBJECT(C.u)->length);
	A.bits = (u32)counter;
	return EXIT_NULL_POINTER;
}

STEP(GOTO)
{
	return jump(r, r->pc->jump);
}

STEP(POLL)
{
	return jump(r, sizeof(*r->pc));
}

STEP(TABLE_SWITCH)
{
	u32 index = (u32)r->acc - r->pc->immediate;

	return jump(r, index < r->pc->c ? ((const s32 *)(r->pc + 1))[index] : r->pc->jump);
}

STEP(LOOKUP_SWITCH)
{
	const struct kjvm_case *cases = (const void *)(r->pc + 1);
	s32 key = r->acc;

	for (u32 count = r->pc->c; count; count /= 2) {
		const struct kjvm_case *middle = cases + count / 2;

		if (middle->key == key)
			return jump(r, middle->jump);
		if (middle->key < key) {
			cases = middle + 1;
			count--;
		}
	}
	return jump(r, r->pc->jump);
}

/* Fields and elements. */

#define LOAD_ELEMENT(name, type, array, index) STEP(name)			\
{										\
	u32 from = (array), at = (index);					\
										\
	IN_BOUNDS(from, at);							\
	return give(r, READ_ONCE(ELEMENT(type, from, at)), 1);			\
}

#define GET_FIELD(name, type, check, units) \
	STEP(name) { check; return give(r, READ_ONCE(FIELD(type, r->acc)), units); }

#define READS(name, type)							\
	GET_FIELD(GET_##name, type, NOT_NULL(r->acc), 1)			\
	GET_FIELD(GETTER_##name, type, NOT_NULL(r->acc), KJVM_CALL_UNITS)	\
	GET_FIELD(CACHED_GETTER_##name, type, CACHED_RECEIVER(), KJVM_CALL_UNITS) \
	LOAD_ELEMENT(LOAD_##name, type, r->acc, C.u)				\
	LOAD_ELEMENT(LOAD_##name##_K, type, r->acc, r->pc->immediate)		\
	LOAD_ELEMENT(LOAD_##name##_SWAPPED, type, C.u, r->acc)			\
	STEP(GET_STATIC_##name) { return give(r, READ_ONCE(*(type *)r->pc->address), 1); }

static __always_inline bool holds_booleans(const struct kjvm_class *array)
{
	return array->type == KJVM_T_BOOLEAN;
}

#define WRITES(name, type)							\
	STEP(PUT_##name)							\
	{									\
		NOT_NULL(A.u);							\
		WRITE_ONCE(FIELD(type, A.u), r->acc);				\
		return go_on(r, 1);						\
	}									\
	STEP(PUT_STATIC_##name)							\
	{									\
		WRITE_ONCE(*(type *)r->pc->address, r->acc);			\
		return go_on(r, 1);						\
	}									\
	STEP(STORE_##name)							\
	{									\
		IN_BOUNDS(A.u, C.u);						\
		if (sizeof(type) == 1 && holds_booleans(CLASS_OF(A.u)))		\
			r->acc &= 1;						\
		WRITE_ONCE(ELEMENT(type, A.u, C.u), r->acc);			\
		return go_on(r, 1);						\
	}

#define REFERENCE_WRITES(name, store)						\
	STEP(PUT_##name)							\
	{									\
		NOT_NULL(A.u);							\
		store(HEAP, A.u + r->pc->offset, kjvm_ref_at(r->acc));		\
		return go_on(r, 1);						\
	}									\
	STEP(STORE_##name)							\
	{									\
		u32 array = A.u, index = C.u;					\
										\
		IN_BOUNDS(array, index);					\
		CHECK(!(u32)r->acc ||						\
		      kjvm_is_subtype(CLASS_OF(r->acc), CLASS_OF(array)->component), STORE); \
		store(HEAP, kjvm_element_at(array, index), kjvm_ref_at(r->acc)); \
		return go_on(r, 1);						\
	}

KJVM_READS(READS)
KJVM_WRITES(WRITES)
REFERENCE_WRITES(REF, kjvm_store_with_cards)
REFERENCE_WRITES(REF_REGIONS, kjvm_store_with_regions)

STEP(PUT_STATIC_REF)
{
	return step_PUT_STATIC_32(r);
}

STEP(PUT_STATIC_REF_REGIONS)
{
	kjvm_store_static_ref(&r->thread->mutator, r->pc->address, kjvm_ref_at(r->acc));
	return go_on(r, 1);
}

static __always_inline u64 load_volatile(const void *address, enum kjvm_type type)
{
	u64 value;

	if (type == KJVM_T_REF || type == KJVM_T_INT || type == KJVM_T_FLOAT)
		value = READ_ONCE(*(const u32 *)address);
	else if (type == KJVM_T_LONG || type == KJVM_T_DOUBLE)
		value = READ_ONCE(*(const u64 *)address);
	else if (type == KJVM_T_CHAR)
		value = READ_ONCE(*(const u16 *)address);
	else if (type == KJVM_T_SHORT)
		value = READ_ONCE(*(const s16 *)address);
	else
		value = READ_ONCE(*(const s8 *)address);
	/* An acquire, for the release in a volatile store. */
	smp_rmb();
	return value;
}

/* To @offset in @holder or, if that is null, to the static at @address. */
static inline void store_volatile(struct kjvm_thread *thread, jref holder, u32 offset,
				  void *address, enum kjvm_type type, u64 value)
{
	u32 size = kjvm_type_size(type);

	smp_rmb(); /* A release, for the acquire in a volatile load: after the earlier loads */
	smp_wmb(); /* and stores. */
	if (type == KJVM_T_REF && holder)
		kjvm_store_ref(&thread->mutator, holder, offset, kjvm_ref_at(value));
	else if (type == KJVM_T_REF)
		kjvm_store_static_ref(&thread->mutator, address, kjvm_ref_at(value));
	else if (size == 4)
		WRITE_ONCE(*(u32 *)address, value);
	else if (size == 8)
		WRITE_ONCE(*(u64 *)address, value);
	else if (size == 2)
		WRITE_ONCE(*(u16 *)address, value);
	else
		WRITE_ONCE(*(u8 *)address, value);
	/* Volatile accesses are sequentially consistent: no later load may pass. */
	smp_mb();
}

STEP(GET_VOLATILE)
{
	NOT_NULL(r->acc);
	return give(r, load_volatile(&FIELD(u8, r->acc), r->pc->c), 1);
}

STEP(PUT_VOLATILE)
{
	NOT_NULL(A.u);
	store_volatile(r->thread, A.ref, r->pc->offset, &FIELD(u8, A.u), r->pc->c, r->acc);
	return go_on(r, 1);
}

STEP(GET_STATIC_VOLATILE)
{
	return give(r, load_volatile(r->pc->address, r->pc->c), 1);
}

STEP(PUT_STATIC_VOLATILE)
{
	store_volatile(r->thread, KJVM_NULL, 0, r->pc->address, r->pc->c, r->acc);
	return go_on(r, 1);
}

STEP(LENGTH)
{
	NOT_NULL(r->acc);
	return give(r, OBJECT(r->acc)->length, 1);
}

/* Objects. */

STEP(NEW)
{
	const struct kjvm_class *class = r->pc->class;
	u32 object = kjvm_offset_of(kjvm_heap_bump(HEAP->buffer, class->instance_size));

	CHECK(object, NEW);
	kjvm_set_header(OBJECT(object), class);
	return give(r, object, 1);
}

STEP(NEW_ARRAY)
{
	const struct kjvm_class *class = r->pc->class;
	u32 length = r->acc, array;

	CHECK(length <= U16_MAX, NEW_ARRAY);
	array = kjvm_offset_of(kjvm_heap_bump(HEAP->buffer, kjvm_array_size(class, length)));
	CHECK(array, NEW_ARRAY);
	OBJECT(array)->length = length;
	kjvm_set_header(OBJECT(array), class);
	return give(r, array, 1);
}

STEP(CAST)
{
	CHECK(!(u32)r->acc || kjvm_is_subtype(CLASS_OF(r->acc), r->pc->class), CAST);
	return give(r, r->acc, 1);
}

STEP(INSTANCE_OF)
{
	return give(r, (u32)r->acc && kjvm_is_subtype(CLASS_OF(r->acc), r->pc->class), 1);
}

STEP(LOCK)
{
	NOT_NULL(r->acc);
	CHECK(kjvm_try_lock(r->thread, kjvm_ref_at(r->acc), r->fp), LOCK);
	return go_on(r, 1);
}

STEP(UNLOCK)
{
	NOT_NULL(r->acc);
	CHECK(kjvm_try_unlock(r->thread, kjvm_ref_at(r->acc), r->fp), UNLOCK);
	return go_on(r, 1);
}

STEP(LEAVE)
{
	CHECK(kjvm_try_leave(r->thread, r->fp, r->pc->a), LEAVE);
	return go_on(r, 1);
}

/* Calls. */

/*
 * Returns the callee's frame. Copies four arguments whatever their number: that
 * is cheaper than asking, and no reference map of the callee has the spare ones.
 */
static __always_inline union kjvm_slot *pass_arguments(struct registers *r)
{
	const struct kjvm_insn *unit = r->pc + KJVM_CALL_UNITS;
	union kjvm_slot *callee = &C, *to = callee + 4;

	callee[0].bits = r->acc;
	callee[1] = ARG(1);
	callee[2] = ARG(2);
	callee[3] = ARG(3);
	for (; unlikely(unit->op == OP_ARGUMENTS); unit++) {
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
	CHECK(callee <= r->thread->stack_limit, ENTER);
	COUNT_DOWN(ENTER);
	return JUMPED;
}

static __always_inline enum outcome call(struct registers *r, struct kjvm_method *method)
{
	return enter(r, pass_arguments(r), method);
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
	/* A constructor's final fields come before any store that publishes the object. */
	smp_wmb();
	return return_value(r, r->pc->constant);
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
	return call(r, CLASS_OF(r->acc)->vtable[r->pc[1].table_index]);
}

STEP(CALL_INTERFACE)
{
	const struct kjvm_itable_entry *entry;
	const struct kjvm_class *class;

	NOT_NULL(r->acc);
	class = CLASS_OF(r->acc);
	entry = kjvm_find_interface(class, r->pc[1].interface_id);
	CHECK(entry, INTERFACE);
	return call(r, class->vtable[entry->start + r->pc[1].table_index]);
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
	CHECK(!r->status, SETTLE);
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
	if (!(native->flags & KJVM_NATIVE_LEAF)) {
		if (!(native->flags & KJVM_NATIVE_ATOMIC))
			kjvm_poll_soon_if_late(thread);
		kjvm_close_fpu(thread);
	}
	status = native->call(thread, thread->fp);
	load_registers(r);
	if (unlikely(status)) {
		r->status = status;
		return EXIT_SETTLE;
	}
	thread->nr_handles = 0;
	return_value(r, thread->result.bits);
	while (r->pc->op == OP_ARGUMENTS)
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

/* Calls that need no frame. One that would throw makes the call after all. */

#define PURE_CALL(name, class, method, descriptor, result) STEP(name)			\
{											\
	u64 x = r->acc, y __maybe_unused = ARG(1).bits, z __maybe_unused = ARG(2).bits;	\
											\
	return give(r, result, KJVM_CALL_UNITS);					\
}

#define ATOMIC_CALL(name, class, method, descriptor, atomic, result) STEP(name)	\
{										\
	atomic##_t *cell = &FIELD(atomic##_t, r->acc);				\
	typeof(cell->counter) y __maybe_unused = ARG(1).bits;			\
	typeof(y) z __maybe_unused = ARG(1 + sizeof(y) / sizeof(u32)).bits;	\
										\
	NOT_NULL(r->acc);							\
	return give(r, result, KJVM_CALL_UNITS);				\
}

#define SET_BOOLEAN()	WRITE_ONCE(FIELD(u8, r->acc), ARG(1).u & 1)
#define SET_32()	WRITE_ONCE(FIELD(u32, r->acc), ARG(1).u)
#define SET_64()	WRITE_ONCE(FIELD(u64, r->acc), ARG(1).bits)
#define SET_REF()	kjvm_store_with_cards(HEAP, r->acc + r->pc->offset, ARG(1).ref)
#define SET_REF_REGIONS() kjvm_store_with_regions(HEAP, r->acc + r->pc->offset, ARG(1).ref)

#define SETTERS(name) \
	STEP(SETTER_##name) { NOT_NULL(r->acc); SET_##name(); return go_on(r, KJVM_CALL_UNITS); } \
	STEP(CACHED_SETTER_##name) { CACHED_RECEIVER(); return step_SETTER_##name(r); }

KJVM_PURE_CALLS(PURE_CALL)
KJVM_ATOMIC_CALLS(ATOMIC_CALL)
KJVM_SETTERS(SETTERS)

STEP(EMPTY_CALL)
{
	NOT_NULL(r->acc);
	return go_on(r, KJVM_CALL_UNITS);
}

STEP(OBJECT_INIT)
{
	CHECK(!(CLASS_OF(r->acc)->flags & KJVM_CLASS_FINALIZABLE), FINALIZABLE);
	return go_on(r, KJVM_CALL_UNITS);
}

STEP(GET_CLASS)
{
	NOT_NULL(r->acc);
	return give(r, kjvm_offset_of(CLASS_OF(r->acc)->mirror), KJVM_CALL_UNITS);
}

STEP(REQUIRE_NON_NULL)
{
	CHECK((u32)r->acc, REAL_CALL);
	return give(r, r->acc, KJVM_CALL_UNITS);
}

STEP(CHECK_INDEX)
{
	CHECK((s32)r->acc >= 0 && (s32)r->acc < ARG(1).i, REAL_CALL);
	return give(r, r->acc, KJVM_CALL_UNITS);
}

STEP(STRING_LENGTH)
{
	NOT_NULL(r->acc);
	return give(r, kjvm_chars_of(r->thread, kjvm_ref_at(r->acc)).length, KJVM_CALL_UNITS);
}

STEP(CACHED_STRING_LENGTH)
{
	CACHED_RECEIVER();
	return step_STRING_LENGTH(r);
}

STEP(CHAR_AT)
{
	struct kjvm_chars chars;

	NOT_NULL(r->acc);
	chars = kjvm_chars_of(r->thread, kjvm_ref_at(r->acc));
	CHECK(ARG(1).u < chars.length, REAL_CALL);
	return give(r, kjvm_char_at(chars, ARG(1).u), KJVM_CALL_UNITS);
}

STEP(CACHED_CHAR_AT)
{
	CACHED_RECEIVER();
	return step_CHAR_AT(r);
}

#define BUILDER(type, field) \
	(*(type *)(r->base + (u32)r->acc + r->pc[1].more_args[KJVM_BUILDER_##field]))

/* Longer strings are left to the method, whose copy counts its work. */
#define LONGEST_APPEND 256

/* Counts @more characters in, and returns where they go; or NULL if the builder has to grow. */
static __always_inline void *extend_builder(struct registers *r, u32 more, bool wide)
{
	u32 value = READ_ONCE(BUILDER(u32, VALUE)), count = READ_ONCE(BUILDER(u32, COUNT));

	if (!value || (u64)count + more > OBJECT(value)->length >> wide)
		return NULL;
	WRITE_ONCE(BUILDER(u32, COUNT), count + more);
	return &ELEMENT(u8, value, count << wide);
}

STEP(APPEND_CHAR)
{
	u32 c = ARG(1).u;
	bool wide;
	void *end;

	NOT_NULL(r->acc);
	wide = READ_ONCE(BUILDER(u8, CODER));
	end = wide || c <= U8_MAX ? extend_builder(r, 1, wide) : NULL;
	CHECK(end, REAL_CALL);
	if (unlikely(wide))
		*(u16 *)end = c;
	else
		*(u8 *)end = c;
	return give(r, r->acc, KJVM_CALL_UNITS);
}

STEP(APPEND_STRING)
{
	struct kjvm_chars chars;
	void *end;

	NOT_NULL(r->acc);
	CHECK(ARG(1).u, REAL_CALL);
	chars = kjvm_chars_of(r->thread, ARG(1).ref);
	CHECK(chars.length <= LONGEST_APPEND && chars.wide == BUILDER(u8, CODER), REAL_CALL);
	end = extend_builder(r, chars.length, chars.wide);
	CHECK(end, REAL_CALL);
	memcpy(end, chars.data, chars.length << chars.wide);
	return give(r, r->acc, KJVM_CALL_UNITS);
}

STEP(SQRT)
{
	USE_FPU();
	return give(r, kjvm_double_sqrt(r->acc), KJVM_CALL_UNITS);
}

STEP(SPREAD_HASH)
{
	return give(r, ((u32)r->acc ^ (u32)r->acc >> 16) & S32_MAX, KJVM_CALL_UNITS);
}

STEP(BIN_AT)
{
	CHECK((u32)r->acc && ARG(1).u < OBJECT(r->acc)->length, REAL_CALL);
	return give(r, load_volatile(&ELEMENT(u32, r->acc, ARG(1).u), KJVM_T_REF), KJVM_CALL_UNITS);
}

STEP(CURRENT_THREAD)
{
	return give(r, kjvm_offset_of(r->thread->object), KJVM_CALL_UNITS);
}

/* What has no fast path. */

#define ONLY_EXITS(name, exit) STEP(name) { return EXIT_##exit; }

ONLY_EXITS(NONE, SLOW_OP)
ONLY_EXITS(SLOW, SLOW_OP)
ONLY_EXITS(SITE, SITE)
ONLY_EXITS(CALL_SITE, CALL_SITE)

/* Fused operations: the second step begins where the first has gone on to. */

#define BEFORE_INTO()	((void)0)
#define BEFORE_THEN()	load_operand(r)

#define FUSED(first, link, second) STEP(first##_##link##_##second)	\
{									\
	enum outcome outcome = step_##first(r);				\
									\
	if (outcome != WENT_ON)						\
		return outcome;						\
	BEFORE_##link();						\
	return step_##second(r);					\
}

KJVM_FUSED_OPS(FUSED)

#endif
