// SPDX-License-Identifier: GPL-2.0
/* Calls: finding their targets, choosing which to inline, and making the others. */
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "exec/compile/build/builder.h"
#include "exec/compiled/cache.h"
#include "exec/interp/slow.h"
#include "runtime/class/census.h"
#include "runtime/class/classes.h"
#include "runtime/native.h"

/* Sizes of methods, in units of the interpreter's code. */
#define TRIVIAL_SIZE	16	/* costs no more than its call */
#define HOT_SIZE	160
#define FORCED_SIZE	400

/* A method whose own unit had more nodes than this is called, and not copied again. */
#define LARGE_UNIT	900
#define MAX_DEPTH	16
#define MAX_RECURSION	1

static u32 size_of(const struct kjvm_method *method)
{
	return method->code->nr_insns - 1 - KJVM_GATE_UNITS;
}

static bool is_commanded(const struct kjvm_builder *b, enum kjvm_compile_command command,
			 const struct kjvm_method *method)
{
	return kjvm_compile_command(b->vm->options, command, method->class->name,
				    method->info->name, method->info->descriptor);
}

static bool can_inline(const struct kjvm_builder *b, const struct kjvm_method *method)
{
	u32 recursion = 0;

	for (const struct kjvm_activation *frame = b->top; frame; frame = frame->caller)
		recursion += frame->survey->method == method;
	return b->vm->options->inline_methods && b->top->depth < MAX_DEPTH &&
	       recursion <= MAX_RECURSION &&
	       b->g->nr_frames + KJVM_RECEIVERS_PER_SITE < KJVM_MAX_INLINED &&
	       b->top->base + kjvm_insn_of(b)->c + method->code->frame_slots <=
		       KJVM_MAX_UNIT_SLOTS &&
	       !(method->info->hints & KJVM_HINT_DONT_INLINE) &&
	       !is_commanded(b, KJVM_COMPILE_DONTINLINE, method) &&
	       !is_commanded(b, KJVM_COMPILE_EXCLUDE, method);
}

/* The countdown at its gate tells how often the method has been called. */
static bool is_warm(const struct kjvm_builder *b, const struct kjvm_gate *gate)
{
	s64 threshold = b->vm->options->compile_threshold;

	return READ_ONCE(gate->nodes) || gate->queued ||
	       threshold - READ_ONCE(gate->insn.immediate) >= threshold / 32;
}

static bool should_inline(const struct kjvm_builder *b, const struct kjvm_method *method)
{
	const struct kjvm_gate *gate = kjvm_entry_gate(method);
	u32 budget = b->plan->inline_budget, nodes = b->g->nr_nodes;

	if (!gate || !can_inline(b, method) || nodes >= 2 * budget)
		return false;
	if (size_of(method) <= TRIVIAL_SIZE || is_commanded(b, KJVM_COMPILE_INLINE, method))
		return true;
	if (method->info->hints & KJVM_HINT_FORCE_INLINE)
		return size_of(method) <= FORCED_SIZE;
	return nodes < budget && size_of(method) <= HOT_SIZE && is_warm(b, gate) &&
	       READ_ONCE(gate->nodes) <= LARGE_UNIT;
}

static void make_call(struct kjvm_builder *b, enum kjvm_routine routine, const void *target,
		      u32 arg_slots)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	u32 callee = (b->top->base + insn->c) * sizeof(union kjvm_slot);
	DECLARE_BITMAP(live, KJVM_MAX_COMPILED_SLOTS);
	struct kjvm_graph *g = b->g;
	struct kjvm_slot_state *after;
	struct kjvm_node *ending;

	kjvm_give_up_elided_locks(b, b->state);
	for (u32 n = 0; n < arg_slots; n++)
		kjvm_use_slot(b, kjvm_call_argument(insn, n));
	kjvm_live_across(b->top->survey, b->top->at, live);
	after = kjvm_materialize_for_call(b, live);
	for (u32 n = 0; n < arg_slots; n++)
		kjvm_store(g, g->frame, callee + n * sizeof(union kjvm_slot),
			   sizeof(union kjvm_slot), KJVM_MEMORY_PRIVATE,
			   kjvm_peek_slot(b, kjvm_call_argument(insn, n)));
	kjvm_use_stack(b, insn->c + max(arg_slots, 1U));
	kjvm_keep_only(b, live);

	ending = kjvm_call(g, routine, KJVM_NODE_CLOBBERS, KJVM_ARGS(kjvm_pointer(g, target)));
	ending->constant = callee;
	kjvm_add_guard(g, kjvm_compare(BPF_JEQ, false, ending, kjvm_const(g, KJVM_ENDED_BY_RETURN)),
		       kjvm_exact_snapshot(b), KJVM_EXIT_CALL);
	if (after)
		memcpy(b->state, after, struct_size(after, slots, after->nr_slots));
	kjvm_had_effect(b);
	b->state->fpu_open = false;
	kjvm_set_result(b, kjvm_load(g, g->frame, callee, sizeof(union kjvm_slot),
				     KJVM_MEMORY_PRIVATE));
}

