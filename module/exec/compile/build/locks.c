// SPDX-License-Identifier: GPL-2.0
/*
 * Monitors. No other thread can know a virtual object, so its lock is only noted in the state, and
 * an exit really takes it. Those locks must be the thread's newest, because lock records are kept
 * in order. Where they would not be, the object's allocation is not removed after all.
 */
#include "exec/compile/build/builder.h"

void kjvm_give_up_elided_locks(struct kjvm_builder *b, struct kjvm_slot_state *state)
{
	while (state->nr_locks)
		kjvm_learn(b, state->objects[state->locks[--state->nr_locks].object->code]->site,
			   KJVM_ESCAPES);
}

bool kjvm_have_same_locks(const struct kjvm_slot_state *a, const struct kjvm_slot_state *b)
{
	for (u32 i = 0; i < a->nr_locks; i++)
		if (a->locks[i].object != b->locks[i].object ||
		    a->locks[i].base != b->locks[i].base)
			return false;
	return a->nr_locks == b->nr_locks;
}

static u32 elided_in_frame(const struct kjvm_builder *b)
{
	const struct kjvm_slot_state *state = b->state;
	u32 count = 0;

	while (count < state->nr_locks &&
	       state->locks[state->nr_locks - 1 - count].base == b->top->base)
		count++;
	return count;
}

static void call_lock_routine(struct kjvm_builder *b, enum kjvm_routine routine,
			      struct kjvm_node *argument)
{
	kjvm_call_on_frame(b, routine, KJVM_NODE_CLOBBERS, argument);
	kjvm_had_effect(b);
}

static void build_lock(struct kjvm_builder *b, u32 slot)
{
	struct kjvm_slot_state *state = b->state;
	struct kjvm_node *object = kjvm_peek_slot(b, slot);

	if (kjvm_is_virtual(object) && !state->objects[object->code]->box_cache &&
	    state->nr_locks < KJVM_MAX_ELIDED_LOCKS) {
		state->locks[state->nr_locks++] = (struct kjvm_elided_lock){ object, b->top->base };
		return;
	}
	kjvm_give_up_elided_locks(b, state);
	call_lock_routine(b, ROUTINE_LOCK, kjvm_use_slot(b, slot));
	b->top->may_hold_locks = true;
	/* Waiting for the lock may poll. */
	state->fpu_open = false;
}

static void build_unlock(struct kjvm_builder *b, u32 slot)
{
	struct kjvm_slot_state *state = b->state;

	if (elided_in_frame(b) &&
	    state->locks[state->nr_locks - 1].object == kjvm_peek_slot(b, slot))
		state->nr_locks--;
	else
		call_lock_routine(b, ROUTINE_UNLOCK, kjvm_use_slot(b, slot));
}

/* Within a loop, a LOCK that has not been read yet may have run already. */
static void build_leave(struct kjvm_builder *b, u32 expected)
{
	bool in_loop = b->open && b->open->activation == b->top;

	if (elided_in_frame(b) == expected && !b->top->may_hold_locks && !in_loop) {
		b->state->nr_locks -= expected;
		return;
	}
	if (elided_in_frame(b))
		kjvm_give_up_elided_locks(b, b->state);
	call_lock_routine(b, ROUTINE_LEAVE, kjvm_const(b->g, expected));
}

void kjvm_build_lock_op(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);

	if (op == OP_LEAVE) {
		build_leave(b, insn->a);
		return;
	}
	kjvm_check_not_null(b, insn->b);
	if (op == OP_LOCK)
		build_lock(b, insn->b);
	else
		build_unlock(b, insn->b);
}
