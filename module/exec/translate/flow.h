/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The translator's first pass: a data-flow analysis that finds the basic blocks, and which
 * slots hold references at the start of each. It does not use the StackMapTable, which old
 * and generated classes lack.
 *
 * A subroutine (jsr and ret) is analysed and translated once for each call of it, so that
 * each copy has exact reference maps. Such a copy is called a context.
 */
#ifndef KJVM_EXEC_TRANSLATE_FLOW_H
#define KJVM_EXEC_TRANSLATE_FLOW_H

#include "classfile/clauses.h"
#include "lib/containers/arena.h"
#include "runtime/thread.h"

/* What a slot holds. The address that context N returns by is KIND_RETURN + N. */
enum { KIND_OTHER, KIND_REF, KIND_RETURN };

/* A frame at one point: its locals, then its operands up to @top. */
struct kjvm_frame_state {
	u32 top;
	u16 *kinds;
};

/* One basic block in one context. */
struct kjvm_block {
	struct kjvm_frame_state entry;
	struct kjvm_block *next_to_visit;
	bool queued;
	u16 bci;
	u16 context;
	u32 insn;		/* where its translation starts, plus one; 0 until then */
	const struct kjvm_block *exit;	/* where it branches to, once that is translated */
};

/* Context 0 is the method's own body; each other is one call of a subroutine. */
struct kjvm_context {
	struct kjvm_block **blocks;	/* by block number; NULL if not reached */
	u16 parent;
	u16 subroutine;			/* its first bci */
	u16 return_bci;
};

struct kjvm_flow {
	struct kjvm_thread *thread;
	struct kjvm_arena *arena;
	const struct kjvm_classfile *file;
	const struct kjvm_method_info *info;
	u32 nr_slots;
	u32 nr_blocks;
	u16 *block_numbers;	/* by bci: the number of the block that starts there, plus one */
	u16 *owners;		/* by block number: see subroutines.c; NULL without a jsr */
	struct kjvm_clause_index clauses;
	struct kjvm_context *contexts;
	u32 nr_contexts;
	struct kjvm_block *to_visit;
	bool has_monitors;
	u64 work;
};

/* Finds every block and its entry state. The caller sets the members up to @nr_slots. */
int kjvm_flow_analyse(struct kjvm_flow *flow);

/* Counts work against the translator's limit, and reschedules. */
int kjvm_flow_work(struct kjvm_flow *flow, u32 units);

/* The state in which the method is called. */
void kjvm_flow_entry(const struct kjvm_flow *flow, struct kjvm_frame_state *state);

/* Applies the instruction at @bci to @state. After a jsr, the caller sets the kind pushed. */
int kjvm_flow_step(struct kjvm_flow *flow, struct kjvm_frame_state *state, u32 bci);

/* The block that control reaches from @context by going to @bci, or NULL. */
struct kjvm_block *kjvm_flow_block(const struct kjvm_flow *flow, u32 context, u32 bci);

int kjvm_find_subroutines(struct kjvm_flow *flow);

/* The context in which @bci runs when it is reached from @context. */
u32 kjvm_context_at(const struct kjvm_flow *flow, u32 context, u32 bci);

/* The number of the context that the jsr at @bci enters, made on first use; or a failure. */
int kjvm_context_called(struct kjvm_flow *flow, u32 context, u32 bci);

/* The context that the ret at @bci ends, or NULL. */
const struct kjvm_context *kjvm_context_ended(const struct kjvm_flow *flow,
					      const struct kjvm_frame_state *state, u32 bci);

/* Throws a LinkageError for the method. */
int kjvm_flow_refuse(struct kjvm_flow *flow, const char *reason);

#endif
