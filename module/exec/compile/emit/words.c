// SPDX-License-Identifier: GPL-2.0
/*
 * Sharing the words of the stack among the spilled values. eBPF allows only 512 bytes, so values
 * that are live on different paths must share too.
 */
#include <linux/bitops.h>
#include <linux/minmax.h>

#include "exec/compile/emit/emitter.h"

#define NR_SPILL_WORDS (KJVM_LAST_WORD + 1 - KJVM_WORD_SPILLS)

struct sharing {
	struct kjvm_backend *e;
	u32 (*busy_until)[NR_SPILL_WORDS]; /* for each block, the last position that needs a word */
	u64 taken;				/* the words that the value at hand cannot have */
	u32 chosen;
};

/* The value at hand needs its word from @start to @end, which are in @block. */
typedef void stretch_fn(struct sharing *s, const struct kjvm_ir_block *block, u32 start, u32 end);

static void find_taken(struct sharing *s, const struct kjvm_ir_block *block, u32 start, u32 end)
{
	for (u32 word = 0; word < NR_SPILL_WORDS; word++)
		s->taken |= (u64)(s->busy_until[block->number][word] >= start) << word;
	kjvm_graph_work(s->e->g, 2);
}

static void take(struct sharing *s, const struct kjvm_ir_block *block, u32 start, u32 end)
{
	s->busy_until[block->number][s->chosen] = max(s->busy_until[block->number][s->chosen], end);
}

/* The edges into a block write its phis while they still read other values. */
static __always_inline void visit_stretches(struct sharing *s, const struct kjvm_node *node,
					     stretch_fn *fn)
{
	const struct kjvm_value *value = kjvm_value_of(s->e, node);
	const struct kjvm_ir_block *block = node->block;

	fn(s, block, value->start, value->end);
	for (u32 i = 0; node->op == IR_PHI && i < node->nr_inputs; i++) {
		u32 edge = kjvm_code_of(s->e, block->predecessors[i])->end;

		fn(s, block->predecessors[i], edge, edge);
	}
	while ((block = block->next) && kjvm_code_of(s->e, block)->start <= value->end)
		if (kjvm_is_in_set(s->e, node, kjvm_code_of(s->e, block)->live_in))
			fn(s, block, kjvm_code_of(s->e, block)->start, value->end);
	kjvm_graph_work(s->e->g, (value->end - value->start) / 64);
}

static void assign_word(struct sharing *s, const struct kjvm_node *node)
{
	s->taken = 0;
	visit_stretches(s, node, find_taken);
	s->chosen = __ffs64(~s->taken);
	if (s->chosen == NR_SPILL_WORDS) {
		kjvm_graph_fail(s->e->g, -E2BIG);
		return;
	}
	visit_stretches(s, node, take);
	kjvm_value_of(s->e, node)->word = KJVM_WORD_SPILLS + s->chosen;
	s->e->nr_words = max_t(u32, s->e->nr_words, KJVM_WORD_SPILLS + s->chosen);
}

void kjvm_assign_words(struct kjvm_backend *e)
{
	struct sharing s = { e, kjvm_graph_alloc(e->g, e->g->nr_blocks, sizeof(*s.busy_until)) };

	e->nr_words = KJVM_WORD_SPILLS - 1;
	kjvm_for_each_block(block, e->g)
		kjvm_for_each_node(node, block)
			if (kjvm_value_of(e, node)->spilled && !kjvm_value_of(e, node)->word)
				assign_word(&s, node);
}