static u32 slots_named(const struct kjvm_insn *insn)
{
	return 4 * (kjvm_insn_units(insn) - 1);
}

/*
 * The thread's serial counts as fixed, although another thread may clear it. The words stay valid
 * when that happens, so it does no harm if this unit notices it late.
 */
static void read_event(struct kjvm_builder *b, const struct kjvm_field *serial,
		       struct kjvm_event_field field)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *value;

	value = kjvm_load(g, g->thread, offsetof(struct kjvm_thread, event.serial), sizeof(u64),
			  KJVM_MEMORY_FIXED);
	kjvm_guard(b, kjvm_compare(BPF_JEQ, true, value,
				   kjvm_get_field(b, kjvm_insn_of(b)->b, serial)),
		   KJVM_EXIT_PLANNED);
	value = kjvm_load(g, g->thread, offsetof(struct kjvm_thread, event.words) + field.offset,
			  field.size, KJVM_MEMORY_EVENT);
	if (field.is_big_endian)
		value = kjvm_big_endian(g, field.size == sizeof(u64), value);
	if (field.size < sizeof(u32))
		value = kjvm_extend(g, value, 8 * field.size, field.is_signed);
	kjvm_set_result(b, value);
}

static void call_native(struct kjvm_builder *b, struct kjvm_method *method)
{
	const struct kjvm_field *serial = NULL;
	u32 flags = method->native->flags;

	if (method->native->field.size)
		serial = kjvm_declared_field(method->class, KJVM_NAME("serial"), KJVM_NAME("J"));
	if (serial) {
		read_event(b, serial, method->native->field);
		return;
	}
	if (!(flags & (KJVM_NATIVE_LEAF | KJVM_NATIVE_ATOMIC)) ||
	    (flags & KJVM_NATIVE_YIELDS) == KJVM_NATIVE_YIELDS) {
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
		return;
	}
	if ((flags & KJVM_NATIVE_FPU) == KJVM_NATIVE_FPU)
		kjvm_need_fpu(b);
	make_call(b, ROUTINE_CALL_NATIVE, method, method->arg_slots);
}

void kjvm_call_known(struct kjvm_builder *b, struct kjvm_method *method)
{
	/*
	 * Only a path that a failing guard makes unreachable can have a target that does not fit.
	 */
	if (method->arg_slots > slots_named(kjvm_insn_of(b)))
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	else if (kjvm_try_virtual_box(b, method))
		return;
	else if (kjvm_is_bound_native(method))
		call_native(b, method);
	else if (should_inline(b, method))
		kjvm_inline_later(b, method);
	else
		make_call(b, ROUTINE_CALL_METHOD, method, method->arg_slots);
}

/* Returns NULL if the call cannot be meant for @class, which is only a hint. */
static struct kjvm_method *target_in(const struct kjvm_class *class, const struct kjvm_insn *insn)
{
	if (!insn[1].interface_id && insn[1].table_index >= class->vtable_length)
		return NULL;
	return kjvm_call_target(class, insn);
}

static const struct kjvm_class *class_by_hint(const struct kjvm_builder *b, u32 id)
{
	const struct kjvm_class *class = kjvm_class_with_id(&b->vm->heap.objects, id);

	if (!class || kjvm_is_unloaded(class) || kjvm_is_interface(class))
		return NULL;
	/* This pairs with the release after which the class's tables are complete. */
	return smp_load_acquire(&class->state) >= KJVM_CLASS_LINKED ? class : NULL;
}

