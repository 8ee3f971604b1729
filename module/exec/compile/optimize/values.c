// SPDX-License-Identifier: GPL-2.0
/*
 * Global value numbering. A table has every computation, load and condition seen so far, and one
 * counts at a node if its block dominates the node's.
 *
 * Each kind of memory has a version, which changes at each store to it. A load is the same as an
 * earlier load or store only under the same version.
 */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/string.h>

#include "exec/compile/optimize/optimize.h"

#define CHANGEABLE (~(BIT_ULL(KJVM_MEMORY_FIXED) | BIT_ULL(KJVM_MEMORY_PRIVATE)))
#define MAX_KEY_INPUTS 4

struct value_key {
	u8 op, code, wide, memory;
	u32 version;
	s64 constant;
	const void *function;
	struct kjvm_node *in[MAX_KEY_INPUTS];
};

struct known {
	struct known *next;
	struct value_key key;
	struct kjvm_ir_block *block;
	struct kjvm_node *value;
};

struct numbering {
	struct kjvm_graph *g;
	struct known **buckets;
	u32 bits;
	u32 last_version;
	u32 (*versions)[KJVM_NR_MEMORY_KINDS];	/* at the end of each block */
	struct kjvm_ir_block *block;
};

u64 kjvm_memory_changed_by(const struct kjvm_node *node)
{
	if (node->flags & KJVM_NODE_CLOBBERS)
		return CHANGEABLE;
	if (node->op == IR_STORE && !(node->flags & KJVM_NODE_INITIALIZES))
		return BIT_ULL(node->memory) & CHANGEABLE;
	return 0;
}

bool kjvm_is_repeatable(const struct kjvm_node *node)
{
	if (node->op == IR_LOAD)
		return node->memory != KJVM_MEMORY_PRIVATE;
	return node->op == IR_ALU || node->op == IR_SELECT || node->op == IR_INDEX ||
	       node->op == IR_FLOAT || (node->op == IR_CALL && node->flags & KJVM_NODE_PURE);
}

static struct known **bucket_of(const struct numbering *n, const struct value_key *key)
{
	u64 hash = key->op + 31 * key->code + 1021 * key->version + key->constant;

	for (u32 i = 0; i < MAX_KEY_INPUTS && key->in[i]; i++)
		hash = 8191 * hash + key->in[i]->id;
	return &n->buckets[hash_64(hash, n->bits)];
}

static struct kjvm_node *look_up(struct numbering *n, const struct value_key *key)
{
	for (struct known *known = *bucket_of(n, key); known; known = known->next) {
		if (kjvm_dominates(known->block, n->block) &&
		    !memcmp(&known->key, key, sizeof(*key)))
			return known->value;
		kjvm_graph_work(n->g, 1);
	}
	return NULL;
}

static void remember(struct numbering *n, const struct value_key *key, struct kjvm_node *value)
{
	struct known *known = kjvm_graph_alloc(n->g, 1, sizeof(*known));
	struct known **bucket = bucket_of(n, key);

	if (known) {
		*known = (struct known){ *bucket, *key, n->block, value };
		*bucket = known;
	}
}

static struct value_key key_of_condition(struct kjvm_condition c)
{
	return (struct value_key){ IR_GUARD, c.code, c.wide, .in = { c.x, c.y } };
}

static struct value_key key_of(const struct numbering *n, const struct kjvm_node *node)
{
	struct value_key key = { node->op == IR_STORE ? IR_LOAD : node->op, node->code, node->wide,
			   node->memory, n->versions[n->block->number][node->memory],
			   node->constant, node->function };

	memcpy(key.in, node->in, (node->op == IR_STORE ? 1 : node->nr_inputs) * sizeof(*key.in));
	return key;
}

static void remember_condition(struct numbering *n, struct kjvm_condition condition)
{
	struct value_key key = key_of_condition(condition);

	remember(n, &key, condition.x);
}

