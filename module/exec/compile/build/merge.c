// SPDX-License-Identifier: GPL-2.0
/*
 * Where paths meet: at the target of forward jumps, and at the start of a loop.
 *
 * A state has a value in each of its cells: the slots, and then the fields of the virtual objects.
 * Where the paths' values differ, the cell gets a phi. A phi cannot have a virtual input.
 */
#include <linux/bitops.h>

#include "exec/compile/build/builder.h"

static u32 nr_cells(const struct kjvm_slot_state *state)
{
	return state->nr_slots + KJVM_MAX_REBUILT * KJVM_MAX_VIRTUAL_FIELDS;
}

static u32 object_of(const struct kjvm_slot_state *state, u32 cell)
{
	return (cell - state->nr_slots) / KJVM_MAX_VIRTUAL_FIELDS;
}

static u32 field_of(const struct kjvm_slot_state *state, u32 cell)
{
	return (cell - state->nr_slots) % KJVM_MAX_VIRTUAL_FIELDS;
}

static struct kjvm_node *cell_value(const struct kjvm_slot_state *state, u32 cell)
{
	const struct kjvm_virtual *object;

	if (cell < state->nr_slots)
		return state->slots[cell];
	object = state->objects[object_of(state, cell)];
	return object ? object->values[field_of(state, cell)] : NULL;
}

static void set_cell(struct kjvm_builder *b, u32 cell, struct kjvm_node *value)
{
	if (cell < b->state->nr_slots)
		b->state->slots[cell] = value;
	else
		kjvm_set_virtual_field(b, object_of(b->state, cell), field_of(b->state, cell),
				       value);
}

static void drop_unreachable_objects(struct kjvm_slot_state *state)
{
	u32 reachable = kjvm_reachable_objects(state);

	for (u32 i = 0; i < KJVM_MAX_REBUILT; i++)
		if (!(reachable & BIT(i)))
			state->objects[i] = NULL;
}

static void materialize_on(struct kjvm_builder *b, struct kjvm_edge *edge, struct kjvm_node *value)
{
	struct kjvm_slot_state *own = b->state;

	b->state = edge->state;
	b->g->block = edge->block;
	kjvm_materialize(b, value);
	drop_unreachable_objects(b->state);
	b->state = own;
}

/* Returns whether it has materialised an object, which may spoil a cell that was looked at. */
static bool reconcile(struct kjvm_builder *b, struct kjvm_edge *edges, u32 cell)
{
	struct kjvm_node *first = cell_value(edges->state, cell);
	bool differs = false, changed = false;

	for (struct kjvm_edge *edge = edges->next; edge; edge = edge->next)
		differs |= cell_value(edge->state, cell) != first;
	for (struct kjvm_edge *edge = edges; differs && edge; edge = edge->next) {
		if (kjvm_is_virtual(cell_value(edge->state, cell))) {
			materialize_on(b, edge, cell_value(edge->state, cell));
			changed = true;
		}
	}
	return changed;
}

/* Returns whether any virtual object is left. */
static bool reconcile_locks(struct kjvm_builder *b, struct kjvm_edge *edges)
{
	bool has_objects = false, same_locks = true;

	for (struct kjvm_edge *edge = edges->next; edge; edge = edge->next)
		same_locks &= kjvm_have_same_locks(edge->state, edges->state);
	for (struct kjvm_edge *edge = edges; edge; edge = edge->next) {
		if (!same_locks)
			kjvm_give_up_elided_locks(b, edge->state);
		drop_unreachable_objects(edge->state);
		for (u32 i = 0; i < KJVM_MAX_REBUILT; i++)
			has_objects |= !!edge->state->objects[i];
	}
	return has_objects;
}

/*
 * Once no cell is left to reconcile, all of the paths have the same virtual objects. Materialising
 * an object ends its elided locks on one path, so each round compares the locks anew.
 */
static void reconcile_objects(struct kjvm_builder *b, struct kjvm_edge *edges, u32 count)
{
	bool changed = true;

	while (changed && reconcile_locks(b, edges)) {
		changed = false;
		for (u32 cell = 0; !changed && cell < nr_cells(edges->state); cell++)
			changed = reconcile(b, edges, cell);
		if (!kjvm_graph_work(b->g, count * nr_cells(edges->state) / 8))
			return;
	}
}

