/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A unit is the compiled code of one method or of one loop, with all that was inlined into it.
 * Documentation/internals/compiler.md explains the design.
 *
 * Compiled code has no GC point. Before anything collects, sleeps or looks at the stack, the code
 * takes an exit, which writes out the frames that the interpreter would have had.
 */
#ifndef KJVM_EXEC_COMPILED_UNIT_H
#define KJVM_EXEC_COMPILED_UNIT_H

#include <linux/filter.h>

#include "exec/code/gate.h"
#include "runtime/thread.h"

/* What compiled code returns. Its arguments are the thread, and the base of its first frame. */
enum kjvm_ending {
	KJVM_ENDED_BY_RETURN,	/* its result is in slot 0 */
	KJVM_ENDED_BY_EXIT,	/* its frames are on the VM stack, for the interpreter */
};

/* The 8-byte words of compiled code's frame on the C stack. Word n is n words below r10. */
enum kjvm_stack_word {
	KJVM_WORD_EXIT = 1,	/* the number of the exit that is being taken */
	KJVM_WORD_THREAD,
	KJVM_WORD_FRAME,
	KJVM_WORD_REGISTERS,	/* r0 to r9, at an exit */
	KJVM_WORD_SPILLS = KJVM_WORD_REGISTERS + BPF_REG_10,
	KJVM_LAST_WORD = MAX_BPF_STACK / sizeof(u64),
};

enum kjvm_exit_reason {
	KJVM_EXIT_PLANNED,	/* for a pause, an exception, the end of the loop, and so on */
	KJVM_EXIT_CALL,		/* a method that this unit called has taken an exit */
	KJVM_EXIT_UNSEEN,	/* an instruction or a receiver that had not been seen before */
	KJVM_EXIT_HOISTED,	/* a check has failed that was moved out of its loop */
};

/* One frame of a unit. The first is that of the compiled method itself. */
struct kjvm_inlined {
	struct kjvm_method *method;
	struct kjvm_insn *call;		/* in the caller */
	u16 caller;			/* an index in the unit's frames */
	u16 base;			/* in slots, from the base of the first frame */
};

enum kjvm_source {
	KJVM_FROM_WORD,		/* an enum kjvm_stack_word */
	KJVM_FROM_CONSTANT,	/* an index in the unit's constants */
	KJVM_FROM_OBJECT,	/* the number of an object that the exit rebuilds, from 1 */
};

/* Two places in an object that are no fields. */
enum {
	KJVM_PLACE_CACHE, /* the value is the address of the static that has the small boxes */
	KJVM_PLACE_LOCK, /* the value is the base of the frame that has locked the object */
};

/* One value that an exit writes: to a slot, or to a field of an object that it rebuilds. */
struct kjvm_write {
	u16 place; /* the slot from the base of the first frame, or the field's offset */
	u8 object;		/* the number of that object; 0 for a slot */
	u8 type;		/* the field's enum kjvm_type */
	u16 source : 2;		/* an enum kjvm_source */
	u16 index : 14;
};

/* An exit rebuilds at most this many objects, with at most this many writes that concern them. */
#define KJVM_MAX_REBUILT	8
#define KJVM_MAX_REBUILD_WRITES	128

/* The first @nr_objects writes of an exit write nothing: their values are the objects' classes. */
struct kjvm_unit_exit {
	struct kjvm_insn *pc;
	u32 first_write;
	u16 nr_writes;
	u16 frame;		/* the innermost one */
	u16 taken;		/* counts without a lock */
	u8 reason;
	u8 nr_objects;
};

/**
 * struct kjvm_unit - compiled code, in one allocation with its tables
 * @run: the code
 * @slots: how much of the VM stack its frames can take
 * @work: what a call takes from the countdown to the next poll
 * @node: in one of the lists of struct kjvm_code_cache
 * @gate: where it is entered
 * @program: owns the code
 * @size: the memory of both
 * @id: its number in -XX:+PrintCompilation
 * @class_mask: that of struct kjvm_objects, if the code has it as a constant; otherwise 0
 * @nr_classes: the length of @classes
 * @classes: the code is valid for as long as none of these classes is unloaded
 * @frames: for its exits
 * @constants: likewise
 * @exits: by their numbers
 * @writes: of all exits
 */
struct kjvm_unit {
	unsigned int (*run)(const void *thread, const struct bpf_insn *fp);
	u32 slots, work;
	struct list_head node;
	struct kjvm_gate *gate;
	struct bpf_prog *program;
	u32 size, id, class_mask;
	u32 nr_classes;
	const struct kjvm_class **classes;
	struct kjvm_inlined *frames;
	s64 *constants;
	struct kjvm_unit_exit *exits;
	struct kjvm_write *writes;
};

#endif