/*
 * Takes the commonest class out of @seen. Returns NULL if no class is left that is common enough.
 */
static const struct kjvm_class *take_commonest(const struct kjvm_builder *b,
					       struct kjvm_receivers *seen, u32 least)
{
	u32 best = 0;

	for (u32 i = 1; i < KJVM_RECEIVERS_PER_SITE; i++)
		if (seen->counts[i] > seen->counts[best])
			best = i;
	if (seen->counts[best] <= least)
		return NULL;
	seen->counts[best] = 0;
	return class_by_hint(b, seen->class_ids[best]);
}

static u32 total_of(const struct kjvm_receivers *seen)
{
	u32 total = 0;

	for (u32 i = 0; i <= KJVM_RECEIVERS_PER_SITE; i++)
		total += seen->counts[i];
	return total;
}

static void call_if_class(struct kjvm_builder *b, const struct kjvm_class *class,
			  struct kjvm_method *target)
{
	u32 receiver = kjvm_insn_of(b)->b;
	struct kjvm_edge *otherwise = kjvm_fork(b, kjvm_has_class(b, receiver, class));

	kjvm_refine(b, kjvm_peek_slot(b, receiver), class, KJVM_NODE_EXACT);
	kjvm_call_known(b, target);
	if (b->reachable)
		kjvm_jump(b, kjvm_next_insn(b));
	kjvm_resume(b, otherwise);
}

/* If the profile names every class that was seen, another class is a wrong guess. */
static void call_by_profile(struct kjvm_builder *b)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_receivers seen = *kjvm_receivers_of(b->vm->code_cache, insn);
	bool is_complete = seen.call == insn && total_of(&seen) && b->g->gate->attempts < 8;
	const struct kjvm_method *named;
	u32 least = seen.counts[KJVM_RECEIVERS_PER_SITE] ? total_of(&seen) / 8 : 0;

	while (seen.call == insn && !b->g->status) {
		const struct kjvm_class *class = take_commonest(b, &seen, least);
		struct kjvm_method *target = class ? target_in(class, insn) : NULL;

		if (!target || (least && !should_inline(b, target))) {
			is_complete = false;
			break;
		}
		if (is_complete && !total_of(&seen)) {
			kjvm_guess_class(b, insn->b, class);
			kjvm_call_known(b, target);
			return;
		}
		call_if_class(b, class, target);
	}
	named = kjvm_named_method(b);
	make_call(b, ROUTINE_CALL_VIRTUAL, insn, named ? named->arg_slots : slots_named(insn));
}

static void call_by_receiver(struct kjvm_builder *b, bool is_cached)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	const struct kjvm_class *class;

	kjvm_check_not_null(b, insn->b);
	class = kjvm_sampled_class(b, kjvm_peek_slot(b, insn->b));
	if (class && !is_cached)
		kjvm_guess_class(b, insn->b, class);
	class = kjvm_exact_class(kjvm_peek_slot(b, insn->b));
	if (class && target_in(class, insn)) {
		kjvm_call_known(b, target_in(class, insn));
	} else if (class) {
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	} else if (is_cached) {
		kjvm_guess_class(b, insn->b, b->vm->heap.objects.classes[insn[1].cached_class]);
		kjvm_call_known(b, insn->method);
	} else {
		call_by_profile(b);
	}
}

void kjvm_build_call(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);

	switch (op) {
	case OP_CALL_CHECKED:
		kjvm_check_cast(b, insn->b, b->vm->heap.objects.classes[insn[1].interface_id]);
		fallthrough;
	case OP_CALL_EXACT:
	case OP_NATIVE_EXACT:
		kjvm_check_not_null(b, insn->b);
		fallthrough;
	case OP_CALL_STATIC:
	case OP_NATIVE_STATIC:
		kjvm_call_known(b, insn->method);
		break;
	case OP_CALL_LINKER:
		if (!kjvm_call_handle(b))
			make_call(b, ROUTINE_CALL_LINKER, insn->address, slots_named(insn));
		break;
	default:
		call_by_receiver(b, op == OP_CALL_CACHED || op == OP_NATIVE_CACHED);
	}
}
