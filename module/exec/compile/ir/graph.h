/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The compiler's intermediate form: basic blocks of nodes in SSA form, at about the level of eBPF.
 *
 * A value has no type. It is 64 bits, of which only the low half counts for an int, a float or a
 * reference. Nothing needs to know which values are references, because compiled code has no GC
 * point.
 *
 * The blocks are in one list. Each comes after its predecessors, backward edges apart, and the
 * blocks of a loop are adjacent. A block with phis has only predecessors that end in a plain jump.
 *
 * The first failure is kept in the graph's @status. After it, the functions here return spare
 * nodes and blocks, so only the loops that drive a pass have to check for failure.
 */
#ifndef KJVM_EXEC_COMPILE_IR_GRAPH_H
#define KJVM_EXEC_COMPILE_IR_GRAPH_H

#include "exec/compiled/routines.h"
#include "exec/compiled/unit.h"
#include "lib/containers/arena.h"

/* A condition is a code and two inputs. The code is one of eBPF's, such as BPF_JSLT, or this. */
#define KJVM_JCLEAR 0xf0	/* the negation of BPF_JSET */

enum kjvm_ir_op {
	IR_CONSTANT,	/* is in no block */
	IR_THREAD,
	IR_FRAME,	/* the base of the unit's first frame */
	IR_PHI,		/* has an input for each predecessor */
	IR_ALU,		/* the code is one of eBPF's; BPF_MOV and BPF_END have one input */
	IR_SELECT,	/* in[2] if the condition holds, and otherwise in[3] */
	IR_INDEX,	/* the address for in[0] in the table in[1], whose kind is the code */
	IR_LOAD,	/* of as many bytes as the code says, from in[0] plus the constant */
	IR_STORE,	/* the same, of in[1] */
	IR_FETCH_ADD,	/* the same, but adds in[1] atomically and gives the old value */
	IR_FLOAT,	/* the code is an enum kjvm_float_op; it becomes part of an IR_CALL */
	IR_CALL,	/* the constant is added to the second argument, for a frame */
	IR_GUARD,	/* takes an exit unless the condition holds */
	IR_CALL_IF,	/* a call if the condition holds, and an exit if that call fails */
	IR_POLL,	/* becomes an IR_CALL_IF, once the loop's size is known */
	IR_BRANCH,	/* to the first successor if the condition holds, else to the second */
	IR_EXIT,
	IR_RETURN,
	/* These two exist only while the graph is built, and are in no block. */
	IR_ALIAS,	/* the same value as its replacement, of which more is known */
	IR_VIRTUAL,	/* an object that is not made yet; the code is its index in the state */
};

/* The tables that a number from Java may index. IR_INDEX masks the number, which is the cage. */
enum kjvm_table_kind { KJVM_INDEX_HEAP, KJVM_INDEX_CARDS, KJVM_INDEX_CLASSES };

/* Accesses to different kinds of memory never overlap. */
enum kjvm_memory_kind {
	KJVM_MEMORY_FIXED,	/* never changes while compiled code runs */
	KJVM_MEMORY_PRIVATE,	/* the thread's or its stack; each load is really made */
	KJVM_MEMORY_ELEMENTS,	/* five kinds: by the logarithm of the size, and references */
	KJVM_MEMORY_REFERENCES = KJVM_MEMORY_ELEMENTS + 4,
	KJVM_MEMORY_EVENT,	/* the words of the thread's struct kjvm_event_view */
	KJVM_MEMORY_FIELDS,	/* all the rest, by a hash of the field */
	KJVM_NR_MEMORY_KINDS = 64
};

#define KJVM_NODE_PURE		BIT(0)	/* a call whose result depends only on its inputs */
#define KJVM_NODE_CLOBBERS	BIT(1)	/* after it, any memory may have changed */
#define KJVM_NODE_INITIALIZES	BIT(2)	/* a store to an object that nothing can have read */
#define KJVM_NODE_NEEDS_FPU	BIT(3)	/* must stay after the node that opens the section */
#define KJVM_NODE_PARAMETER	BIT(4)	/* loads a local from the frame at the unit's entry */
#define KJVM_NODE_NOT_NULL	BIT(5)
#define KJVM_NODE_EXACT		BIT(6)	/* unless it is null, its class is exactly @class */
#define KJVM_NODE_LIVE		BIT(7)	/* set by kjvm_tidy() */
#define KJVM_NODE_SAMPLED	BIT(8)

