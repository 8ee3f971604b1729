// SPDX-License-Identifier: GPL-2.0
/* The builder's loop over the instructions, and the entries and returns of methods. */
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "exec/compile/build/builder.h"

void kjvm_use_stack(struct kjvm_builder *b, u32 slots)
{
	b->g->slots = max(b->g->slots, b->top->base + slots);
}

static u32 frame_offset(const struct kjvm_builder *b, u32 slot)
{
	return (b->top->base + slot) * sizeof(union kjvm_slot);
}

static const struct kjvm_survey *survey_of(struct kjvm_builder *b, struct kjvm_method *method)
{
	struct kjvm_survey *survey;

	for (survey = b->surveys; survey; survey = survey->next)
		if (survey->method == method)
			return survey;
	survey = kjvm_survey(b->g, method);
	if (survey) {
		survey->next = b->surveys;
		b->surveys = survey;
		kjvm_depend_on(b, method->class);
	}
	return survey;
}

/* The new frame's slots are all dead. Returns false if the graph has failed. */
static bool push_activation(struct kjvm_builder *b, struct kjvm_method *method)
{
	const struct kjvm_survey *survey = survey_of(b, method);
	struct kjvm_graph *g = b->g;
	struct kjvm_activation *caller = b->top, *new = kjvm_graph_alloc(g, 1, sizeof(*new));
	u32 first = 0;

	if (g->nr_frames == KJVM_MAX_INLINED)
		kjvm_graph_fail(g, -E2BIG);
	if (g->status)
		return false;
	*new = (struct kjvm_activation){ caller, survey, g->nr_frames++, .end = survey->end };
	new->edges = kjvm_graph_alloc(g, survey->end, sizeof(*new->edges));
	g->frames[new->frame].method = method;
	if (caller) {
		new->base = caller->base + kjvm_insn_of(b)->c;
		new->depth = caller->depth + 1;
		g->frames[new->frame] =
			(struct kjvm_inlined){ method, kjvm_insn_of(b), caller->frame, new->base };
		first = new->base - KJVM_FRAME_SLOTS;
	}
	b->top = new;
	b->state->nr_slots = new->base + survey->code->frame_slots;
	memset(b->state->slots + first, 0, (b->state->nr_slots - first) * sizeof(*b->state->slots));
	kjvm_use_stack(b, survey->code->frame_slots);
	return !g->status;
}

void kjvm_inline_later(struct kjvm_builder *b, struct kjvm_method *method)
{
	struct kjvm_edge *edge = kjvm_suspend(b);

	if (!edge)
		return;
	edge->callee = method;
	edge->next = b->top->detours;
	b->top->detours = edge;
}

static void enter_callee(struct kjvm_builder *b, struct kjvm_edge *edge)
{
	const struct kjvm_survey *callee = survey_of(b, edge->callee);
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	DECLARE_BITMAP(live, KJVM_MAX_COMPILED_SLOTS);
	u32 count = edge->callee->arg_slots;
	struct kjvm_node **args = kjvm_graph_alloc(b->g, count, sizeof(*args));

	if (b->g->status)
		return;
	kjvm_resume(b, edge);
	for (u32 n = 0; n < count; n++)
		if (test_bit(n, callee->in_handlers))
			kjvm_use_slot(b, kjvm_call_argument(insn, n));
	for (u32 n = 0; n < count; n++)
		args[n] = kjvm_peek_slot(b, kjvm_call_argument(insn, n));
	kjvm_live_across(b->top->survey, b->top->at, live);
	kjvm_keep_only(b, live);
	if (push_activation(b, edge->callee))
		memcpy(b->state->slots + b->top->base, args, count * sizeof(*args));
}

/*
 * A loop in the graph has only one entry. javac never jumps into the middle of one, but other
 * compilers enter a loop at its test, which they put at the end. So the instructions from there to
 * the loop's end are read once more, in front of the loop.
 */
static void enter_copy(struct kjvm_builder *b, struct kjvm_edge *edge)
{
	struct kjvm_activation *top = b->top, *copy = kjvm_graph_alloc(b->g, 1, sizeof(*copy));
	const struct kjvm_survey *survey = top->survey;
	u32 start = edge->target;

	if (!copy)
		return;
	while (survey->loop_around[start] > top->at + 1)
		start = survey->loop_around[start] - 1;
	top->may_hold_locks = true;
	*copy = *top;
	copy->original = top;
	copy->start = edge->target;
	copy->end = survey->loop_end[start];
	copy->at = edge->target;
	copy->done_here = false;
	copy->detours = NULL;
	copy->edges = kjvm_graph_alloc(b->g, survey->end, sizeof(*copy->edges));
	b->top = copy;
	kjvm_resume(b, edge);
}

