/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A translated method. The instructions are exec/'s business; the runtime
 * needs to know where each came from and which slots hold references there.
 */
#ifndef KJVM_RUNTIME_CODE_H
#define KJVM_RUNTIME_CODE_H

#include "object/class.h"

struct kjvm_thread;
struct kjvm_vm;

/*
 * An instruction. In general @a is the slot that it writes, and @b and @c are
 * those that it reads. Resolving a site fills in the second half, then
 * publishes @op by a release store.
 */
struct kjvm_insn {
	union {
		struct {
			u16 op;
			u16 a, b, c;
		};
		struct {			/* the second unit of a call */
			u16 args[3];
			u16 table_index;
		};
	};
	union {
		s64 constant;
		struct {
			s32 immediate;
			s32 jump;		/* in bytes, from this instruction */
		};
		u32 offset;			/* of a field */
		void *address;
		struct kjvm_class *class;
		struct kjvm_method *method;
		struct {			/* the second unit of a call */
			u32 cached_class;
			u32 interface_id;
		};
		u16 more_args[4];
	};
};

/* The state before one instruction. */
struct kjvm_position {
	u16 bci;
	u16 context : 15;	/* which copy of a subroutine this is; 0 outside any */
	u16 starts_insn : 1;	/* the unit is not the rest of a call or of a switch */
	u32 map;		/* where in @maps its bit for each slot starts */
};

/* One entry of the exception table, in one context. */
struct kjvm_catch {
	struct kjvm_class *class;	/* NULL until it is needed; an ERR_PTR() once given up */
	u32 target;			/* an index in @insns */
};

/* One allocation. Only sites and @catches change once it is published. */
struct kjvm_code {
	struct kjvm_position *positions;
	struct kjvm_catch *catches;
	u32 *maps;
	u32 frame_slots;
	u32 nr_insns;
	struct kjvm_insn insns[];
};

/* NULL if @pc is not in @method's translation, but in a stub that all methods share. */
static inline const struct kjvm_position *kjvm_position_of(const struct kjvm_method *method,
							   const struct kjvm_insn *pc)
{
	const struct kjvm_code *code = READ_ONCE(method->code);

	if (!code || pc < code->insns || pc >= code->insns + code->nr_insns)
		return NULL;
	return &code->positions[pc - code->insns];
}

/*
 * Frees the translation of a @method that has no frame, and that no thread can call
 * meanwhile. So nothing but its own entry and frames may point into a translation.
 */
void kjvm_discard_code(struct kjvm_vm *vm, struct kjvm_method *method);

/* That for every method of the library that has no frame. A GC point; returns 0 or -EINTR. */
int kjvm_discard_boot_code(struct kjvm_thread *thread);

#endif
