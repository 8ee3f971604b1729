/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The VM stack. It grows upward, in slots of 8 bytes:
 *
 *   ... | caller's slots | struct kjvm_frame | locals | operands | ...
 *                                            ^ fp
 *
 * A long or a double has two slots, as in the class file, and uses the first.
 * A frame without a method is a task's (runtime/task.h).
 */
#ifndef KJVM_RUNTIME_FRAME_H
#define KJVM_RUNTIME_FRAME_H

#include "object/class.h"

/* A 32-bit value uses only the low half of a slot. A float or a double is stored as its bits. */
union kjvm_slot {
	u64 bits;
	s64 j;
	s32 i;
	u32 u;
	jref ref;
};

static inline union kjvm_slot kjvm_ref_slot(jref ref)
{
	return (union kjvm_slot){ .bits = kjvm_offset_of(ref) };
}

struct kjvm_frame {
	union kjvm_slot *caller_fp;	/* NULL in a thread's first frame */
	struct kjvm_insn *caller_pc;	/* the instruction that made this frame */
	struct kjvm_method *method;
};

#define KJVM_FRAME_SLOTS (sizeof(struct kjvm_frame) / sizeof(union kjvm_slot))

static __always_inline struct kjvm_frame *kjvm_frame_of(union kjvm_slot *fp)
{
	return (struct kjvm_frame *)fp - 1;
}

/* One activation, for walking a stack from its top. */
struct kjvm_walk {
	union kjvm_slot *fp;
	struct kjvm_insn *pc;
	struct kjvm_method *method;
};

struct kjvm_thread;

/* @thread must be the caller's own, unless the VM is in a pause. Frames of tasks are skipped. */
bool kjvm_walk_first(struct kjvm_walk *walk, const struct kjvm_thread *thread);
bool kjvm_walk_next(struct kjvm_walk *walk);

/* The bytecode index; KJVM_NATIVE_BCI in a native method. */
#define KJVM_NATIVE_BCI (-1)
int kjvm_walk_bci(const struct kjvm_walk *walk);

#define kjvm_for_each_frame(walk, thread) \
	for (bool more = kjvm_walk_first(walk, thread); more; more = kjvm_walk_next(walk))

#define kjvm_for_each_frame_above(walk, thread, bottom) \
	for (bool more = kjvm_walk_first(walk, thread); more && (walk)->fp > (bottom); \
	     more = kjvm_walk_next(walk))

#endif