static void return_to_caller(struct kjvm_builder *b, struct kjvm_node *value)
{
	struct kjvm_activation *callee = b->top, *caller = callee->caller;
	struct kjvm_slot_state *state = b->state;
	u32 result = caller->survey->code->insns[caller->at].a;

	if (test_bit(result, caller->survey->in_handlers))
		value = kjvm_materialize(b, value);
	state->nr_slots = caller->base + caller->survey->code->frame_slots;
	for (u32 slot = callee->base - KJVM_FRAME_SLOTS; slot < state->nr_slots; slot++)
		state->slots[slot] = NULL;
	state->slots[caller->base + result] = value;
	b->top = caller;
	kjvm_jump(b, kjvm_next_insn(b));
	b->top = callee;
}

static void build_return(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_graph *g = b->g;
	struct kjvm_node *value;

	value = op == OP_RETURN_CONST ? kjvm_const(g, insn->constant) : kjvm_peek_slot(b, insn->b);
	if (op == OP_RETURN_BOOLEAN)
		value = kjvm_alu_k(g, BPF_AND, false, value, 1);
	/* Another thread that gets hold of the object must see its final fields (JLS 17.5). */
	if (kjvm_name_is(b->top->survey->method->info->name, "<init>"))
		kjvm_order_stores(b);
	if (b->top->caller) {
		return_to_caller(b, value);
		return;
	}
	kjvm_store(g, g->frame, 0, sizeof(union kjvm_slot), KJVM_MEMORY_PRIVATE,
		   kjvm_materialize(b, value));
	kjvm_append(g->block, kjvm_new_node(g, IR_RETURN, 0));
	b->reachable = false;
}

void kjvm_call_on_frame(struct kjvm_builder *b, enum kjvm_routine routine, u32 flags,
			struct kjvm_node *argument)
{
	struct kjvm_snapshot *snapshot = kjvm_snapshot(b);
	struct kjvm_node *failed = kjvm_call(b->g, routine, flags, &argument);

	failed->constant = frame_offset(b, 0);
	kjvm_add_guard(b->g, kjvm_compare(BPF_JEQ, false, failed, kjvm_const(b->g, 0)), snapshot,
		       KJVM_EXIT_PLANNED);
}

static void build_concat(struct kjvm_builder *b)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	u32 end = insn->b + kjvm_range_length(b->top->survey, b->top->at);
	struct kjvm_graph *g = b->g;
	struct kjvm_node *string;

	for (u32 slot = insn->b; slot < end; slot++)
		kjvm_store(g, g->frame, frame_offset(b, slot), sizeof(union kjvm_slot),
			   KJVM_MEMORY_PRIVATE, kjvm_use_slot(b, slot));
	kjvm_call_on_frame(b, ROUTINE_CONCAT, 0, kjvm_pointer(g, insn));
	b->state->fpu_open = false;
	string =
		kjvm_load(g, g->frame, frame_offset(b, insn->b), sizeof(jref), KJVM_MEMORY_PRIVATE);
	string->class = b->vm->known[KJVM_String];
	string->flags |= KJVM_NODE_NOT_NULL;
	kjvm_set_result(b, string);
}

static void build_new(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_node *object = op == OP_NEW ? kjvm_new_virtual(b, insn->class) : NULL;

	if (!object) {
		object = kjvm_allocate(b, insn->class,
				       op == OP_NEW ? NULL : kjvm_peek_slot(b, insn->b));
		kjvm_order_stores(b);
	}
	kjvm_set_result(b, object);
}

