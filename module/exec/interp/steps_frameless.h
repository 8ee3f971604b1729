/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps that stand in for a call of a small method, without a frame. Where the method itself
 * would throw, they make the real call, so that the stack trace shows it.
 */
#ifndef KJVM_EXEC_INTERP_STEPS_FRAMELESS_H
#define KJVM_EXEC_INTERP_STEPS_FRAMELESS_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "exec/interp/steps_objects.h"
#include "runtime/objects/strings.h"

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

#define SETTERS(name, with_regions) \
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

/* As in kjvm_chars_of(), a string that was never constructed has a null value of length 0. */
#define STRING(type, field) READ_ONCE(AT(type, r->acc, r->thread->vm->offsets.String_##field))

STEP(STRING_LENGTH)
{
	NOT_NULL(r->acc);
	return give(r, OBJECT(STRING(u32, value))->length >> !!STRING(u8, coder), KJVM_CALL_UNITS);
}

STEP(CACHED_STRING_LENGTH)
{
	CACHED_RECEIVER();
	return step_STRING_LENGTH(r);
}

STEP(CHAR_AT)
{
	u32 value, index = ARG(1).u;
	bool wide;

	NOT_NULL(r->acc);
	value = STRING(u32, value);
	wide = STRING(u8, coder);
	CHECK(index < OBJECT(value)->length >> wide, REAL_CALL);
	return give(r, wide ? ELEMENT(u16, value, index) : ELEMENT(u8, value, index),
		    KJVM_CALL_UNITS);
}

STEP(CACHED_CHAR_AT)
{
	CACHED_RECEIVER();
	return step_CHAR_AT(r);
}

#define BUILDER(type, field) AT(type, r->acc, r->pc[1].more_args[KJVM_BUILDER_##field])

/* A longer string is left to the real method, which polls while it copies. */
#define LONGEST_APPEND 256

/*
 * Adds @more to the builder's length, and returns where those characters go. Returns NULL
 * if the builder has to grow first.
 */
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
	/* The cage's guard has room for this many characters, wherever they start. */
	memcpy(end, chars.data, kjvm_zero_unless_at_most(chars.length << chars.wide, chars.length,
							 LONGEST_APPEND));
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
	return give(r, kjvm_offset_of(r->thread->current_object), KJVM_CALL_UNITS);
}

#endif
