// SPDX-License-Identifier: GPL-2.0
/* A graph's memory, its blocks, and their dominators. */
#include "exec/compile/ir/graph.h"

#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/sizes.h>

/* These bound the memory that one attempt can take, whatever the class file has. */
#define MAX_NODES	20000
#define MAX_BLOCKS	6000
#define MAX_MEMORY	SZ_16M
#define MIN_MEMORY	SZ_512K

#define WORK_BETWEEN_BREAKS 4096

struct kjvm_graph *kjvm_new_graph(struct kjvm_vm *vm, struct kjvm_gate *gate)
{
	/* The program's own allocations must not fail for the compiler's sake. */
	s64 spare = (s64)(min_t(u64, vm->account->limit, S64_MAX) -
			  atomic64_read(&vm->account->total)) / 2;
	struct kjvm_graph *g;

	g = spare < MIN_MEMORY ? NULL : kjvm_alloc(vm->account, KJVM_USE_COMPILER, sizeof(*g));
	if (!g)
		return NULL;
	g->max_memory = min_t(s64, spare, MAX_MEMORY);
	g->vm = vm;
	g->gate = gate;
	g->cautious = gate->cautious;
	g->mask = vm->heap.objects.mask;
	g->class_mask = vm->heap.objects.class_mask;
	kjvm_arena_init(&g->arena, vm->account, KJVM_USE_COMPILER);
	kjvm_place_block(g, kjvm_new_block(g), NULL);
	g->thread = kjvm_append(g->block, kjvm_new_node(g, IR_THREAD, 0));
	g->frame = kjvm_append(g->block, kjvm_new_node(g, IR_FRAME, 0));
	return g;
}

void kjvm_free_graph(struct kjvm_graph *g)
{
	kjvm_arena_free(&g->arena);
	kjvm_free(g);
}

bool kjvm_graph_work(struct kjvm_graph *g, u32 steps)
{
	if (g->work % WORK_BETWEEN_BREAKS + steps >= WORK_BETWEEN_BREAKS) {
		cond_resched();
		if (kjvm_killed(g->vm->sandbox))
			kjvm_graph_fail(g, -EINTR);
		if (g->work > g->max_work)
			kjvm_graph_fail(g, -E2BIG);
	}
	g->work += steps;
	return !g->status;
}

void *kjvm_graph_alloc(struct kjvm_graph *g, size_t count, size_t size)
{
	void *memory;

	if (g->arena.size + count * size > g->max_memory)
		kjvm_graph_fail(g, -E2BIG);
	if (!kjvm_graph_work(g, 1 + count * size / 64))
		return NULL;
	memory = kjvm_arena_array(&g->arena, count, size);
	if (!memory)
		kjvm_graph_fail(g, -ENOMEM);
	return memory;
}

struct kjvm_node *kjvm_new_node(struct kjvm_graph *g, enum kjvm_ir_op op, u32 nr_inputs)
{
	struct kjvm_node *node;

	if (g->nr_nodes == MAX_NODES)
		kjvm_graph_fail(g, -E2BIG);
	node = kjvm_graph_alloc(g, 1, sizeof(*node) + nr_inputs * sizeof(*node->in));
	if (!node) {
		g->spare = (struct kjvm_node){ .op = IR_CONSTANT, .in = g->spare_inputs };
		return &g->spare;
	}
	node->op = op;
	node->id = g->nr_nodes++;
	node->nr_inputs = nr_inputs;
	node->in = (void *)(node + 1);
	return node;
}

struct kjvm_node *kjvm_append(struct kjvm_ir_block *block, struct kjvm_node *node)
{
	node->block = block;
	node->next = NULL;
	*block->tail = node;
	block->tail = &node->next;
	return node;
}

struct kjvm_ir_block *kjvm_new_block(struct kjvm_graph *g)
{
	struct kjvm_ir_block *block = kjvm_graph_alloc(g, 1, sizeof(*block)) ?: &g->spare_block;

	block->tail = &block->first;
	return block;
}

void kjvm_place_block(struct kjvm_graph *g, struct kjvm_ir_block *block, struct kjvm_loop *loop)
{
	if (g->nr_blocks == MAX_BLOCKS)
		kjvm_graph_fail(g, -E2BIG);
	block->number = g->nr_blocks++;
	block->loop = loop;
	*(g->last ? &g->last->next : &g->first) = block;
	g->last = block;
	g->block = block;
}

struct kjvm_ir_block *kjvm_new_successor(struct kjvm_graph *g, struct kjvm_ir_block *from, u32 i)
{
	struct kjvm_ir_block *block = kjvm_new_block(g);

	block->dominator = from;
	block->predecessors = &block->dominator;
	block->nr_predecessors = 1;
	from->successors[i] = block;
	return block;
}

static struct kjvm_ir_block *common_dominator(struct kjvm_graph *g, struct kjvm_ir_block *a,
					      struct kjvm_ir_block *b)
{
	while (a != b && kjvm_graph_work(g, 1)) {
		if (a->number > b->number)
			a = a->dominator;
		else
			b = b->dominator;
	}
	return a;
}

/* A loop has one entry, so its backward edges change nothing, and one pass in order is enough. */
void kjvm_find_dominators(struct kjvm_graph *g)
{
	struct kjvm_ir_block **blocks = kjvm_graph_alloc(g, g->nr_blocks, sizeof(*blocks));
	u32 *next_rank = kjvm_graph_alloc(g, g->nr_blocks, sizeof(*next_rank));

	kjvm_for_each_block(block, g) {
		struct kjvm_ir_block *above = block->nr_predecessors ? block->predecessors[0] :
								       NULL;

		for (u32 i = 1; i < block->nr_predecessors; i++)
			if (block->predecessors[i]->number < block->number)
				above = common_dominator(g, above, block->predecessors[i]);
		block->dominator = above;
		block->nr_dominated = 1;
		blocks[block->number] = block;
	}
	if (g->status)
		return;
	for (u32 i = g->nr_blocks - 1; i; i--)
		blocks[i]->dominator->nr_dominated += blocks[i]->nr_dominated;
	kjvm_for_each_block(block, g) {
		if (block->dominator) {
			block->rank = next_rank[block->dominator->number];
			next_rank[block->dominator->number] += block->nr_dominated;
		}
		next_rank[block->number] = block->rank + 1;
	}
}

bool kjvm_runs_every_time(const struct kjvm_ir_block *block, const struct kjvm_loop *loop)
{
	for (u32 i = 1; i < loop->header->nr_predecessors; i++)
		if (!kjvm_dominates(block, loop->header->predecessors[i]))
			return false;
	return true;
}