static struct kjvm_node *merge_cell(struct kjvm_builder *b, struct kjvm_edge *edges, u32 count,
				    u32 cell)
{
	struct kjvm_node *first = cell_value(edges->state, cell), *zero, *phi;
	bool same = true, equal = true;
	u32 i = 0;

	for (struct kjvm_edge *edge = edges->next; edge; edge = edge->next) {
		struct kjvm_node *value = cell_value(edge->state, cell);

		same &= value == first;
		equal &= value && first && kjvm_actual(value) == kjvm_actual(first);
	}
	if (same || equal)
		return same ? first : kjvm_actual(first);
	zero = kjvm_const(b->g, 0);
	phi = kjvm_append(b->g->block, kjvm_new_node(b->g, IR_PHI, count));
	if (b->g->status)
		return zero;

	first = first ?: zero;
	phi->class = first->class;
	phi->flags = KJVM_NODE_NOT_NULL | KJVM_NODE_EXACT;
	for (struct kjvm_edge *edge = edges; edge; edge = edge->next, i++) {
		phi->in[i] = cell_value(edge->state, cell) ?: zero;
		phi->flags &= phi->in[i]->flags;
		if (phi->in[i]->class != phi->class)
			phi->class = NULL;
	}
	return phi;
}

static void merge(struct kjvm_builder *b, struct kjvm_edge *edges)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_ir_block *block = kjvm_new_block(g);
	u32 count = 0;

	for (struct kjvm_edge *edge = edges; edge; edge = edge->next)
		count++;
	reconcile_objects(b, edges, count);
	block->predecessors = kjvm_graph_alloc(g, count, sizeof(*block->predecessors));
	if (g->status)
		return;
	for (struct kjvm_edge *edge = edges; edge; edge = edge->next) {
		kjvm_place_block(g, edge->block, kjvm_current_loop(b));
		edge->block->successors[0] = block;
		block->predecessors[block->nr_predecessors++] = edge->block;
	}
	kjvm_resume(b, &(struct kjvm_edge){ .block = block, .state = edges->state });
	b->state->snapshot = NULL;
	for (struct kjvm_edge *edge = edges; edge; edge = edge->next)
		b->state->fpu_open &= edge->state->fpu_open;

	for (u32 cell = 0; cell < nr_cells(b->state) && !g->status; cell++) {
		struct kjvm_node *value = merge_cell(b, edges, count, cell);

		if (value != cell_value(b->state, cell))
			set_cell(b, cell, value);
	}
	kjvm_graph_work(g, count * nr_cells(b->state) / 8);
}

/* A field that is final or holds a virtual object is assumed not to change. */
static bool may_change(const struct kjvm_builder *b, const unsigned long *written, u32 cell)
{
	const struct kjvm_activation *top = b->top;
	const struct kjvm_slot_state *state = b->state;
	const struct kjvm_virtual *object;

	if (cell < state->nr_slots)
		return cell >= top->base && test_bit(cell - top->base, written) &&
		       test_bit(cell - top->base, kjvm_live_at(top->survey, top->at));
	object = state->objects[object_of(state, cell)];
	return cell_value(state, cell) && !kjvm_is_virtual(cell_value(state, cell)) &&
	       !(object->fields[field_of(state, cell)]->info->access & ACC_FINAL);
}

static void open_loop(struct kjvm_builder *b)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_open_loop *open = kjvm_graph_alloc(g, 1, sizeof(*open));
	struct kjvm_loop *loop = kjvm_graph_alloc(g, 1, sizeof(*loop));
	DECLARE_BITMAP(written, KJVM_MAX_COMPILED_SLOTS);
	struct kjvm_slot_state *state = b->state;

	if (!kjvm_graph_work(g, b->top->survey->loop_end[b->top->at] - b->top->at))
		return;
	kjvm_written_in_loop(b->top->survey, b->top->at, written);
	for (u32 slot = b->top->base; slot < state->nr_slots; slot++)
		if (state->slots[slot] && may_change(b, written, slot))
			kjvm_materialize(b, state->slots[slot]);
	drop_unreachable_objects(state);
	for (u32 i = 0; i < KJVM_MAX_REBUILT; i++)
		if (state->objects[i] && kjvm_lesson_on(b, state->objects[i]->site))
			kjvm_materialize(b, state->objects[i]->node);

	loop->parent = kjvm_current_loop(b);
	loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
	loop->entry = kjvm_exact_snapshot(b);
	state->snapshot = NULL;
	*open = (struct kjvm_open_loop){ b->open, loop, b->top, b->top->at, g->block,
					 kjvm_copy_state(b) };
	loop->header = kjvm_new_successor(g, g->block, 0);
	kjvm_place_block(g, loop->header, loop);
	for (u32 cell = 0; cell < nr_cells(state); cell++)
		if (may_change(b, written, cell))
			set_cell(b, cell, kjvm_append(g->block, kjvm_new_node(g, IR_PHI, 0)));
	open->header = kjvm_copy_state(b);
	b->open = open;
}

static bool has_phi(const struct kjvm_open_loop *open, u32 cell)
{
	return cell_value(open->header, cell) != cell_value(open->entry, cell);
}