/**
 * struct kjvm_node - one operation, and its value
 * @op: an enum kjvm_ir_op
 * @code: as described there
 * @wide: it computes or compares 64 bits, or a double
 * @memory: the enum kjvm_memory_kind of a load or a store
 * @flags: KJVM_NODE_*
 * @reason: the enum kjvm_exit_reason of its exit
 * @nr_inputs: the length of @in
 * @id: counts from 0
 * @nr_uses: by nodes and snapshots; set by kjvm_tidy()
 * @sample: see exec/compile/build/handles.c; 0 unless it has KJVM_NODE_SAMPLED
 * @constant: as described there
 * @function: of a call
 * @snapshot: of its exit, or NULL
 * @in: its inputs
 * @next: in @block
 * @block: where it is
 * @replacement: the node to use in its place, or NULL
 * @class: its value is null or an instance of this; NULL if nothing is known
 */
struct kjvm_node {
	u8 op, code;
	bool wide;
	u8 memory, reason;
	u16 flags, nr_inputs;
	u32 id, nr_uses, sample;
	s64 constant;
	const struct kjvm_bpf_function *function;
	struct kjvm_snapshot *snapshot;
	struct kjvm_node **in;
	struct kjvm_node *next;
	struct kjvm_ir_block *block;
	struct kjvm_node *replacement;
	const struct kjvm_class *class;
};

struct kjvm_condition {
	u8 code;
	bool wide;
	struct kjvm_node *x, *y;
};

/* A write of an exit. If @value is NULL, @write is complete, with KJVM_FROM_OBJECT. */
struct kjvm_saved {
	struct kjvm_node *value;
	struct kjvm_write write;
};

/* The interpreter's state before the instruction at @pc. It becomes one or more exits. */
struct kjvm_snapshot {
	struct kjvm_insn *pc;
	u16 frame, nr_values, nr_objects;
	bool live;
	struct kjvm_saved values[];
};

/**
 * struct kjvm_ir_block - a basic block. Its phis come first.
 * @first: its first node
 * @tail: where its next node goes
 * @next: in the graph's list
 * @number: its place in that list
 * @nr_predecessors: the length of @predecessors
 * @predecessors: of a loop's header, first the block before the loop
 * @successors: NULL where it has fewer than two
 * @branch: its last node, if it has two successors
 * @loop: the innermost that it is in, or NULL
 * @dominator: the immediate one
 * @rank: its number in a walk of the tree of dominators
 * @nr_dominated: how many blocks it dominates, itself included
 */
struct kjvm_ir_block {
	struct kjvm_node *first, **tail;
	struct kjvm_ir_block *next;
	u32 number, nr_predecessors;
	struct kjvm_ir_block **predecessors;
	struct kjvm_ir_block *successors[2];
	struct kjvm_node *branch;
	struct kjvm_loop *loop;
	struct kjvm_ir_block *dominator;
	u32 rank, nr_dominated;
};

/**
 * struct kjvm_loop - the blocks from @header to @last
 * @header: its only entry
 * @last: in the graph's list
 * @parent: the loop around it, or NULL
 * @next: in the graph's list of loops, where inner loops come first
 * @depth: 1 for an outermost loop
 * @entry: the state just before @header
 * @stores: a bit for each enum kjvm_memory_kind that may change in it
 * @unpolled: work in its inner loops that their polls may not see
 */
struct kjvm_loop {
	struct kjvm_ir_block *header, *last;
	struct kjvm_loop *parent, *next;
	u32 depth;
	struct kjvm_snapshot *entry;
	u64 stores;
	u32 unpolled;
};

#define KJVM_MAX_INLINED	400
#define KJVM_MAX_DEPENDENCIES	64
#define KJVM_CONSTANT_BUCKETS	64

/**
 * struct kjvm_graph - one attempt to compile a unit
 * @vm: its owner
 * @arena: holds all of it
 * @status: 0, -ENOMEM, -EINTR, or -E2BIG past one of the compiler's limits
 * @work: counts the steps of all passes
 * @max_work: the limit for @work
 * @max_memory: that for @arena
 * @gate: where the unit is entered
 * @cautious: a copy of the gate's
 * @mask: a copy of the heap's
 * @class_mask: likewise
 * @first: the entry block
 * @last: the last block that was placed
 * @block: the block to which nodes are added
 * @loops: the first one
 * @thread: the node IR_THREAD
 * @frame: the node IR_FRAME
 * @nr_nodes: so far
 * @nr_blocks: likewise
 * @slots: see struct kjvm_unit
 * @unpolled: see struct kjvm_loop
 * @nr_insns: how many of the interpreter's instructions it stands for
 * @nr_frames: of @frames
 * @nr_classes: of @classes
 * @frames: see struct kjvm_unit
 * @classes: likewise
 * @constants: a hash table, chained through the nodes' @next
 * @spare: stands in for a node after a failure
 * @spare_inputs: its inputs
 * @spare_block: the same for a block
 */
