// SPDX-License-Identifier: GPL-2.0
/* The builder's state: reading and writing slots, snapshots, and the checks that lead to exits. */
#include <linux/bitops.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "exec/compile/build/builder.h"

struct kjvm_node *kjvm_peek_slot(struct kjvm_builder *b, u32 slot)
{
	return b->state->slots[b->top->base + slot] ?: kjvm_const(b->g, 0);
}

struct kjvm_node *kjvm_use_slot(struct kjvm_builder *b, u32 slot)
{
	return kjvm_materialize(b, kjvm_peek_slot(b, slot));
}

/* A handler must never find a virtual object: see rebuild() in exec/compiled/exit.c. */
void kjvm_set_result(struct kjvm_builder *b, struct kjvm_node *value)
{
	u32 slot = kjvm_insn_of(b)->a;

	if (test_bit(slot, b->top->survey->in_handlers))
		value = kjvm_materialize(b, value);
	b->state->slots[b->top->base + slot] = value;
}

void kjvm_keep_only(struct kjvm_builder *b, const unsigned long *live)
{
	struct kjvm_node **slots = b->state->slots + b->top->base;
	u32 count = b->top->survey->code->frame_slots;

	for (u32 i = 0; i < count; i++)
		if (slots[i] && !test_bit(i, live))
			slots[i] = NULL;
	kjvm_graph_work(b->g, 1 + count / 16);
}

struct kjvm_slot_state *kjvm_copy_state(struct kjvm_builder *b)
{
	size_t size = struct_size(b->state, slots, b->state->nr_slots);
	struct kjvm_slot_state *copy = kjvm_graph_alloc(b->g, 1, size);

	return copy ? memcpy(copy, b->state, size) : NULL;
}

void kjvm_replace_in_state(struct kjvm_builder *b, struct kjvm_node *old, struct kjvm_node *new)
{
	struct kjvm_slot_state *state = b->state;

	for (u32 i = 0; i < state->nr_slots; i++)
		if (state->slots[i] == old)
			state->slots[i] = new;
	for (u32 i = 0; i < KJVM_MAX_REBUILT; i++)
		for (u32 field = 0; state->objects[i] && field < state->objects[i]->nr_fields;
		     field++)
			if (state->objects[i]->values[field] == old)
				kjvm_set_virtual_field(b, i, field, new);
	kjvm_graph_work(b->g, 1 + state->nr_slots / 16);
}

struct kjvm_node *kjvm_refine(struct kjvm_builder *b, struct kjvm_node *value,
			      const struct kjvm_class *class, u32 flags)
{
	struct kjvm_node *alias;

	if (kjvm_is_virtual(value) || kjvm_is_const(value))
		return value;
	alias = kjvm_new_node(b->g, IR_ALIAS, 0);
	if (b->g->status)
		return value;
	alias->replacement = kjvm_actual(value);
	alias->class = class;
	alias->flags = flags | (value->flags & KJVM_NODE_NOT_NULL);
	kjvm_replace_in_state(b, value, alias);
	return alias;
}

void kjvm_depend_on(struct kjvm_builder *b, const struct kjvm_class *class)
{
	struct kjvm_graph *g = b->g;

	if (!(class->flags & KJVM_CLASS_UNLOADABLE))
		return;
	for (u32 i = 0; i < g->nr_classes; i++)
		if (g->classes[i] == class)
			return;
	if (g->nr_classes == KJVM_MAX_DEPENDENCIES)
		kjvm_graph_fail(g, -E2BIG);
	else
		g->classes[g->nr_classes++] = class;
}

/* A snapshot is written twice: first without @values, to count them. */
struct writer {
	struct kjvm_saved *values;
	u32 count, nr_late;
	u32 objects;		/* a bit for each virtual object that is rebuilt */
};

static u32 number_of(const struct writer *w, u32 object)
{
	return hweight32(w->objects & GENMASK(object, 0));
}

static void save(struct writer *w, struct kjvm_node *value, struct kjvm_write write)
{
	if (kjvm_is_virtual(value)) {
		write.source = KJVM_FROM_OBJECT;
		write.index = number_of(w, value->code);
		value = NULL;
	}
	w->nr_late += write.object || !value;
	if (w->values)
		w->values[w->count] = (struct kjvm_saved){ value, write };
	w->count++;
}

