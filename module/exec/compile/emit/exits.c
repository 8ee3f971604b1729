// SPDX-License-Identifier: GPL-2.0
/* The code of a unit's exits, and the tables from which kjvm_take_exit() writes out the frames. */
#include <linux/overflow.h>
#include <linux/string.h>

#include "exec/compile/emit/emitter.h"

/* An index in struct kjvm_write has 14 bits. */
#define MAX_CONSTANTS (1 << 14)

/* Only those registers count that hold a value of @snapshot. The other values need their words. */
static struct kjvm_registers locate(struct kjvm_backend *e, const struct kjvm_snapshot *snapshot)
{
	struct kjvm_registers where = {};

	for (u32 i = 0; i < snapshot->nr_values; i++) {
		struct kjvm_node *value = snapshot->values[i].value;
		u32 r;

		if (!value || kjvm_is_const(value))
			continue;
		r = kjvm_register_of(&e->registers, value);
		if (r == NO_REGISTER)
			kjvm_value_of(e, value)->spilled = true;
		else
			where.holds[r] = value;
	}
	kjvm_graph_work(e->g, snapshot->nr_values);
	return where;
}

struct kjvm_asm *kjvm_exit_label(struct kjvm_backend *e, const struct kjvm_node *node,
				 bool half_saved)
{
	struct kjvm_registers where = locate(e, node->snapshot);
	struct kjvm_pending_exit *exit = e->exits;
	struct kjvm_asm_list *usual = e->out;

	if (exit && exit->snapshot == node->snapshot && exit->reason == node->reason &&
	    exit->half_saved == half_saved && !memcmp(&exit->registers, &where, sizeof(where)))
		return exit->label;
	exit = kjvm_graph_alloc(e->g, 1, sizeof(*exit));
	if (!exit)
		return &e->spare;
	*exit = (struct kjvm_pending_exit){
		e->exits, node->snapshot, node->reason, half_saved, where, kjvm_new_label(e)
	};
	e->exits = exit;
	for (u32 r = 0; r < NR_REGISTERS; r++)
		e->saved_by_exits |= where.holds[r] ? BIT(r) : 0;

	e->out = &e->cold;
	kjvm_place_label(e, exit->label);
	kjvm_asm(e, BPF_ST | BPF_MEM | BPF_DW, BPF_REG_FP, 0, kjvm_word_offset(KJVM_WORD_EXIT),
		 e->nr_exits++);
	kjvm_goto(e, half_saved ? e->save_rest : e->save_all);
	e->out = usual;
	return exit->label;
}

void kjvm_emit_exit_path(struct kjvm_backend *e, const struct kjvm_unit *unit)
{
	e->out = &e->cold;
	kjvm_place_label(e, e->save_all);
	for (u32 r = 0; r < NR_REGISTERS; r++) {
		if (r == BPF_REG_6)
			kjvm_place_label(e, e->save_rest);
		if (e->saved_by_exits & BIT(r))
			kjvm_store_word(e, KJVM_WORD_REGISTERS + r, r);
	}
	kjvm_load_word(e, BPF_REG_1, KJVM_WORD_THREAD);
	kjvm_load_word(e, BPF_REG_2, KJVM_WORD_FRAME);
	kjvm_copy_register(e, BPF_REG_3, BPF_REG_FP);
	kjvm_asm(e, BPF_ALU64 | BPF_ADD | BPF_K, BPF_REG_3, 0, 0, kjvm_word_offset(KJVM_WORD_EXIT));
	kjvm_emit_constant(e, BPF_REG_4, (long)unit);
	kjvm_call_function(e, &kjvm_routines[ROUTINE_TAKE_EXIT]);
	kjvm_asm(e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

/* Numbers the constants from 1, in their values' bits. Returns how many there are. */
static u32 number_constants(struct kjvm_backend *e, u32 *nr_writes)
{
	u32 count = 0;

	for (const struct kjvm_pending_exit *exit = e->exits; exit; exit = exit->next) {
		*nr_writes += exit->snapshot->nr_values;
		for (u32 i = 0; i < exit->snapshot->nr_values; i++) {
			const struct kjvm_node *value = exit->snapshot->values[i].value;

			if (value && kjvm_is_const(value) && !kjvm_value_of(e, value)->bit)
				kjvm_value_of(e, value)->bit = ++count;
		}
	}
	return count;
}

static struct kjvm_write write_of(const struct kjvm_backend *e, struct kjvm_unit *unit,
				  const struct kjvm_pending_exit *exit,
				  const struct kjvm_saved *saved)
{
	struct kjvm_write write = saved->write;
	u32 r;

	if (saved->value && kjvm_is_const(saved->value)) {
		write.source = KJVM_FROM_CONSTANT;
		write.index = kjvm_value_of(e, saved->value)->bit - 1;
		unit->constants[write.index] = saved->value->constant;
	} else if (saved->value) {
		r = kjvm_register_of(&exit->registers, saved->value);
		write.source = KJVM_FROM_WORD;
		write.index = r == NO_REGISTER ? kjvm_value_of(e, saved->value)->word :
						 KJVM_WORD_REGISTERS + r;
	}
	return write;
}

static void fill_exits(const struct kjvm_backend *e, struct kjvm_unit *unit)
{
	u32 number = e->nr_exits, next = 0;

	for (const struct kjvm_pending_exit *exit = e->exits; exit; exit = exit->next) {
		const struct kjvm_snapshot *snapshot = exit->snapshot;

		unit->exits[--number] = (struct kjvm_unit_exit){
			.pc = snapshot->pc, .first_write = next, .nr_writes = snapshot->nr_values,
			.frame = snapshot->frame, .reason = exit->reason,
			.nr_objects = snapshot->nr_objects,
		};
		for (u32 i = 0; i < snapshot->nr_values; i++)
			unit->writes[next++] = write_of(e, unit, exit, &snapshot->values[i]);
	}
}

struct kjvm_unit *kjvm_new_unit(struct kjvm_backend *e)
{
	struct kjvm_graph *g = e->g;
	u32 nr_writes = 0, nr_constants = number_constants(e, &nr_writes);
	size_t classes = g->nr_classes * sizeof(*g->classes);
	size_t frames = g->nr_frames * sizeof(*g->frames);
	struct kjvm_unit *unit;
	size_t size = sizeof(*unit) + classes + frames + nr_constants * sizeof(*unit->constants) +
		      e->nr_exits * sizeof(*unit->exits) + nr_writes * sizeof(*unit->writes);

	if (nr_constants > MAX_CONSTANTS)
		kjvm_graph_fail(g, -E2BIG);
	unit = g->status ? NULL : kjvm_alloc(g->vm->account, KJVM_USE_CODE, size);
	if (!unit) {
		kjvm_graph_fail(g, -ENOMEM);
		return NULL;
	}
	unit->size = size;
	unit->nr_classes = g->nr_classes;
	unit->classes = memcpy(unit + 1, g->classes, classes);
	unit->frames = memcpy(unit->classes + g->nr_classes, g->frames, frames);
	unit->constants = (void *)(unit->frames + g->nr_frames);
	unit->exits = (void *)(unit->constants + nr_constants);
	unit->writes = (void *)(unit->exits + e->nr_exits);
	fill_exits(e, unit);
	return unit;
}
