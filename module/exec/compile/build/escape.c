// SPDX-License-Identifier: GPL-2.0
/* Virtual objects: escape analysis and scalar replacement, done while the graph is built. */
#include <linux/bitops.h>

#include "exec/compile/build/builder.h"

static u32 with_reachable(const struct kjvm_slot_state *state, u32 objects)
{
	for (u32 seen = 0; seen != objects;) {
		u32 next = __ffs(objects & ~seen);
		const struct kjvm_virtual *object = state->objects[next];

		seen |= BIT(next);
		for (u32 i = 0; i < object->nr_fields; i++)
			if (kjvm_is_virtual(object->values[i]))
				objects |= BIT(object->values[i]->code);
	}
	return objects;
}

u32 kjvm_reachable_objects(const struct kjvm_slot_state *state)
{
	u32 objects = 0;

	for (u32 i = 0; i < state->nr_slots; i++)
		if (kjvm_is_virtual(state->slots[i]))
			objects |= BIT(state->slots[i]->code);
	return with_reachable(state, objects);
}

/* Returns false if the class has too many. */
static bool list_fields(struct kjvm_virtual *object, const struct kjvm_class *class)
{
	for (u32 looked_at = 0; class; class = class->super) {
		looked_at += 1 + class->nr_fields;
		if (looked_at > 8 * KJVM_MAX_VIRTUAL_FIELDS)
			return false;
		for (u32 i = 0; i < class->nr_fields; i++) {
			if (kjvm_field_is_static(&class->fields[i]))
				continue;
			if (object->nr_fields == KJVM_MAX_VIRTUAL_FIELDS)
				return false;
			object->fields[object->nr_fields++] = &class->fields[i];
		}
	}
	return true;
}

struct kjvm_node *kjvm_new_virtual(struct kjvm_builder *b, const struct kjvm_class *class)
{
	u32 index = __ffs(~kjvm_reachable_objects(b->state));
	struct kjvm_virtual *object;

	if (!b->plan->replace_objects || index == KJVM_MAX_REBUILT || class->kind != KJVM_KIND_PLAIN ||
	    class->flags & KJVM_CLASS_FINALIZABLE)
		return NULL;
	object = kjvm_graph_alloc(b->g, 1, sizeof(*object) +
				  KJVM_MAX_VIRTUAL_FIELDS * sizeof(*object->fields));
	if (!object)
		return NULL;
	object->fields = (void *)(object + 1);
	if (!list_fields(object, class))
		return NULL;
	for (u32 i = 0; i < object->nr_fields; i++)
		object->values[i] = kjvm_const(b->g, 0);
	object->site = kjvm_insn_of(b);
	object->node = kjvm_new_node(b->g, IR_VIRTUAL, 0);
	if (b->g->status)
		return NULL;
	object->node->code = index;
	object->node->class = class;
	object->node->flags = KJVM_NODE_NOT_NULL | KJVM_NODE_EXACT;
	b->state->objects[index] = object;
	return object->node;
}

int kjvm_virtual_field(const struct kjvm_virtual *object, u32 offset)
{
	for (u32 i = 0; i < object->nr_fields; i++)
		if (object->fields[i]->offset == offset)
			return i;
	return -1;
}

void kjvm_set_virtual_field(struct kjvm_builder *b, u32 object, u32 field, struct kjvm_node *value)
{
	struct kjvm_virtual *changed = kjvm_graph_alloc(b->g, 1, sizeof(*changed));

	if (!changed)
		return;
	*changed = *b->state->objects[object];
	changed->values[field] = value;
	b->state->objects[object] = changed;
}

/* A new object is in Eden, where no collector needs to hear of a store. */
static void fill_in(struct kjvm_builder *b, const struct kjvm_virtual *object,
		    struct kjvm_node * const *made)
{
	for (u32 i = 0; i < object->nr_fields; i++) {
		const struct kjvm_field *field = object->fields[i];
		struct kjvm_node *value = object->values[i];

		if (kjvm_is_virtual(value))
			value = made[value->code];
		if (!kjvm_is_const(value) || value->constant)
			kjvm_store_heap(b, made[object->node->code], field->offset,
					kjvm_type_size(field->type), kjvm_memory_of(b, field),
					value)->flags |= KJVM_NODE_INITIALIZES;
	}
}

/*
 * The objects may refer to each other, so all are allocated before any is filled in. If one of the
 * allocations fails, the exit still has them all as virtual, and the earlier ones are garbage.
 */
struct kjvm_node *kjvm_materialize(struct kjvm_builder *b, struct kjvm_node *value)
{
	const struct kjvm_virtual **objects = b->state->objects;
	struct kjvm_node *made[KJVM_MAX_REBUILT];
	u32 all;

	if (!kjvm_is_virtual(value) || b->g->status)
		return value;
	all = with_reachable(b->state, BIT(value->code));
	for (u32 rest = all; rest; rest &= rest - 1)
		made[__ffs(rest)] = kjvm_allocate(b, objects[__ffs(rest)]->node->class, NULL);
	for (u32 rest = all; rest; rest &= rest - 1)
		fill_in(b, objects[__ffs(rest)], made);
	kjvm_order_stores(b);
	for (u32 rest = all; rest; rest &= rest - 1)
		kjvm_replace_in_state(b, objects[__ffs(rest)]->node, made[__ffs(rest)]);
	/* After a failure, the state may still lead to the objects. */
	for (u32 rest = all; rest && !b->g->status; rest &= rest - 1)
		objects[__ffs(rest)] = NULL;
	return made[value->code];
}