/* The virtual objects that entered the loop must come round as its phis expect. */
static void check_objects(struct kjvm_builder *b, const struct kjvm_open_loop *open)
{
	for (u32 cell = open->header->nr_slots; cell < nr_cells(open->header); cell++) {
		const struct kjvm_virtual *old = open->header->objects[object_of(b->state, cell)];
		const struct kjvm_virtual *now = b->state->objects[object_of(b->state, cell)];
		struct kjvm_node *value = cell_value(open->header, cell);

		if (old && (!now || now->node != old->node ||
			    (value && !has_phi(open, cell) &&
			     kjvm_actual(value) != kjvm_actual(cell_value(b->state, cell)))))
			kjvm_learn(b, old->site, KJVM_ESCAPES_IN_LOOPS);
	}
}

void kjvm_jump_back(struct kjvm_builder *b, u32 start)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_edge *edge = kjvm_graph_alloc(g, 1, sizeof(*edge));
	struct kjvm_open_loop *open = b->open;
	struct kjvm_snapshot *snapshot;

	if (!edge)
		return;
	while (open->start != start)
		open = open->outer;
	drop_unreachable_objects(b->state);
	for (u32 cell = 0; cell < nr_cells(b->state); cell++)
		if (has_phi(open, cell) && cell_value(b->state, cell))
			kjvm_materialize(b, cell_value(b->state, cell));
	check_objects(b, open);
	if (!kjvm_have_same_locks(b->state, open->header)) {
		kjvm_give_up_elided_locks(b, b->state);
		kjvm_give_up_elided_locks(b, open->header);
	}
	if (open->header->fpu_open)
		kjvm_need_fpu(b);
	snapshot = kjvm_exact_snapshot(b);
	kjvm_append(g->block, kjvm_new_node(g, IR_POLL, 0))->snapshot = snapshot;

	g->block->successors[0] = open->loop->header;
	*edge = (struct kjvm_edge){ open->back, g->block, kjvm_copy_state(b) };
	open->back = edge;
	b->reachable = false;
	kjvm_graph_work(g, nr_cells(b->state) / 4);
}

static void fill_phi(struct kjvm_builder *b, const struct kjvm_open_loop *open, u32 cell)
{
	struct kjvm_node *phi = cell_value(open->header, cell), *zero = kjvm_const(b->g, 0);
	struct kjvm_node **in;

	in = kjvm_graph_alloc(b->g, open->loop->header->nr_predecessors, sizeof(*in));
	if (!in)
		return;
	phi->in = in;
	in[phi->nr_inputs++] = cell_value(open->entry, cell) ?: zero;
	for (const struct kjvm_edge *edge = open->back; edge; edge = edge->next)
		in[phi->nr_inputs++] = cell_value(edge->state, cell) ?: zero;
}

static void close_loop(struct kjvm_builder *b)
{
	struct kjvm_open_loop *open = b->open;
	struct kjvm_loop *loop = open->loop;
	struct kjvm_ir_block **predecessors;
	u32 count = 1;

	b->open = open->outer;
	for (const struct kjvm_edge *edge = open->back; edge; edge = edge->next)
		count++;
	predecessors = kjvm_graph_alloc(b->g, count, sizeof(*predecessors));
	if (!predecessors)
		return;
	loop->header->predecessors = predecessors;
	predecessors[0] = open->before;
	for (const struct kjvm_edge *edge = open->back; edge; edge = edge->next)
		predecessors[loop->header->nr_predecessors++] = edge->block;
	for (u32 cell = 0; cell < nr_cells(open->header); cell++)
		if (has_phi(open, cell))
			fill_phi(b, open, cell);
	loop->last = b->g->last;
	*b->loops_tail = loop;
	b->loops_tail = &loop->next;
}

static bool is_at_end_of_loop(const struct kjvm_builder *b)
{
	return b->open && b->open->activation == b->top &&
	       b->top->at >= b->top->survey->loop_end[b->open->start];
}

void kjvm_arrive(struct kjvm_builder *b)
{
	struct kjvm_activation *top = b->top;
	struct kjvm_edge *edges = top->at < top->end ? top->edges[top->at] : NULL;

	if (b->reachable)
		kjvm_keep_only(b, kjvm_live_at(top->survey, top->at));
	if (b->reachable && (edges || is_at_end_of_loop(b))) {
		struct kjvm_edge *own = kjvm_suspend(b);

		if (!own)
			return;
		own->next = edges;
		edges = own;
	}
	while (is_at_end_of_loop(b))
		close_loop(b);
	if (edges && edges->next)
		merge(b, edges);
	else if (edges)
		kjvm_resume(b, edges);
	if (b->reachable && top->at < top->end && top->survey->loop_end[top->at])
		open_loop(b);
}
