/* SPDX-License-Identifier: GPL-2.0 */
/* The table of exec/code/ops.h as data, and the layout of instructions that it implies. */
#ifndef KJVM_EXEC_CODE_OP_INFO_H
#define KJVM_EXEC_CODE_OP_INFO_H

#include "exec/code/ops.h"
#include "gc/heap.h"
#include "runtime/stack/code.h"

/* What the member a, b or c of an instruction means. */
enum kjvm_operand_kind {
	OPERAND_NO,		/* nothing */
	OPERAND_NUMBER,		/* a number, not a slot */
	OPERAND_INT,		/* a slot that holds a value of this type */
	OPERAND_LONG,
	OPERAND_FLOAT,
	OPERAND_DOUBLE,
	OPERAND_REF,
	OPERAND_ANY,		/* a slot whose type only the bytecode tells */
	OPERAND_RANGE,		/* the first of several slots; the bytecode tells how many */
	OPERAND_PENDING,	/* a slot or 0, whose use is known once the site is resolved */
	OPERAND_FRAME,		/* the slot at which the callee's frame starts */
};

/* Which member of the union at the end of an instruction counts. */
enum kjvm_data_kind {
	DATA_NO,
	DATA_CONSTANT,
	DATA_IMMEDIATE,
	DATA_OFFSET,
	DATA_ADDRESS,
	DATA_CLASS,
	DATA_METHOD,
	DATA_JUMPS,	/* c jumps follow the instruction, for the keys from the immediate up */
	DATA_CASES,	/* c of struct kjvm_case follow the instruction, sorted by key */
	DATA_GATE,	/* the instruction is the start of a struct kjvm_gate */
};

/*
 * What an operation may do beside reading and writing slots. Objects can move at three times:
 * during an instruction with MAY_COLLECT, which may then run again; when an exception is thrown;
 * and at a poll, which is between two instructions. A poll throws if the thread is being stopped.
 * MAY_JUMP and ENDS_FLOW each end a basic block.
 */
enum kjvm_effect {
	MAY_THROW	= BIT(0),
	MAY_COLLECT	= BIT(1),	/* is a GC point, and may sleep */
	MAY_ALLOCATE	= BIT(2),
	MAY_CALL	= BIT(3),	/* may run any Java code */
	MAY_FALL_BACK	= BIT(4),	/* stands in for a call, which it makes in rare cases */
	MAY_JUMP	= BIT(5),	/* has a jump, and polls when it takes that */
	MAY_POLL	= BIT(6),	/* polls even without jumping */
	MAY_LOAD	= BIT(7),	/* reads a field, a static or an element that can change */
	MAY_STORE	= BIT(8),	/* writes one */
	ORDERS_MEMORY	= BIT(9),	/* is a memory barrier of some kind */
	NEEDS_FPU	= BIT(10),
	ENDS_FLOW	= BIT(11),	/* never goes on to the next instruction */

	LIKE_NEW	= MAY_ALLOCATE | MAY_COLLECT | MAY_THROW,
	LIKE_LOCK	= MAY_COLLECT | MAY_THROW | ORDERS_MEMORY,
	LIKE_RETURN	= MAY_POLL | ENDS_FLOW,
	LIKE_CALL	= MAY_CALL | LIKE_NEW | MAY_POLL | MAY_LOAD | MAY_STORE | ORDERS_MEMORY,
	LIKE_STUB	= LIKE_CALL | ENDS_FLOW,
};

/**
 * struct kjvm_op_info - one row of the table
 * @result: the enum kjvm_operand_kind of what it writes to slot a
 * @a: the enum kjvm_operand_kind of what it reads there
 * @b: the same for b
 * @c: the same for c
 * @data: an enum kjvm_data_kind
 * @effects: of enum kjvm_effect
 * @with_constant: the operation that takes a constant in place of slot c
 * @swapped: the operation that does the same when b and c are swapped
 * @negated: the branch that jumps when this one does not
 * @cached: the operation that first checks that the receiver's class is the cached one
 * @native: the same call, of a method that is written in C
 * @with_regions: the same store, with the barrier for KJVM_BARRIER_REGIONS
 * @first: of a fused operation, all but its last part; this may be fused itself
 * @second: of a fused operation, its last part, with KJVM_ACC if that part must have the flag
 *
 * @with_constant and the members after it are OP_NONE where there is no such operation.
 */
