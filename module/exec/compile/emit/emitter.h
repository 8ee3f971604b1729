/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the back end share.
 *
 * One pass over the blocks allocates registers and writes instructions. A value that loses its
 * register is simply forgotten there. If it turns out to be needed again, it is marked as spilled,
 * and a store that was left waiting after its definition becomes real. So a value is stored at most
 * once, and never on a path that only uses it.
 */
#ifndef KJVM_EXEC_COMPILE_EMIT_EMITTER_H
#define KJVM_EXEC_COMPILE_EMIT_EMITTER_H

#include <linux/bitmap.h>

#include "exec/compile/emit/emit.h"

#define NR_REGISTERS	BPF_REG_10
#define NO_REGISTER	NR_REGISTERS
#define ALL_REGISTERS	GENMASK(NR_REGISTERS - 1, 0)

/* A call keeps r6 to r9, and overwrites the others. */
#define KEPT_BY_CALLS	GENMASK(BPF_REG_9, BPF_REG_6)

/* An opcode that eBPF does not have. */
#define KJVM_LABEL	0

/**
 * struct kjvm_asm - one eBPF instruction, or a label
 * @next: in the program
 * @insn: complete, but for the two members below
 * @high: the high half of a 64-bit constant
 * @at: its index in the finished program; before that, whether a label is jumped to
 * @target: the label of a jump
 * @spill: the value whose word of the stack a load or a store names
 */
struct kjvm_asm {
	struct kjvm_asm *next;
	struct bpf_insn insn;
	u32 high, at;
	struct kjvm_asm *target;
	const struct kjvm_node *spill;
};

struct kjvm_asm_list {
	struct kjvm_asm *first, **tail;
};

/* Nodes have positions, which rise in the order of the blocks. */
struct kjvm_value_use {
	struct kjvm_value_use *next;
	u32 position, weight;
};

/**
 * struct kjvm_value - what the back end knows of a node
 * @uses: those by nodes that are yet to come, in order; snapshots need no register
 * @last_use: the end of that list
 * @phi: a phi of which it is an input, or NULL
 * @start: its position
 * @end: the last position at which it may be live
 * @last_here: the position of its last use in the block at hand, or an earlier position
 * @bit: its number in the sets of live values, if another block uses it; otherwise 0
 * @word: its enum kjvm_stack_word, once those are assigned
 * @spilled: it needs a word
 */
struct kjvm_value {
	struct kjvm_value_use *uses, *last_use;
	struct kjvm_node *phi;
	u32 start, end, last_here, bit;
	u8 word;
	bool spilled;
};

struct kjvm_registers {
	struct kjvm_node *holds[NR_REGISTERS];
};

/**
 * struct kjvm_block_code - what the back end knows of a block
 * @label: its start
 * @code: its instructions
 * @start: the position of its phis
 * @end: the position of the moves on its edge
 * @live_in: the values that are live at its start, its phis apart
 * @live_out: those at its end
 * @at_start: what the registers hold
 * @at_end: likewise
 */
struct kjvm_block_code {
	struct kjvm_asm *label;
	struct kjvm_asm_list code;
	u32 start, end;
	unsigned long *live_in, *live_out;
	struct kjvm_registers at_start, at_end;
};

/*
 * An exit, and where the values of its snapshot are. Those without a register are in their words.
 */
struct kjvm_pending_exit {
	struct kjvm_pending_exit *next;
	const struct kjvm_snapshot *snapshot;
	enum kjvm_exit_reason reason;
	bool half_saved;
	struct kjvm_registers registers;
	struct kjvm_asm *label;
};

struct kjvm_cell_list {
	struct kjvm_cell_list *next;
	struct kjvm_bpf_cell cell;
};

/**
 * struct kjvm_backend - the state of the back end
 * @g: the graph
 * @values: by the nodes' ids
 * @blocks: by their numbers
 * @by_bit: the node for each bit in the sets of live values
 * @nr_bits: the size of those sets
 * @block: the block at hand
 * @position: that of the node at hand
 * @registers: what they hold now
 * @pinned: a bit for each register that the node at hand needs
 * @saved_by_exits: a bit for each register that some exit needs
 * @calls: the positions of the calls that are yet to come, in order
 * @out: where instructions go
 * @cold: the rare paths, which come after all blocks
 * @save_all: the label at which an exit stores every register
 * @save_rest: the same, if those that calls overwrite are stored already
 * @exits: the newest first
 * @nr_exits: how many
 * @cells: the variables that the program may touch
 * @nr_cells: how many
 * @uses_classes: whether it indexes the table of classes
 * @nr_words: the size of its frame on the C stack
 * @spare: stands in for an instruction after a failure
 */
struct kjvm_backend {
	struct kjvm_graph *g;
	struct kjvm_value *values;
	struct kjvm_block_code *blocks;
	struct kjvm_node **by_bit;
	u32 nr_bits;

	struct kjvm_ir_block *block;
	u32 position;
	struct kjvm_registers registers;
	u32 pinned, saved_by_exits;
	struct kjvm_value_use *calls;

	struct kjvm_asm_list *out, cold;
	struct kjvm_asm *save_all, *save_rest;
	struct kjvm_pending_exit *exits;
	u32 nr_exits;
	struct kjvm_cell_list *cells;
	u32 nr_cells;
	bool uses_classes;
	u32 nr_words;
	struct kjvm_asm spare;
};