/* What a mask, a shift or a narrow load has cut short is never negative. */
static bool is_not_negative(const struct kjvm_node *x)
{
	if (x->op == IR_ALU && !x->wide && x->code == BPF_AND)
		return kjvm_is_const(x->in[1]) && (s32)x->in[1]->constant > 0;
	/* A constant that no folding has seen may be a multiple of 32, which shifts nothing. */
	if (x->op == IR_ALU && !x->wide && x->code == BPF_RSH)
		return kjvm_is_const(x->in[1]) && x->in[1]->constant & 31;
	return x->op == IR_LOAD && x->code < sizeof(u32);
}

static bool is_known(struct numbering *n, struct kjvm_condition c)
{
	struct value_key key = key_of_condition(c);

	if (kjvm_outcome(c) > 0 || look_up(n, &key))
		return true;
	if (c.code != BPF_JLT || c.wide || !is_not_negative(c.x))
		return false;
	if (c.x->op == IR_ALU && c.x->code == BPF_AND && kjvm_is_const(c.y))
		return (u32)c.x->in[1]->constant < (u32)c.y->constant;
	key.code = BPF_JSLT;
	return look_up(n, &key);
}

static void change_versions(struct numbering *n, u64 kinds)
{
	n->last_version++;
	for (; kinds; kinds &= kinds - 1)
		n->versions[n->block->number][__ffs64(kinds)] = n->last_version;
}

static void enter_block(struct numbering *n, struct kjvm_ir_block *block)
{
	struct kjvm_ir_block *first = block->predecessors[0];
	u32 *versions = n->versions[block->number];
	u64 unknown = 0;

	memcpy(versions, n->versions[first->number], sizeof(*n->versions));
	if (block->loop && block->loop->header == block)
		unknown = block->nr_predecessors > 1 ? block->loop->stores : 0;
	else
		for (u32 i = 1; i < block->nr_predecessors; i++)
			for (u32 kind = 0; kind < KJVM_NR_MEMORY_KINDS; kind++)
				if (n->versions[block->predecessors[i]->number][kind] !=
				    versions[kind])
					unknown |= BIT_ULL(kind);
	change_versions(n, unknown);
	kjvm_graph_work(n->g, 8 * block->nr_predecessors);

	if (first->successors[1]) {
		struct kjvm_condition taken = kjvm_condition_of(first->branch);

		remember_condition(n, block == first->successors[0] ? taken : kjvm_not(taken));
	}
}

/* Returns whether the node stays. */
static bool visit(struct numbering *n, struct kjvm_node *node)
{
	struct value_key key;

	kjvm_resolve_inputs(node);
	change_versions(n, kjvm_memory_changed_by(node));
	if (node->op == IR_GUARD) {
		if (is_known(n, kjvm_condition_of(node)))
			return false;
		remember_condition(n, kjvm_condition_of(node));
	} else if (node->op == IR_STORE) {
		/* A narrower store would have to cut its value short for a load. */
		key = key_of(n, node);
		if (node->code >= sizeof(u32) && node->memory != KJVM_MEMORY_PRIVATE)
			remember(n, &key, node->in[1]);
	} else if (node->op == IR_SELECT && is_known(n, kjvm_condition_of(node))) {
		node->replacement = node->in[2];
	} else if (node->op == IR_SELECT && is_known(n, kjvm_not(kjvm_condition_of(node)))) {
		node->replacement = node->in[3];
	} else if (kjvm_is_repeatable(node)) {
		key = key_of(n, node);
		node->replacement = look_up(n, &key);
		if (!node->replacement)
			remember(n, &key, node);
	}
	return !node->replacement;
}

void kjvm_number_values(struct kjvm_graph *g)
{
	struct numbering n = { .g = g, .bits = ilog2(g->nr_nodes + 2) };

	n.buckets = kjvm_graph_alloc(g, 1 << n.bits, sizeof(*n.buckets));
	n.versions = kjvm_graph_alloc(g, g->nr_blocks, sizeof(*n.versions));
	kjvm_for_each_block(block, g) {
		struct kjvm_node *rest = kjvm_take_nodes(block), *node;

		n.block = block;
		if (block->nr_predecessors)
			enter_block(&n, block);
		while ((node = kjvm_next_taken(&rest)))
			if (!node->replacement && visit(&n, node))
				kjvm_append(block, node);
	}
}
