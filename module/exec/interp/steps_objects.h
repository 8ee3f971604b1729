/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that read, write, allocate, test and lock objects. */
#ifndef KJVM_EXEC_INTERP_STEPS_OBJECTS_H
#define KJVM_EXEC_INTERP_STEPS_OBJECTS_H

#include "exec/interp/step.h"
#include "gc/objects.h"
#include "runtime/sync/monitor.h"

#define LOAD_ELEMENT(name, type, array, index) STEP(name)			\
{										\
	u32 from = (array), at = (index);					\
										\
	IN_BOUNDS(from, at);							\
	return give(r, READ_ONCE(ELEMENT(type, from, at)), 1);			\
}

#define GET_FIELD(name, type, check, units) \
	STEP(name) { check; return give(r, READ_ONCE(FIELD(type, r->acc)), units); }

#define READS(name, kind, type)						\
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

#define WRITES(name, kind, type)						\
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
		const struct kjvm_class *wanted;				\
										\
		IN_BOUNDS(array, index);					\
		wanted = CLASS_OF(array)->component;				\
		CHECK(wanted, WRONG_CLASS);					\
		CHECK(!(u32)r->acc || kjvm_is_subtype(CLASS_OF(r->acc), wanted), STORE); \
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
	/* With this the load is an acquire, which pairs with store_volatile(). */
	smp_rmb();
	return value;
}

/* Stores to @address, which is at @offset in @holder, or is a static if @holder is null. */
static inline void store_volatile(struct kjvm_thread *thread, jref holder, u32 offset,
				  void *address, enum kjvm_type type, u64 value)
{
	u32 size = kjvm_type_size(type);

	smp_rmb(); /* These two make the store a release, which pairs with load_volatile(): */
	smp_wmb(); /* all earlier loads and stores come before it. */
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

#endif
