/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every analysis of bytecode needs to know about one instruction: where it can jump, and
 * what it does to the height of the operand stack. The verifier, the translator and the messages
 * of NullPointerException all use this.
 */
#ifndef KJVM_CLASSFILE_FLOW_H
#define KJVM_CLASSFILE_FLOW_H

#include "classfile/classfile.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

/* The places that an instruction can jump to. A branch is like a switch with only a default. */
struct kjvm_targets {
	struct kjvm_switch table;
	u32 count;
};

/*
 * The targets of the instruction at @bci: one for a branch or a jsr, the default and then the
 * cases for a switch, and none for any other. The next instruction and exception handlers are
 * not among them.
 */
static inline struct kjvm_targets kjvm_bytecode_targets(const u8 *code, u32 bci)
{
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[code[bci]];
	struct kjvm_targets targets = {};

	if (info->flags & BC_BRANCHES) {
		targets.table.default_target = kjvm_bytecode_target(code, bci);
		targets.count = 1;
	} else if (info->format == BC_FORMAT_SWITCH) {
		targets.table = kjvm_bytecode_switch(code, bci);
		targets.count = 1 + targets.table.count;
	}
	return targets;
}

static inline u32 kjvm_target(const struct kjvm_targets *targets, u32 i)
{
	return i ? kjvm_switch_target(&targets->table, i - 1) : targets->table.default_target;
}

static inline bool kjvm_is_jsr(enum kjvm_bytecode bytecode)
{
	return bytecode == BC_jsr || bytecode == BC_jsr_w;
}

/* The slots that an instruction pops and pushes. A long or a double is two slots. */
struct kjvm_stack_effect {
	u16 pops, pushes;
	enum kjvm_type pushed;	/* only for an instruction with BC_VARIES */
};

/* For an instruction with BC_VARIES. */
struct kjvm_stack_effect kjvm_varying_effect(const struct kjvm_classfile *file, const u8 *code,
					     u32 bci);

/* The instruction at @bci must meet the static constraints (JVMS 4.9.1). */
static inline struct kjvm_stack_effect kjvm_stack_effect(const struct kjvm_classfile *file,
							 const u8 *code, u32 bci)
{
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[kjvm_bytecode_at(code, bci)];

	if (info->flags & BC_VARIES)
		return kjvm_varying_effect(file, code, bci);
	return (struct kjvm_stack_effect){ info->pops, info->pushes };
}

/*
 * Applies dup, swap, pop or one of their forms to an analysis' picture of the operand stack,
 * which has a u16 for each slot. @operands points to the lowest slot that the instruction pops.
 */
void kjvm_shuffle_slots(const struct kjvm_bytecode_info *info, u16 *operands);

/* The type of the value that an ldc of the constant @index pushes. */
enum kjvm_type kjvm_constant_type(const struct kjvm_classfile *file, u32 index);

#endif