struct kjvm_graph {
	struct kjvm_vm *vm;
	struct kjvm_arena arena;
	int status;
	u32 work, max_work, max_memory;
	struct kjvm_gate *gate;
	bool cautious;
	u32 mask, class_mask;

	struct kjvm_ir_block *first, *last, *block;
	struct kjvm_loop *loops;
	struct kjvm_node *thread, *frame;
	u32 nr_nodes, nr_blocks, slots, unpolled, nr_insns;

	u32 nr_frames, nr_classes;
	struct kjvm_inlined frames[KJVM_MAX_INLINED];
	const struct kjvm_class *classes[KJVM_MAX_DEPENDENCIES];
	struct kjvm_node *constants[KJVM_CONSTANT_BUCKETS];

	struct kjvm_node spare, *spare_inputs[5];
	struct kjvm_ir_block spare_block;
};

#define kjvm_for_each_block(block, g) \
	for (struct kjvm_ir_block *block = (g)->first; block && !(g)->status; block = block->next)

#define kjvm_for_each_block_of(block, loop) \
	for (struct kjvm_ir_block *block = (loop)->header; block != (loop)->last->next; \
	     block = block->next)

#define kjvm_for_each_node(node, block) \
	for (struct kjvm_node *node = (block)->first; node; node = node->next)

#define kjvm_for_each_phi(phi, block) \
	for (struct kjvm_node *phi = (block)->first; phi && phi->op == IR_PHI; phi = phi->next)

/* A pass that moves or removes nodes empties a block, and appends those again that stay. */
static inline struct kjvm_node *kjvm_take_nodes(struct kjvm_ir_block *block)
{
	struct kjvm_node *first = block->first;

	block->first = NULL;
	block->tail = &block->first;
	return first;
}

static inline struct kjvm_node *kjvm_next_taken(struct kjvm_node **rest)
{
	struct kjvm_node *node = *rest;

	if (node)
		*rest = node->next;
	return node;
}

static inline struct kjvm_node *kjvm_actual(struct kjvm_node *node)
{
	while (node->replacement)
		node = node->replacement;
	return node;
}

static inline bool kjvm_is_const(const struct kjvm_node *node)
{
	return node->op == IR_CONSTANT;
}

static inline bool kjvm_dominates(const struct kjvm_ir_block *a, const struct kjvm_ir_block *b)
{
	return b->rank - a->rank < a->nr_dominated;
}

static inline bool kjvm_is_in_loop(const struct kjvm_ir_block *block, const struct kjvm_loop *loop)
{
	return block && block->number >= loop->header->number &&
	       block->number <= loop->last->number;
}

static inline struct kjvm_condition kjvm_condition_of(const struct kjvm_node *node)
{
	return (struct kjvm_condition){ node->code, node->wide, node->in[0], node->in[1] };
}

/* graph.c */

/* Returns NULL without memory. */
struct kjvm_graph *kjvm_new_graph(struct kjvm_vm *vm, struct kjvm_gate *gate);
void kjvm_free_graph(struct kjvm_graph *g);

static inline void kjvm_graph_fail(struct kjvm_graph *g, int status)
{
	g->status = g->status ?: status;
}

/* Counts @steps, and lets the scheduler run. Returns false if the pass has to stop. */
bool kjvm_graph_work(struct kjvm_graph *g, u32 steps);

/* Zeroed memory. Returns NULL after any failure. */
void *kjvm_graph_alloc(struct kjvm_graph *g, size_t count, size_t size);

/* A node that is in no block. Unless it is a phi, it has at most five inputs. */
struct kjvm_node *kjvm_new_node(struct kjvm_graph *g, enum kjvm_ir_op op, u32 nr_inputs);
struct kjvm_node *kjvm_append(struct kjvm_ir_block *block, struct kjvm_node *node);

struct kjvm_ir_block *kjvm_new_block(struct kjvm_graph *g);

/* Adds @block to the list, and makes it the one to which nodes are added. */
void kjvm_place_block(struct kjvm_graph *g, struct kjvm_ir_block *block, struct kjvm_loop *loop);

/* Returns a new block whose one predecessor is @from, as its successor number @i. */
struct kjvm_ir_block *kjvm_new_successor(struct kjvm_graph *g, struct kjvm_ir_block *from, u32 i);

