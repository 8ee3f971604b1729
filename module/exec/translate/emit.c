// SPDX-License-Identifier: GPL-2.0
/* The translator's output buffer, its reference maps and its operand stack. */
#include <linux/minmax.h>
#include <linux/string.h>

#include "classfile/opcodes.h"
#include "exec/translate/emit.h"

static void *grow(struct kjvm_emitter *e, void *array, size_t size)
{
	void *larger = kjvm_realloc(e->arena.account, KJVM_USE_COMPILER, array, size);

	if (!larger)
		e->status = -ENOMEM;
	return larger ?: array;
}

static void reserve(struct kjvm_emitter *e, u32 units)
{
	if (e->nr_insns + units > e->max_insns) {
		e->max_insns = max(2 * e->max_insns, e->nr_insns + units + 31);
		e->insns = grow(e, e->insns, e->max_insns * sizeof(*e->insns));
		e->positions = grow(e, e->positions, e->max_insns * sizeof(*e->positions));
	}
	if (e->nr_map_words + e->map_words > e->max_map_words) {
		e->max_map_words = 2 * e->max_map_words + 24 * e->map_words;
		e->maps = grow(e, e->maps, e->max_map_words * sizeof(*e->maps));
	}
}

/*
 * Adds the reference map for the current state, and returns its index. The stack slot of a
 * deferred operand holds nothing yet, so it is left out. A map that equals the previous one
 * is not stored again.
 */
static u32 current_map(struct kjvm_emitter *e)
{
	u32 *map = e->maps + e->nr_map_words, size = e->map_words * sizeof(*map);
	u32 locals = e->flow.info->max_locals;

	memset(map, 0, size);
	for (u32 slot = 0; slot < e->state.top; slot++)
		if (e->state.kinds[slot] == KIND_REF &&
		    (slot < locals || e->operands[slot].slot == slot))
			map[slot / 32] |= BIT(slot % 32);
	if (!e->nr_map_words || memcmp(map, map - e->map_words, size))
		e->nr_map_words += e->map_words;
	return e->nr_map_words - e->map_words;
}

struct kjvm_insn *kjvm_emit_units(struct kjvm_emitter *e, u32 units)
{
	struct kjvm_position position = { e->bci, e->block->context };

	e->acc_slot = NO_SLOT;
	e->producer = 0;
	e->status = e->status ?: kjvm_flow_work(&e->flow, e->flow.nr_slots + 64 * units);
	if (!e->status)
		reserve(e, units);
	if (e->status)
		return e->spare;

	position.map = current_map(e);
	for (u32 i = 0; i < units; i++)
		e->positions[e->nr_insns + i] = position;
	e->nr_insns += units;
	e->since_poll++;
	return memset(&e->insns[e->nr_insns - units], 0, units * sizeof(*e->insns));
}

struct kjvm_insn *kjvm_emit(struct kjvm_emitter *e, enum kjvm_op op, u32 b)
{
	bool in_acc = b != NO_SLOT && b == e->acc_slot;
	u32 units = kjvm_op_has_call_layout(op) ? KJVM_CALL_UNITS : 1;
	struct kjvm_insn *insn = kjvm_emit_units(e, units);

	if (!e->status)
		e->positions[insn - e->insns].starts_insn = true;
	insn->op = op | in_acc;
	insn->b = b == NO_SLOT ? 0 : b;
	return insn;
}

static void push(struct kjvm_emitter *e, struct kjvm_operand operand, u32 slots)
{
	if (slots)
		e->operands[e->top++] = operand;
	if (slots == 2)
		e->operands[e->top++] = (struct kjvm_operand){ .slot = SECOND_HALF };
}

void kjvm_push_slot(struct kjvm_emitter *e, u32 slot, u32 slots)
{
	push(e, (struct kjvm_operand){ .slot = slot }, slots);
}

void kjvm_push_constant(struct kjvm_emitter *e, s64 constant, u32 slots)
{
	push(e, (struct kjvm_operand){ constant, NO_SLOT }, slots);
}

static void writes(struct kjvm_emitter *e, struct kjvm_insn *insn, u32 slot)
{
	insn->a = slot;
	e->acc_slot = slot;
	e->producer = e->status ? 0 : insn - e->insns + 1;
}

