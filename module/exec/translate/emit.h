/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The translator's second pass, which emits the instructions.
 *
 * It simulates the operand stack. A bytecode that only pushes a local or a constant emits
 * nothing: the simulated stack records where the value is, and the instruction that pops it
 * reads it from there. So "iload_1; iload_2; iadd" becomes one IADD of slots 1 and 2. Such
 * an operand is called deferred. To spill it is to emit the move that puts it into its own
 * stack slot. All operands are spilled at the end of a basic block.
 *
 * The first failure is kept in @status. After it, instructions are written to @spare and
 * thrown away, so only the loop over the bytecodes has to check for failure.
 */
#ifndef KJVM_EXEC_TRANSLATE_EMIT_H
#define KJVM_EXEC_TRANSLATE_EMIT_H

#include "exec/code/op_info.h"
#include "exec/translate/flow.h"

#define NO_SLOT		U16_MAX
#define SECOND_HALF	(U16_MAX - 1)	/* of a long or a double: there is nothing to move */

/* A value on the operand stack: a constant if @slot is NO_SLOT. */
struct kjvm_operand {
	s64 constant;
	u16 slot;
};

/* A jump whose target has yet to be translated. */
struct kjvm_fixup {
	struct kjvm_fixup *next;
	const struct kjvm_block *target;
	u32 insn;		/* that jumps */
	u32 field;		/* the offset of its s32 in the code, in bytes */
};

struct kjvm_emitter {
	struct kjvm_flow flow;
	struct kjvm_arena arena;
	struct kjvm_method *method;
	const u8 *code;
	int status;

	/* The place being translated. @state describes the frame before the bytecode at @bci. */
	struct kjvm_block *block;
	const struct kjvm_block *next_block;	/* in the order of translation */
	u32 bci, next_bci;
	struct kjvm_frame_state state;
	struct kjvm_operand *operands;		/* by slot; those below @top count */
	u32 top;
	u32 acc_slot;		/* whose value the accumulator has, or NO_SLOT */
	u32 producer;		/* the last instruction, plus one, if it wrote @acc_slot */
	u32 since_poll;

	struct kjvm_insn *insns;
	struct kjvm_position *positions;
	u32 nr_insns, max_insns;
	u32 *maps;
	u32 map_words, nr_map_words, max_map_words;
	struct kjvm_fixup *fixups;
	struct kjvm_insn spare[2];
};

/* Appends @units zeroed units. The pointer is valid until the next unit is appended. */
struct kjvm_insn *kjvm_emit_units(struct kjvm_emitter *e, u32 units);

/* An instruction that reads slot @b, through the accumulator if it can. @b may be NO_SLOT. */
struct kjvm_insn *kjvm_emit(struct kjvm_emitter *e, enum kjvm_op op, u32 b);

/* Pushes a value of @slots slots, and makes it the result of @insn, the last instruction. */
void kjvm_emit_result(struct kjvm_emitter *e, struct kjvm_insn *insn, u32 slots);

void kjvm_push_slot(struct kjvm_emitter *e, u32 slot, u32 slots);
void kjvm_push_constant(struct kjvm_emitter *e, s64 constant, u32 slots);

/* The operand @depth slots from the top; the topmost slot has depth 1. */
static inline struct kjvm_operand *kjvm_peek(struct kjvm_emitter *e, u32 depth)
{
	return &e->operands[e->top - depth];
}

static inline bool kjvm_is_constant(const struct kjvm_operand *operand)
{
	return operand->slot == NO_SLOT;
}

/* The slot from which to read the operand at @depth. A constant is spilled first. */
u32 kjvm_slot_of(struct kjvm_emitter *e, u32 depth);

/* Spills the operands from slot @from up to, but not including, slot @to. */
void kjvm_spill_operands(struct kjvm_emitter *e, u32 from, u32 to);

/*
 * Call this before changing a local. It spills the deferred operands that refer to the
 * local, so that they keep the old value, as in "i + i++".
 */
void kjvm_detach_local(struct kjvm_emitter *e, u32 local, u32 slots);

void kjvm_emit_store(struct kjvm_emitter *e, u32 local, u32 slots);
void kjvm_emit_shuffle(struct kjvm_emitter *e, u8 bytecode);

/*
 * emit_flow.c. kjvm_emit_compare_and_branch() returns true if it has translated the branch
 * after the comparison too, and false if it has emitted nothing.
 */
void kjvm_emit_branch(struct kjvm_emitter *e, u8 bytecode);
bool kjvm_emit_compare_and_branch(struct kjvm_emitter *e, u8 bytecode);
void kjvm_emit_goto(struct kjvm_emitter *e, const struct kjvm_block *target);
void kjvm_emit_switch(struct kjvm_emitter *e);
void kjvm_emit_subroutine(struct kjvm_emitter *e, u8 bytecode);
void kjvm_emit_return(struct kjvm_emitter *e, u8 bytecode);

/* gates.c. Returns whether the method has got any. */
bool kjvm_add_gates(struct kjvm_emitter *e);

/* emit_calls.c */
void kjvm_emit_invoke(struct kjvm_emitter *e, u8 bytecode);

/* emit_values.c: every other bytecode. */
void kjvm_emit_value(struct kjvm_emitter *e, u8 bytecode);

/* Truncates the top operand, an int, to a boolean, byte, char or short if @type is one. */
void kjvm_emit_narrow(struct kjvm_emitter *e, enum kjvm_type type);

#endif