static void save_fields(struct kjvm_builder *b, struct writer *w, u32 index)
{
	const struct kjvm_virtual *object = b->state->objects[index];

	for (u32 i = 0; i < object->nr_fields; i++)
		save(w, object->values[i], (struct kjvm_write){
			object->fields[i]->offset, number_of(w, index), object->fields[i]->type });
	if (object->box_cache)
		save(w, kjvm_pointer(b->g, object->box_cache),
		     (struct kjvm_write){ KJVM_PLACE_CACHE, number_of(w, index) });
}

/* A box may be exchanged for a cached one, so the boxes come before whatever refers to them. */
static void save_objects(struct kjvm_builder *b, struct writer *w)
{
	const struct kjvm_virtual * const *objects = b->state->objects;

	for (u32 rest = w->objects; rest; rest &= rest - 1)
		save(w, kjvm_pointer(b->g, objects[__ffs(rest)]->node->class),
		     (struct kjvm_write){});
	for (u32 rest = w->objects; rest; rest &= rest - 1)
		if (objects[__ffs(rest)]->box_cache)
			save_fields(b, w, __ffs(rest));
	for (u32 rest = w->objects; rest; rest &= rest - 1)
		if (!objects[__ffs(rest)]->box_cache)
			save_fields(b, w, __ffs(rest));
	for (u32 i = 0; i < b->state->nr_locks; i++)
		save(w, kjvm_const(b->g, b->state->locks[i].base), (struct kjvm_write){
			KJVM_PLACE_LOCK, number_of(w, b->state->locks[i].object->code) });
}

/* A slot that is dead, but that the reference map still has, gets null. */
static void save_frame(struct kjvm_builder *b, struct writer *w,
		       const struct kjvm_activation *frame, u32 end)
{
	const struct kjvm_code *code = frame->survey->code;

	for (u32 slot = 0; slot < code->frame_slots && frame->base + slot < end; slot++) {
		struct kjvm_node *value = b->state->slots[frame->base + slot];

		if (!value && kjvm_map_has(code, &code->positions[frame->at], slot))
			value = kjvm_const(b->g, 0);
		if (value)
			save(w, value, (struct kjvm_write){ frame->base + slot });
	}
}

static void save_state(struct kjvm_builder *b, struct writer *w)
{
	u32 end = b->state->nr_slots;

	save_objects(b, w);
	for (const struct kjvm_activation *frame = b->top; frame; frame = frame->caller) {
		save_frame(b, w, frame, end);
		end = frame->base - KJVM_FRAME_SLOTS;
	}
}

struct kjvm_snapshot *kjvm_exact_snapshot(struct kjvm_builder *b)
{
	struct writer w = { .objects = kjvm_reachable_objects(b->state) };
	struct kjvm_snapshot *snapshot;

	save_state(b, &w);
	if (w.nr_late > KJVM_MAX_REBUILD_WRITES)
		kjvm_graph_fail(b->g, -E2BIG);
	kjvm_graph_work(b->g, b->state->nr_slots / 4);
	snapshot = kjvm_graph_alloc(b->g, 1, struct_size(snapshot, values, w.count));
	if (!snapshot)
		return NULL;
	snapshot->pc = kjvm_insn_of(b);
	snapshot->frame = b->top->frame;
	snapshot->nr_values = w.count;
	snapshot->nr_objects = hweight32(w.objects);
	w = (struct writer){ .values = snapshot->values, .objects = w.objects };
	save_state(b, &w);
	return snapshot;
}

struct kjvm_snapshot *kjvm_snapshot(struct kjvm_builder *b)
{
	if (!b->state->snapshot)
		b->state->snapshot = kjvm_exact_snapshot(b);
	return b->state->snapshot;
}

void kjvm_guard(struct kjvm_builder *b, struct kjvm_condition condition,
		enum kjvm_exit_reason reason)
{
	if (kjvm_outcome(condition) <= 0)
		kjvm_add_guard(b->g, condition, kjvm_snapshot(b), reason);
}

void kjvm_leave_unit(struct kjvm_builder *b, enum kjvm_exit_reason reason)
{
	struct kjvm_snapshot *snapshot = kjvm_exact_snapshot(b);
	struct kjvm_node *exit = kjvm_append(b->g->block, kjvm_new_node(b->g, IR_EXIT, 0));

	exit->snapshot = snapshot;
	exit->reason = reason;
	b->reachable = false;
}