static void build_insn(struct kjvm_builder *b)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	enum kjvm_op op = kjvm_own_op(insn);
	const struct kjvm_op_info *info = kjvm_op_info(op);
	struct kjvm_node *zero = kjvm_const(b->g, 0);

	if (b->vm->options->deoptimize_a_lot && info->effects)
		kjvm_call_if(b->g, kjvm_compare(BPF_JEQ, false, zero, zero), ROUTINE_BY_CHANCE,
			     kjvm_snapshot(b), NULL);
	switch (op) {
	case OP_SITE:
		return kjvm_build_site(b);
	case OP_CALL_SITE:
		return kjvm_leave_unit(b, KJVM_EXIT_UNSEEN);
	case OP_POLL:
	case OP_RESERVE:
		return;
	case OP_GOTO:
		return kjvm_jump(b, kjvm_jump_target(b->top->survey, b->top->at, insn->jump));
	case OP_TABLE_SWITCH:
	case OP_LOOKUP_SWITCH:
		return kjvm_build_switch(b);
	case OP_RETURN:
	case OP_RETURN_BOOLEAN:
	case OP_RETURN_CONST:
		return build_return(b, op);
	case OP_LOCK:
	case OP_UNLOCK:
	case OP_LEAVE:
		return kjvm_build_lock_op(b, op);
	case OP_NEW:
	case OP_NEW_ARRAY:
		return build_new(b, op);
	case OP_CAST:
	case OP_INSTANCE_OF:
		return kjvm_build_type_op(b, op);
	case OP_CONCAT:
		return build_concat(b);
	case OP_THROW:
	case OP_MULTI_ARRAY:
		return kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	default:
		break;
	}
	if (info->effects & MAY_CALL)
		kjvm_build_call(b, op);
	else if (info->c == OPERAND_FRAME)
		kjvm_build_frameless(b, op);
	else if (!kjvm_build_access(b, op) && !kjvm_build_arithmetic(b, op))
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
}

/* Does one piece of work on the top activation. */
static void advance(struct kjvm_builder *b)
{
	struct kjvm_activation *top = b->top;
	struct kjvm_edge *detour = top->detours;

	if (detour) {
		if (b->reachable)
			kjvm_jump(b, kjvm_next_insn(b));
		top->detours = detour->next;
		if (detour->callee)
			enter_callee(b, detour);
		else
			enter_copy(b, detour);
		return;
	}
	if (top->done_here)
		top->at = kjvm_next_insn(b);
	top->done_here = true;
	kjvm_arrive(b);
	if (b->g->status)
		return;
	if (top->at >= top->end) {
		if (b->reachable)
			kjvm_jump(b, top->at);
		b->top = top->original ?: top->caller;
	} else if (b->reachable) {
		b->g->nr_insns++;
		build_insn(b);
	}
}

/*
 * A loop's unit ends where the loop does. The code after it is rarely hot, and has its own gates.
 */
static void enter_unit(struct kjvm_builder *b, struct kjvm_method *method)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_activation *top = b->top;
	bool is_loop = kjvm_is_loop_gate(g->gate);
	u32 defined = is_loop ? method->code->frame_slots : method->arg_slots;

	top->start = kjvm_behind_gate(g->gate) - method->code->insns;
	top->at = top->start;
	top->may_hold_locks = is_loop;
	if (is_loop)
		top->end = top->survey->loop_end[top->start];
	b->heap_base = kjvm_load_fixed(g, b->vm->heap.objects.base);
	for (u32 slot = 0; slot < defined; slot++) {
		struct kjvm_node *value;

		if (!test_bit(slot, kjvm_live_at(top->survey, top->at)))
			continue;
		value = kjvm_load(g, g->frame, frame_offset(b, slot), sizeof(union kjvm_slot),
				  KJVM_MEMORY_PRIVATE);
		if (slot < method->info->max_locals)
			value->flags |= KJVM_NODE_PARAMETER;
		if (!slot && !is_loop && !kjvm_method_is_static(method)) {
			value->flags |= KJVM_NODE_NOT_NULL;
			value->class = kjvm_is_interface(method->class) ? NULL : method->class;
		}
		b->state->slots[slot] = value;
	}
	b->reachable = true;
}

void kjvm_build_graph(struct kjvm_graph *g, struct kjvm_method *method, struct kjvm_plan *plan)
{
	struct kjvm_builder b = { .g = g, .vm = g->vm, .plan = plan, .loops_tail = &g->loops };

	b.state = kjvm_graph_alloc(g, 1, struct_size(b.state, slots, KJVM_MAX_UNIT_SLOTS));
	if (!b.state || !push_activation(&b, method))
		return;
	enter_unit(&b, method);
	while (b.top && kjvm_graph_work(g, 4))
		advance(&b);
	if (b.must_restart)
		kjvm_graph_fail(g, -EAGAIN);
}