void kjvm_emit_result(struct kjvm_emitter *e, struct kjvm_insn *insn, u32 slots)
{
	/* Even a void method writes a result when it returns, so it needs a slot. */
	insn->a = e->top;
	if (slots)
		writes(e, insn, e->top);
	kjvm_push_slot(e, e->top, slots);
}

static void move(struct kjvm_emitter *e, u32 slot, struct kjvm_operand from)
{
	struct kjvm_insn *insn;

	insn = kjvm_emit(e, kjvm_is_constant(&from) ? OP_CONST : OP_MOVE, from.slot);
	insn->constant = from.constant;
	writes(e, insn, slot);
}

void kjvm_spill_operands(struct kjvm_emitter *e, u32 from, u32 to)
{
	for (u32 slot = from; slot < to; slot++) {
		if (e->operands[slot].slot != slot && e->operands[slot].slot != SECOND_HALF) {
			move(e, slot, e->operands[slot]);
			e->operands[slot].slot = slot;
		}
	}
}

u32 kjvm_slot_of(struct kjvm_emitter *e, u32 depth)
{
	u32 slot = e->top - depth;

	if (kjvm_is_constant(&e->operands[slot]))
		kjvm_spill_operands(e, slot, slot + 1);
	return e->operands[slot].slot;
}

static void detach_local(struct kjvm_emitter *e, u32 local, u32 slots, u32 top)
{
	u32 locals = e->flow.info->max_locals;

	for (u32 slot = locals; slot < top; slot++)
		if ((u32)e->operands[slot].slot - local < slots)
			kjvm_spill_operands(e, slot, slot + 1);
	e->status = e->status ?: kjvm_flow_work(&e->flow, top - locals);
}

void kjvm_detach_local(struct kjvm_emitter *e, u32 local, u32 slots)
{
	detach_local(e, local, slots, e->top);
}

void kjvm_emit_store(struct kjvm_emitter *e, u32 local, u32 slots)
{
	u32 slot = e->top - slots;
	struct kjvm_operand value = e->operands[slot];

	detach_local(e, local, slots, slot);
	if (e->producer && value.slot == slot && e->acc_slot == slot)
		writes(e, &e->insns[e->producer - 1], local);
	else if (value.slot != local)
		move(e, local, value);
	e->top = slot;
}

/* Copies an operand within the stack. The copy stays valid if slot @from is overwritten. */
static void copy_operand(struct kjvm_emitter *e, u32 to, u32 from)
{
	struct kjvm_operand operand = e->operands[from];

	if (operand.slot == from) {
		move(e, to, operand);
		operand.slot = to;
	}
	e->operands[to] = operand;
}

/* Inserts a copy of the top @count slots below the top @depth slots, as dup_x1 does. */
static void insert_copy(struct kjvm_emitter *e, u32 count, u32 depth)
{
	u32 bottom = e->top - depth;

	for (u32 slot = bottom; slot < e->top; slot++)
		if (e->operands[slot].slot >= bottom && e->operands[slot].slot < slot)
			kjvm_spill_operands(e, slot, slot + 1);
	for (u32 slot = e->top; slot-- > bottom;)
		copy_operand(e, slot + count, slot);
	for (u32 i = 0; i < count; i++)
		copy_operand(e, bottom + i, e->top + i);
	e->top += count;
}

void kjvm_emit_shuffle(struct kjvm_emitter *e, u8 bytecode)
{
	u32 takes = kjvm_bytecodes[bytecode].pops, gives = kjvm_bytecodes[bytecode].pushes;

	if (!gives) {
		e->top -= takes;
	} else if (bytecode == BC_swap) {
		insert_copy(e, 1, 2);
		e->top--;
	} else if (gives == 2 * takes) {
		/*
		 * dup or dup2. The copy can be deferred and refer to the original, because
		 * the original stays on the stack for longer.
		 */
		for (u32 i = 0; i < takes; i++, e->top++)
			e->operands[e->top] = e->operands[e->top - takes];
	} else {
		insert_copy(e, gives - takes, takes);
	}
}
