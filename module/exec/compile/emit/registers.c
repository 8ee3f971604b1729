// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing registers within a block. When all are taken, the value that is needed last gives way.
 */
#include <linux/bitops.h>
#include <linux/minmax.h>

#include "exec/compile/emit/emitter.h"

void kjvm_fetch_value(struct kjvm_backend *e, u32 r, struct kjvm_node *node)
{
	u32 from = kjvm_register_of(&e->registers, node);

	if (from != NO_REGISTER) {
		kjvm_copy_register(e, r, from);
	} else if (kjvm_is_const(node)) {
		kjvm_emit_constant(e, r, node->constant);
	} else {
		kjvm_value_of(e, node)->spilled = true;
		kjvm_load_word(e, r, 0)->spill = node;
	}
}

/* A value that has a register at the start of the loop is needed there again, at the loop's end. */
static u32 needed_at(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	const struct kjvm_loop *loop = e->block->loop;
	u32 position = kjvm_next_use(e, node);

	if (loop && node->block != loop->header &&
	    kjvm_register_of(&kjvm_code_of(e, loop->header)->at_start, node) != NO_REGISTER)
		return min(position, kjvm_code_of(e, loop->last)->end);
	return position;
}

static u32 evict(struct kjvm_backend *e)
{
	u32 best = 0, latest = 0;

	for (u32 r = 0; r < NR_REGISTERS; r++) {
		u32 position = e->pinned & BIT(r) ? 0 : needed_at(e, e->registers.holds[r]);

		if (position > latest) {
			latest = position;
			best = r;
		}
	}
	e->registers.holds[best] = NULL;
	return best;
}

static bool outlives_a_call(struct kjvm_backend *e, const struct kjvm_node *node)
{
	while (e->calls && e->calls->position <= e->position)
		e->calls = e->calls->next;
	return e->calls && e->calls->position < kjvm_value_of(e, node)->end;
}

/* The register that the start of a loop wants @node in, or NO_REGISTER. */
static u32 wanted_register(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	const struct kjvm_node *phi = kjvm_value_of(e, node)->phi;
	u32 r = phi ? kjvm_register_of(&kjvm_code_of(e, phi->block)->at_start, phi) : NO_REGISTER;

	if (r == NO_REGISTER && e->block->loop)
		r = kjvm_register_of(&kjvm_code_of(e, e->block->loop->header)->at_start, node);
	return r;
}

u32 kjvm_new_register(struct kjvm_backend *e, const struct kjvm_node *node)
{
	u32 free = 0, preferred = ALL_REGISTERS & ~KEPT_BY_CALLS, r;

	for (r = 0; r < NR_REGISTERS; r++)
		free |= e->registers.holds[r] ? 0 : BIT(r) & ~e->pinned;
	if (node && !kjvm_is_const(node)) {
		if (outlives_a_call(e, node))
			preferred = KEPT_BY_CALLS;
		if (free & BIT(wanted_register(e, node)))
			preferred = BIT(wanted_register(e, node));
	}
	r = free ? __ffs(free & preferred ?: free) : evict(e);
	e->pinned |= BIT(r);
	return r;
}

u32 kjvm_use_register(struct kjvm_backend *e, struct kjvm_node *node)
{
	u32 r = kjvm_register_of(&e->registers, node);

	if (r == NO_REGISTER) {
		r = kjvm_new_register(e, node);
		kjvm_fetch_value(e, r, node);
		e->registers.holds[r] = node;
	}
	e->pinned |= BIT(r);
	return r;
}

u32 kjvm_register_like(struct kjvm_backend *e, const struct kjvm_node *node,
		       struct kjvm_node *input, bool wide)
{
	u32 from = kjvm_register_of(&e->registers, input), r;

	if (from != NO_REGISTER && !kjvm_is_needed_later(e, input)) {
		e->pinned |= BIT(from);
		return from;
	}
	/* A value that this block uses again is worth loading into a register of its own. */
	if (from != NO_REGISTER ||
	    (!kjvm_is_const(input) && kjvm_next_use(e, input) < kjvm_code_of(e, e->block)->end))
		from = kjvm_use_register(e, input);
	r = kjvm_new_register(e, node);
	if (from == NO_REGISTER)
		kjvm_fetch_value(e, r, input);
	else
		kjvm_asm(e, (wide ? BPF_ALU64 : BPF_ALU) | BPF_MOV | BPF_X, r, from, 0, 0);
	return r;
}

void kjvm_define(struct kjvm_backend *e, struct kjvm_node *node, u32 r)
{
	e->registers.holds[r] = node;
	kjvm_store_word(e, 0, r)->spill = node;
}

void kjvm_release_registers(struct kjvm_backend *e)
{
	for (u32 r = 0; r < NR_REGISTERS; r++)
		if (e->registers.holds[r] && !kjvm_is_needed_later(e, e->registers.holds[r]))
			e->registers.holds[r] = NULL;
	e->pinned = 0;
}