void kjvm_find_dominators(struct kjvm_graph *g);

/* Does every path through @loop that comes back to its header pass through @block? */
bool kjvm_runs_every_time(const struct kjvm_ir_block *block, const struct kjvm_loop *loop);

/* nodes.c. These add a node to the current block, unless a simpler one has the same value. */

struct kjvm_node *kjvm_const(struct kjvm_graph *g, s64 constant);

static inline struct kjvm_node *kjvm_pointer(struct kjvm_graph *g, const void *address)
{
	return kjvm_const(g, (long)address);
}

struct kjvm_node *kjvm_alu(struct kjvm_graph *g, u8 code, bool wide, struct kjvm_node *x,
			   struct kjvm_node *y);

static inline struct kjvm_node *kjvm_alu_k(struct kjvm_graph *g, u8 code, bool wide,
					   struct kjvm_node *x, s64 y)
{
	return kjvm_alu(g, code, wide, x, kjvm_const(g, y));
}

/* Extends the low @bits of @x: to 64 bits if they are 32, and otherwise to 32. */
struct kjvm_node *kjvm_extend(struct kjvm_graph *g, struct kjvm_node *x, u32 bits, bool is_signed);

/* Converts between big-endian order and the processor's. */
struct kjvm_node *kjvm_big_endian(struct kjvm_graph *g, bool wide, struct kjvm_node *x);

static inline bool kjvm_is_shift(u8 code)
{
	return code == BPF_LSH || code == BPF_RSH || code == BPF_ARSH;
}

static inline bool kjvm_is_commutative(u8 code)
{
	return code == BPF_ADD || code == BPF_MUL || code == BPF_AND || code == BPF_OR ||
	       code == BPF_XOR;
}

struct kjvm_condition kjvm_compare(u8 code, bool wide, struct kjvm_node *x, struct kjvm_node *y);
u8 kjvm_negated(u8 code);
u8 kjvm_swapped(u8 code);

static inline struct kjvm_condition kjvm_not(struct kjvm_condition condition)
{
	condition.code = kjvm_negated(condition.code);
	return condition;
}

/* 1 if it always holds, 0 if it never does, and otherwise -1. */
int kjvm_outcome(struct kjvm_condition condition);

/* A node with a condition, and @more inputs after it. The caller sets those. */
struct kjvm_node *kjvm_conditional(struct kjvm_graph *g, enum kjvm_ir_op op,
				   struct kjvm_condition condition, u32 more);
struct kjvm_node *kjvm_select(struct kjvm_graph *g, struct kjvm_condition condition,
			      struct kjvm_node *then, struct kjvm_node *otherwise);

struct kjvm_node *kjvm_load(struct kjvm_graph *g, struct kjvm_node *address, u32 offset, u32 size,
			    enum kjvm_memory_kind memory);
struct kjvm_node *kjvm_store(struct kjvm_graph *g, struct kjvm_node *address, u32 offset, u32 size,
			     enum kjvm_memory_kind memory, struct kjvm_node *value);

/* Loads a variable outside the heap that changes only during a pause. */
#define kjvm_load_fixed(g, variable) \
	kjvm_load(g, kjvm_pointer(g, &(variable)), 0, sizeof(variable), KJVM_MEMORY_FIXED)

#define kjvm_load_thread(g, member) \
	kjvm_load(g, (g)->thread, offsetof(struct kjvm_thread, member), \
		  sizeof_field(struct kjvm_thread, member), KJVM_MEMORY_PRIVATE)

#define kjvm_store_thread(g, member, value) \
	kjvm_store(g, (g)->thread, offsetof(struct kjvm_thread, member), \
		   sizeof_field(struct kjvm_thread, member), KJVM_MEMORY_PRIVATE, value)

/* For these two, @args leaves out the thread and the frame. @flags are KJVM_NODE_*. */
struct kjvm_node *kjvm_call(struct kjvm_graph *g, enum kjvm_routine routine, u32 flags,
			    struct kjvm_node * const *args);
void kjvm_call_if(struct kjvm_graph *g, struct kjvm_condition condition, enum kjvm_routine routine,
		  struct kjvm_snapshot *snapshot, struct kjvm_node * const *args);

#define KJVM_ARGS(...) ((struct kjvm_node * const []){ __VA_ARGS__ })

void kjvm_add_guard(struct kjvm_graph *g, struct kjvm_condition condition,
		    struct kjvm_snapshot *snapshot, enum kjvm_exit_reason reason);

#endif