struct kjvm_op_info {
	u8 result, a, b, c, data;
	u16 effects;
	u16 with_constant, swapped, negated, cached, native, with_regions;
	u16 first, second;
};

/* Both opcodes of an operation, with and without KJVM_ACC, share a row. */
#define KJVM_OP_ROW(op) ((op) >> 1)

extern const struct kjvm_op_info kjvm_op_table[KJVM_OP_ROW(KJVM_NR_OPS)];

static inline const struct kjvm_op_info *kjvm_op_info(enum kjvm_op op)
{
	return &kjvm_op_table[KJVM_OP_ROW(op)];
}

/* Such as "IADD_K" or "GET_32_INTO_RETURN". */
const char *kjvm_op_name(enum kjvm_op op);

/*
 * Stores the plain operations of which @op is fused, or @op alone, and returns their number.
 * Those that take their operand from the accumulator have KJVM_ACC.
 */
u32 kjvm_op_parts(enum kjvm_op op, enum kjvm_op parts[KJVM_LONGEST_FUSION]);

/* The operation of @insn itself: without KJVM_ACC, and without what it has been fused with. */
static inline enum kjvm_op kjvm_own_op(const struct kjvm_insn *insn)
{
	/*
	 * Pairs with the release in kjvm_publish(). The caller may go on to fuse an earlier
	 * instruction with this one, and a thread that runs that fusion never loads this opcode.
	 * It must still see the operands that were written before this opcode was published.
	 */
	enum kjvm_op op = smp_load_acquire(&insn->op) & ~KJVM_ACC;

	while (kjvm_op_info(op)->first)
		op = kjvm_op_info(op)->first;
	return op;
}

/*
 * Code is an array of struct kjvm_insn, which are called units. Most instructions are one unit.
 *
 * A call, and whatever stands in for one, is two. In the first, a is the slot for the result and
 * b that of the first argument. The second has the slots of three more arguments. A unit of
 * ARGUMENTS follows for each further four. An argument that is not needed names slot 0.
 */
#define KJVM_CALL_UNITS 2
#define KJVM_GATE_UNITS 2

static inline bool kjvm_op_has_call_layout(enum kjvm_op op)
{
	return kjvm_op_info(op)->c == OPERAND_FRAME;
}

/* The number of units of @insn, with the further arguments of a call or the table of a switch. */
u32 kjvm_insn_units(const struct kjvm_insn *insn);

/* The slot of a call's argument. @n counts slots, so a long counts twice. */
u32 kjvm_call_argument(const struct kjvm_insn *call, u32 n);

/*
 * What a CALL_VIRTUAL or a CALL_INTERFACE calls. NULL if @class does not implement the interface.
 */
static __always_inline struct kjvm_method *kjvm_call_target(const struct kjvm_class *class,
							    const struct kjvm_insn *call)
{
	const struct kjvm_itable_entry *entry;

	if (!call[1].interface_id)
		return kjvm_vtable_entry(class, call[1].table_index);
	entry = kjvm_find_interface(class, call[1].interface_id);
	return entry ? kjvm_vtable_entry(class, entry->start + call[1].table_index) : NULL;
}

/* The indexes in more_args at which OP_APPEND_CHAR and OP_APPEND_STRING find these offsets. */
enum { KJVM_BUILDER_VALUE, KJVM_BUILDER_CODER, KJVM_BUILDER_COUNT };

/* A case of a switch. The jump is in bytes, from the switch instruction. */
struct kjvm_case {
	s32 key;
	s32 jump;
};

/* How many cases @insn has, the default apart: 0 unless it is a switch. */
u32 kjvm_nr_cases(const struct kjvm_insn *insn);
struct kjvm_case kjvm_case_of(const struct kjvm_insn *insn, u32 i);

/* The operations that read and write one type of value. Only @setter can be OP_NONE. */
struct kjvm_access_ops {
	u16 get, get_static, load, load_constant, load_swapped, getter;
	u16 put, put_static, store, setter;
};

extern const struct kjvm_access_ops kjvm_access_ops[KJVM_NR_TYPES];

/* The form of the store @op that has the barrier which @heap needs. */
static inline enum kjvm_op kjvm_with_barrier(enum kjvm_op op, const struct kjvm_heap *heap)
{
	return heap->barrier == KJVM_BARRIER_REGIONS ? kjvm_op_info(op)->with_regions ?: op : op;
}

#endif