static inline struct kjvm_value *kjvm_value_of(const struct kjvm_backend *e,
					       const struct kjvm_node *node)
{
	return &e->values[node->id];
}

static inline struct kjvm_block_code *kjvm_code_of(const struct kjvm_backend *e,
						   const struct kjvm_ir_block *block)
{
	return &e->blocks[block->number];
}

/* Returns NO_REGISTER if none has @node. */
static inline u32 kjvm_register_of(const struct kjvm_registers *registers,
				   const struct kjvm_node *node)
{
	u32 r = 0;

	while (r < NR_REGISTERS && registers->holds[r] != node)
		r++;
	return r;
}

static inline s16 kjvm_word_offset(u32 word)
{
	return -(s32)(word * sizeof(u64));
}

/* The index of @from among the predecessors of its one successor. */
static inline u32 kjvm_edge_index(const struct kjvm_ir_block *from)
{
	u32 i = 0;

	while (from->successors[0]->predecessors[i] != from)
		i++;
	return i;
}

/* asm.c */

void kjvm_asm_init(struct kjvm_asm_list *list);
struct kjvm_asm *kjvm_asm(struct kjvm_backend *e, u8 code, u32 dst, u32 src, s16 offset, s32 imm);

/* A label is made first, and placed later. */
struct kjvm_asm *kjvm_new_label(struct kjvm_backend *e);
void kjvm_place_label(struct kjvm_backend *e, struct kjvm_asm *label);
void kjvm_goto(struct kjvm_backend *e, struct kjvm_asm *label);

struct kjvm_asm *kjvm_emit_constant(struct kjvm_backend *e, u32 r, s64 constant);
void kjvm_copy_register(struct kjvm_backend *e, u32 to, u32 from);
struct kjvm_asm *kjvm_load_word(struct kjvm_backend *e, u32 r, u32 word);
struct kjvm_asm *kjvm_store_word(struct kjvm_backend *e, u32 word, u32 r);
void kjvm_call_function(struct kjvm_backend *e, const struct kjvm_bpf_function *function);

/* Joins the blocks, shortens the jumps, and returns the program with its length, or NULL. */
struct bpf_insn *kjvm_assemble(struct kjvm_backend *e, u32 *count);

/* liveness.c */

void kjvm_find_live_values(struct kjvm_backend *e);

/* Prepares kjvm_is_needed_later() for the block at hand. */
void kjvm_find_last_uses(struct kjvm_backend *e);

/* Is @node needed after the node at hand? */
bool kjvm_is_needed_later(const struct kjvm_backend *e, const struct kjvm_node *node);

/* The position of the next use of @node by a later node; U32_MAX if there is none. */
u32 kjvm_next_use(const struct kjvm_backend *e, const struct kjvm_node *node);

static inline bool kjvm_is_in_set(const struct kjvm_backend *e, const struct kjvm_node *node,
				  const unsigned long *set)
{
	return test_bit(kjvm_value_of(e, node)->bit, set);
}

/* words.c */

/* Gives a word of the stack to each value that is spilled. */
void kjvm_assign_words(struct kjvm_backend *e);

/* registers.c */

/* Loads @node, which need not be in a register, into @r. It does not record that. */
void kjvm_fetch_value(struct kjvm_backend *e, u32 r, struct kjvm_node *node);

/* Returns a pinned register that holds @node. */
u32 kjvm_use_register(struct kjvm_backend *e, struct kjvm_node *node);

/* Returns a pinned register for the value of @node, which may be NULL for a temporary one. */
u32 kjvm_new_register(struct kjvm_backend *e, const struct kjvm_node *node);

/* The same, but it starts as a copy of @input, whose own register it is if that is free. */
u32 kjvm_register_like(struct kjvm_backend *e, const struct kjvm_node *node,
		       struct kjvm_node *input, bool wide);

/* Records that @r now holds @node. */
void kjvm_define(struct kjvm_backend *e, struct kjvm_node *node, u32 r);

/* Ends the node at hand: frees the registers of the values that it was the last to need. */
void kjvm_release_registers(struct kjvm_backend *e);

/* moves.c */

/* One of several moves that happen as if at once: of @value, to register @to or to @phi's word. */
struct kjvm_move {
	struct kjvm_node *value, *phi;
	u8 to, from;
};

/* The values are where the emitter's registers say. Those are not updated. */
void kjvm_move_at_once(struct kjvm_backend *e, struct kjvm_move *moves, u32 count);

/* edges.c */

/* Chooses what the registers hold at the start of the block at hand, and completes its edges. */
void kjvm_begin_block(struct kjvm_backend *e);
void kjvm_end_block(struct kjvm_backend *e);

/* exits.c */

/*
 * Returns the label at which the exit of @node starts, with the registers as they are now. If
 * @half_saved, those that a call overwrites will be in their words already.
 */
struct kjvm_asm *kjvm_exit_label(struct kjvm_backend *e, const struct kjvm_node *node,
				 bool half_saved);

/* Writes the code that all exits share. */
void kjvm_emit_exit_path(struct kjvm_backend *e, const struct kjvm_unit *unit);

/* Returns a unit that has its tables and no code yet, or NULL. */
struct kjvm_unit *kjvm_new_unit(struct kjvm_backend *e);

/* select.c */

void kjvm_emit_node(struct kjvm_backend *e, struct kjvm_node *node);

#endif
