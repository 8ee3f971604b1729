/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A translated method. exec/ makes and runs the instructions. The runtime only needs to
 * know which bytecode each came from, and which slots hold references there.
 */
#ifndef KJVM_RUNTIME_STACK_CODE_H
#define KJVM_RUNTIME_STACK_CODE_H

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

/* Where an instruction came from, and which slots hold references before it runs. */
struct kjvm_position {
	u16 bci;
	u16 context : 15;	/* which copy of a subroutine this is; 0 outside any */
	u16 starts_insn : 1;	/* the first unit of an instruction */
	u32 map;		/* the index in @maps at which its reference map starts */
};

/* One entry of the exception table, in one context. */
struct kjvm_catch {
	/* NULL until needed; an ERR_PTR() if it failed to resolve */
	struct kjvm_class *class;
	u32 target;			/* an index in @insns */
};

/*
 * One allocation, in which @insns, @catches, @maps and @positions follow each other without
 * gaps. Once the code is published, only the opcodes, the operands of sites and the classes
 * in @catches change.
 */
struct kjvm_code {
	struct kjvm_position *positions;	/* one for each unit of @insns */
	struct kjvm_catch *catches;		/* the exception table, once for each context */
	u32 *maps;				/* the reference maps: a bit for each slot */
	u16 frame_slots;
	bool has_gates;			/* see exec/code/gate.h */
	u32 nr_insns;
	struct kjvm_insn insns[];
};

static inline u32 kjvm_nr_catches(const struct kjvm_code *code)
{
	return (struct kjvm_catch *)code->maps - code->catches;
}

static inline u32 kjvm_nr_map_words(const struct kjvm_code *code)
{
	return (u32 *)code->positions - code->maps;
}

/* Does @slot hold a reference at @position? */
static inline bool kjvm_map_has(const struct kjvm_code *code, const struct kjvm_position *position,
				u32 slot)
{
	return code->maps[position->map + slot / 32] & BIT(slot % 32);
}

/*
 * The code that a frame of @method at @pc is running. Whoever reads a frame finds its code
 * here, and not in @method->code. If the result is NULL, the frame must be at an entry stub:
 * see kjvm_expect_entry_stub().
 */
static inline struct kjvm_code *kjvm_code_at(const struct kjvm_method *method,
					     const struct kjvm_insn *pc)
{
	struct kjvm_code *code = READ_ONCE(method->code);

	return code && pc >= code->insns && pc < code->insns + code->nr_insns ? code : NULL;
}

static inline const struct kjvm_position *kjvm_position_in(const struct kjvm_code *code,
							   const struct kjvm_insn *pc)
{
	return &code->positions[pc - code->insns];
}

/* Returns NULL if kjvm_code_at() does. */
static inline const struct kjvm_position *kjvm_position_of(const struct kjvm_method *method,
							   const struct kjvm_insn *pc)
{
	const struct kjvm_code *code = kjvm_code_at(method, pc);

	return code ? kjvm_position_in(code, pc) : NULL;
}

/*
 * A frame that is not in translated code is at one of two stubs that all methods share: the one
 * that prepares a method for its first call, or the one that runs a native. Such a frame holds
 * only its arguments. Returns 0 if @pc is one of those. Any other @pc is a bug in kjvm, and
 * nobody can tell where the frame's references are: then this calls kjvm_code_fault().
 */
int kjvm_expect_entry_stub(struct kjvm_vm *vm, const struct kjvm_method *method,
			   const struct kjvm_insn *pc);

/* The exit status after kjvm_code_fault(). It is that of a process which has aborted. */
#define KJVM_CODE_FAULT_STATUS 134

/*
 * Reports a bug in kjvm that concerns the code of @method, with a WARN() and on the VM's stderr,
 * and ends the VM. Returns -EINTR. Context: Any task. Does not sleep.
 */
__printf(3, 4)
int kjvm_code_fault(struct kjvm_vm *vm, const struct kjvm_method *method, const char *format, ...);

/*
 * Frees the translation of @method, which must have no frame, and which no thread may call
 * meanwhile. This is safe because only a method's entry and its frames point into its code.
 */
void kjvm_discard_code(struct kjvm_vm *vm, struct kjvm_method *method);

/* Frees the translation of each library method that has no frame. A GC point. 0 or -EINTR. */
int kjvm_discard_boot_code(struct kjvm_thread *thread);

#endif
