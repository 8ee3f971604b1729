// SPDX-License-Identifier: GPL-2.0
/* Virtual objects: escape analysis and scalar replacement, done while the graph is built. */
#include <linux/bitops.h>

#include "exec/compile/build/builder.h"
#include "runtime/class/classes.h"
#include "runtime/class/loader.h"

#define MAX_COPIES 4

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
	for (u32 i = 0; i < state->nr_locks; i++)
		objects |= BIT(state->locks[i].object->code);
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

enum kjvm_lesson kjvm_lesson_on(const struct kjvm_builder *b, const struct kjvm_insn *site)
{
	for (u32 i = b->plan->nr_lessons; i--;)
		if (b->plan->lessons[i].site == site)
			return b->plan->lessons[i].lesson;
	return KJVM_STAYS_VIRTUAL;
}

void kjvm_learn(struct kjvm_builder *b, const struct kjvm_insn *site, enum kjvm_lesson lesson)
{
	struct kjvm_plan *plan = b->plan;

	b->must_restart = true;
	if (plan->nr_lessons == KJVM_MAX_LESSONS) {
		plan->replace_objects = false;
	} else if (kjvm_lesson_on(b, site) < lesson) {
		plan->lessons[plan->nr_lessons].site = site;
		plan->lessons[plan->nr_lessons++].lesson = lesson;
	}
}

static struct kjvm_virtual *new_virtual(struct kjvm_builder *b, const struct kjvm_class *class)
{
	u32 index = __ffs(~kjvm_reachable_objects(b->state));
	struct kjvm_virtual *object;

	if (!b->plan->replace_objects || index == KJVM_MAX_REBUILT ||
	    class->kind != KJVM_KIND_PLAIN || class->flags & KJVM_CLASS_FINALIZABLE ||
	    kjvm_lesson_on(b, kjvm_insn_of(b)) == KJVM_ESCAPES)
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
	object->loop = kjvm_current_loop(b);
	object->node = kjvm_new_node(b->g, IR_VIRTUAL, 0);
	if (b->g->status)
		return NULL;
	object->node->code = index;
	object->node->class = class;
	object->node->flags = KJVM_NODE_NOT_NULL | KJVM_NODE_EXACT;
	b->state->objects[index] = object;
	return object;
}

struct kjvm_node *kjvm_new_virtual(struct kjvm_builder *b, const struct kjvm_class *class)
{
	struct kjvm_virtual *object = new_virtual(b, class);

	return object ? object->node : NULL;
}

/* The array in which the library keeps the small boxes that @method returns, or NULL. */
static const jref *cache_of(struct kjvm_vm *vm, const struct kjvm_method *method)
{
	bool is_int = method->class == vm->known[KJVM_Integer];
	const struct kjvm_field *field;
	const struct kjvm_class *holder;

	if ((!is_int && method->class != vm->known[KJVM_Long]) ||
	    !kjvm_name_is(method->info->name, "valueOf") ||
	    method->info->descriptor.bytes[1] != (is_int ? 'I' : 'J'))
		return NULL;
	holder = kjvm_find_loaded(vm, vm->boot_loader,
				  kjvm_name_of(is_int ? "java/lang/Integer$IntegerCache" :
							"java/lang/Long$LongCache"));
	if (!holder || !kjvm_is_initialized(holder))
		return NULL;
	field = kjvm_declared_field(holder, KJVM_NAME("cache"),
				    kjvm_name_of(is_int ? "[Ljava/lang/Integer;" :
							  "[Ljava/lang/Long;"));
	return field ? (jref *)(holder->statics + field->offset) : NULL;
}

/*
 * valueOf() returns either a cached box or a new one, and where those two paths merge the new one
 * would have to be made. So the call itself gives a virtual box. If that escapes, the next attempt
 * inlines the method as usual.
 */
bool kjvm_try_virtual_box(struct kjvm_builder *b, const struct kjvm_method *method)
{
	const jref *cache = cache_of(b->vm, method);
	struct kjvm_virtual *box = cache ? new_virtual(b, method->class) : NULL;

	if (!box)
		return false;
	box->box_cache = cache;
	box->values[0] = kjvm_peek_slot(b, kjvm_insn_of(b)->b);
	kjvm_set_result(b, box->node);
	return true;
}

void kjvm_needs_identity(struct kjvm_builder *b, const struct kjvm_node *value)
{
	if (kjvm_is_virtual(value) && b->state->objects[value->code]->box_cache)
		kjvm_learn(b, b->state->objects[value->code]->site, KJVM_ESCAPES);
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
	for (u32 i = 0; i < b->state->nr_locks; i++)
		if (all & BIT(b->state->locks[i].object->code))
			kjvm_give_up_elided_locks(b, b->state);
	for (u32 rest = all; rest; rest &= rest - 1)
		kjvm_needs_identity(b, objects[__ffs(rest)]->node);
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

/* Whether another path is waiting to be joined by the current one. */
static bool is_on_side_path(struct kjvm_builder *b)
{
	for (const struct kjvm_activation *frame = b->top; frame; frame = frame->caller) {
		kjvm_graph_work(b->g, (frame->end - frame->at) / 8);
		for (u32 at = frame->at + 1; at < frame->end; at++)
			if (frame->edges[at])
				return true;
	}
	return false;
}

/*
 * A copy costs an allocation, so an object gets only a few, and none in a loop that it outlives.
 * The constant of its node counts them.
 */
static bool are_worth_copying(struct kjvm_builder *b, u32 objects)
{
	if (!objects || b->g->status || !is_on_side_path(b))
		return false;
	for (; objects; objects &= objects - 1) {
		const struct kjvm_virtual *object = b->state->objects[__ffs(objects)];

		if (++object->node->constant > MAX_COPIES || object->loop != kjvm_current_loop(b))
			return false;
	}
	return true;
}

/*
 * No object is virtual during a real call. Otherwise the exits of all of the callers together could
 * have any number to rebuild.
 *
 * The callee cannot reach the objects that are made here, so only that exit ever uses them. If the
 * call returns, they can therefore be forgotten, and be virtual again. That matters where a rare
 * path with a call joins a common one, which would otherwise have to make the objects too.
 */
struct kjvm_slot_state *kjvm_materialize_for_call(struct kjvm_builder *b, const unsigned long *live)
{
	struct kjvm_slot_state *state = b->state, *after = kjvm_copy_state(b);
	u32 base = b->top->base;

	if (!after)
		return NULL;
	for (u32 slot = base; slot < after->nr_slots; slot++)
		if (!test_bit(slot - base, live))
			after->slots[slot] = NULL;
	if (!are_worth_copying(b, kjvm_reachable_objects(after)))
		after = NULL;
	for (u32 slot = 0; slot < state->nr_slots; slot++)
		if (state->slots[slot] && (slot < base || test_bit(slot - base, live)))
			kjvm_materialize(b, state->slots[slot]);
	return after;
}
