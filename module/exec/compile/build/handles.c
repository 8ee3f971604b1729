// SPDX-License-Identifier: GPL-2.0
/*
 * Samples, and the calls through method handles that they make direct.
 *
 * A sample is the value that a load would give now, if it starts from a constant and follows fields
 * that are not meant to change. It is only ever a guess. The code still makes the load, and checks
 * whatever it has concluded from the sample.
 */
#include "exec/compile/build/builder.h"
#include "exec/interp/slow.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/invoke/member_name.h"

/* A unit whose guesses have failed this often stops taking samples. */
#define MAX_ATTEMPTS 4

void kjvm_take_sample(struct kjvm_builder *b, struct kjvm_node *load, const u32 *address)
{
	if (b->g->gate->attempts >= MAX_ATTEMPTS)
		return;
	load->sample = READ_ONCE(*address);
	load->flags |= KJVM_NODE_SAMPLED;
}

static jref sample_of(struct kjvm_node *value)
{
	return kjvm_ref_at(kjvm_actual(value)->sample);
}

const struct kjvm_class *kjvm_sampled_class(struct kjvm_builder *b, struct kjvm_node *value)
{
	return sample_of(value) ? kjvm_class_of(&b->vm->heap.objects, sample_of(value)) : NULL;
}

static void sample_at(struct kjvm_builder *b, struct kjvm_node *load, struct kjvm_node *object,
		      u32 offset)
{
	kjvm_take_sample(b, load,
			 kjvm_field_address(&b->vm->heap.objects, sample_of(object), offset));
}

void kjvm_sample_field(struct kjvm_builder *b, struct kjvm_node *load, struct kjvm_node *object,
		       const struct kjvm_field *field)
{
	const struct kjvm_class *class = kjvm_sampled_class(b, object);

	if (class && kjvm_is_subtype(class, field->class) &&
	    (field->type == KJVM_T_REF || field->type == KJVM_T_INT) &&
	    (field->info->access & ACC_FINAL || field->info->hints & KJVM_HINT_STABLE))
		sample_at(b, load, object, field->offset);
}

void kjvm_sample_element(struct kjvm_builder *b, struct kjvm_node *load, struct kjvm_node *array,
			 struct kjvm_node *index)
{
	const struct kjvm_class *class = kjvm_sampled_class(b, array);
	u32 at = kjvm_is_const(index) ? index->constant : index->sample;

	if (class && class->kind == KJVM_KIND_REF_ARRAY &&
	    (kjvm_is_const(index) || index->flags & KJVM_NODE_SAMPLED) &&
	    at < kjvm_object(&b->vm->heap.objects, sample_of(array))->length)
		sample_at(b, load, array, KJVM_ELEMENTS_OFFSET + at * sizeof(jref));
}

/* A handle's form may be replaced, but only by one that does the same. */
#define load_member(b, object, field) \
	kjvm_load_heap(b, object, (b)->vm->offsets.field, sizeof(u32), KJVM_MEMORY_FIXED)

static void guess_equal(struct kjvm_builder *b, struct kjvm_node *x, struct kjvm_node *y)
{
	kjvm_guard(b, kjvm_compare(BPF_JEQ, false, x, y), KJVM_EXIT_UNSEEN);
}

/*
 * If a handle has no form or entry, the loads are from the heap's first page, which is all zeros.
 */
static void check_target(struct kjvm_builder *b, struct kjvm_linker_kind kind,
			 const struct kjvm_method *target)
{
	u32 slot = kjvm_call_argument(kjvm_insn_of(b), kind.name);
	struct kjvm_node *member;

	if (kind.by_handle) {
		kjvm_check_cast(b, slot, b->vm->known[KJVM_MethodHandle]);
		member = load_member(b, kjvm_use_slot(b, slot), MethodHandle_form);
		member = load_member(b, member, LambdaForm_vmentry);
	} else {
		kjvm_guess_class(b, slot, b->vm->known[KJVM_MemberName]);
		member = kjvm_use_slot(b, slot);
	}
	kjvm_depend_on(b, target->class);
	guess_equal(b, load_member(b, member, MemberName_vmholder),
		    kjvm_load_fixed(b->g, target->class->mirror));
	guess_equal(b, load_member(b, member, MemberName_vmindex),
		    kjvm_const(b->g, target - target->class->methods));
}

/* These are the checks of admit() in runtime/invoke/linker.c. */
static void check_arguments(struct kjvm_builder *b, const struct kjvm_method *target)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	const struct kjvm_class *class;
	u32 slot;

	for (u32 i = 0; (class = kjvm_linker_check(target, i, &slot)); i++)
		kjvm_check_cast(b, kjvm_call_argument(insn, slot), class);
	if (kjvm_method_is_static(target))
		return;
	kjvm_check_not_null(b, insn->b);
	kjvm_check_cast(b, insn->b, target->class);
}

bool kjvm_call_handle(struct kjvm_builder *b)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	u64 cache = READ_ONCE(((const struct kjvm_linker_site *)insn->address)->cache);
	struct kjvm_linker_kind kind = kjvm_linker_kind_of(cache);
	const struct kjvm_class *receiver = NULL;
	struct kjvm_method *target, *selected;
	struct kjvm_thread *viewer;
	jref name;

	name = cache ? sample_of(kjvm_peek_slot(b, kjvm_call_argument(insn, kind.name))) :
		       KJVM_NULL;
	/* The functions that read objects take a thread, of which they need only the VM. */
	viewer = name ? kjvm_graph_alloc(b->g, 1, sizeof(*viewer)) : NULL;
	if (!viewer)
		return false;
	viewer->vm = b->vm;
	viewer->mutator.heap = &b->vm->heap;
	target = kjvm_fitting_target(viewer, cache, name);
	if (!target)
		return false;

	selected = target;
	if (kind.dispatches && target->index != KJVM_NO_INDEX) {
		receiver = kjvm_exact_class(kjvm_peek_slot(b, insn->b)) ?:
			   kjvm_sampled_class(b, kjvm_peek_slot(b, insn->b));
		if (receiver && kjvm_is_subtype(receiver, target->class))
			selected = kjvm_select_method(receiver, target);
		else if (receiver || !((target->info->access | target->class->access) & ACC_FINAL))
			return false;
	}
	check_target(b, kind, target);
	if (receiver)
		kjvm_guess_class(b, insn->b, receiver);
	check_arguments(b, target);
	kjvm_call_known(b, selected);
	return true;
}
