/* SPDX-License-Identifier: GPL-2.0 */
/* A method that is written in C. */
#ifndef KJVM_RUNTIME_NATIVE_H
#define KJVM_RUNTIME_NATIVE_H

#include "runtime/thread.h"

/*
 * A leaf never sleeps, allocates or polls, but it may throw. An open FPU section therefore stays
 * open while it runs. Packet handlers call leaves in softirq context, so a leaf must not take a
 * lock that other code holds with bottom halves enabled.
 */
#define KJVM_NATIVE_LEAF	BIT(0)

/* A leaf that uses floating-point registers: it runs inside an FPU section. */
#define KJVM_NATIVE_FPU		(BIT(1) | KJVM_NATIVE_LEAF)

/*
 * An intrinsic replaces a method that has bytecode. As long as it has had no side effect, it may
 * return -KJVM_DECLINED, and the bytecode then runs instead.
 */
#define KJVM_NATIVE_INTRINSIC	BIT(2)

/*
 * The native is not a leaf, but may still run on a borrowed thread (runtime/borrow.h). Any
 * allocation or poll can park the call, so it must be harmless to run the native again from its
 * start after those. It must call kjvm_may_sleep() before anything else that might sleep.
 */
#define KJVM_NATIVE_ATOMIC	BIT(3)

/*
 * An atomic native that ends a handler's call, or waits for the next. Compiled code never calls it.
 */
#define KJVM_NATIVE_YIELDS	(BIT(4) | KJVM_NATIVE_ATOMIC)

/*
 * Where in the words of struct kjvm_event_view a getter's result can be found. Compiled code loads
 * it from there, and does not call the getter. @size is 0 for all other natives.
 */
struct kjvm_event_field {
	u8 offset, size;
	bool is_signed, is_big_endian;
};

/**
 * struct kjvm_native - one implementation
 * @name: the method's name
 * @descriptor: the method's descriptor
 * @call: Gets the method's own frame: the receiver, if any, then the arguments,
 *	two slots for a long or a double. These are roots, so read a reference
 *	from there again after each GC point. Their types are the declared ones,
 *	except that an interface is not checked. Returns a status
 *	(runtime/thread.h), through a kjvm_return_*() if there is a result.
 * @flags: KJVM_NATIVE_*
 * @field: for the getters of an event
 */
struct kjvm_native {
	const char *name;
	const char *descriptor;
	int (*call)(struct kjvm_thread *thread, union kjvm_slot *args);
	unsigned int flags;
	struct kjvm_event_field field;
};

/* Sets a native's result: a boolean, byte, char, short or int, or a float's bits. */
static inline int kjvm_return_int(struct kjvm_thread *thread, s32 value)
{
	thread->result.bits = (u32)value;
	return 0;
}

/* Sets a native's result: a long, or a double's bits. */
static inline int kjvm_return_long(struct kjvm_thread *thread, s64 value)
{
	thread->result.j = value;
	return 0;
}

static inline int kjvm_return_ref(struct kjvm_thread *thread, jref value)
{
	thread->result.bits = kjvm_offset_of(value);
	return 0;
}

/* Returns a newly allocated @value. A null @value means that the allocation threw. */
static inline int kjvm_return_new(struct kjvm_thread *thread, jref value)
{
	return value ? kjvm_return_ref(thread, value) : -KJVM_THROWN;
}

#endif
