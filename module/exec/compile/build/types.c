// SPDX-License-Identifier: GPL-2.0
/* What is known of an object's class, and the checks for what is not. */
#include "classfile/opcodes.h"
#include "exec/compile/build/builder.h"

#define load_class_member(b, class, member) \
	kjvm_load((b)->g, class, offsetof(struct kjvm_class, member), \
		  sizeof_field(struct kjvm_class, member), KJVM_MEMORY_FIXED)

static struct kjvm_condition is_null(struct kjvm_builder *b, struct kjvm_node *value)
{
	struct kjvm_node *zero = kjvm_const(b->g, 0);

	/* What an alias knows is lost in a comparison, which uses the value itself. */
	if (value->flags & KJVM_NODE_NOT_NULL)
		return kjvm_compare(BPF_JNE, false, zero, zero);
	return kjvm_compare(BPF_JEQ, false, value, zero);
}

void kjvm_check_not_null(struct kjvm_builder *b, u32 slot)
{
	struct kjvm_node *value = kjvm_peek_slot(b, slot);

	if (value->flags & KJVM_NODE_NOT_NULL)
		return;
	kjvm_guard(b, kjvm_not(is_null(b, value)), KJVM_EXIT_PLANNED);
	kjvm_refine(b, value, value->class, KJVM_NODE_NOT_NULL | (value->flags & KJVM_NODE_EXACT));
}

static bool has_no_subtypes(const struct kjvm_class *class)
{
	if (kjvm_is_array(class))
		class = class->element;
	return kjvm_is_primitive(class) || (class->access & ACC_FINAL && !kjvm_is_interface(class));
}

const struct kjvm_class *kjvm_exact_class(const struct kjvm_node *value)
{
	if (value->class && (value->flags & KJVM_NODE_EXACT || has_no_subtypes(value->class)))
		return value->class;
	return NULL;
}

/* This may be loaded from null too, since the heap's first page is mapped. */
struct kjvm_node *kjvm_class_id(struct kjvm_builder *b, struct kjvm_node *object)
{
	if (kjvm_exact_class(object))
		return kjvm_const(b->g, object->class->id);
	return kjvm_load_heap(b, object, offsetof(struct kjvm_object, class_id), sizeof(u32),
			      KJVM_MEMORY_FIXED);
}

static struct kjvm_node *class_of(struct kjvm_builder *b, struct kjvm_node *object)
{
	return kjvm_class_address(b, kjvm_class_id(b, object));
}

struct kjvm_condition kjvm_has_class(struct kjvm_builder *b, u32 slot,
				     const struct kjvm_class *class)
{
	kjvm_depend_on(b, class);
	return kjvm_compare(BPF_JEQ, false, kjvm_class_id(b, kjvm_peek_slot(b, slot)),
			    kjvm_const(b->g, class->id));
}

void kjvm_guess_class(struct kjvm_builder *b, u32 slot, const struct kjvm_class *class)
{
	kjvm_check_not_null(b, slot);
	kjvm_guard(b, kjvm_has_class(b, slot, class), KJVM_EXIT_UNSEEN);
	kjvm_refine(b, kjvm_peek_slot(b, slot), class, KJVM_NODE_EXACT);
}

static bool is_known_instance(const struct kjvm_node *value, const struct kjvm_class *class)
{
	return (!class->super && !kjvm_is_primitive(class)) ||
	       (value->class && kjvm_is_subtype(value->class, class));
}

/* Whether @value is an instance of @class. For null, the outcome means nothing. */
static struct kjvm_condition is_instance(struct kjvm_builder *b, struct kjvm_node *value,
					 const struct kjvm_class *class)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *one = kjvm_const(g, 1), *found;

	if (is_known_instance(value, class) || kjvm_exact_class(value))
		return kjvm_compare(is_known_instance(value, class) ? BPF_JEQ : BPF_JNE, false, one,
				    one);
	if (has_no_subtypes(class))
		return kjvm_compare(BPF_JEQ, false, kjvm_class_id(b, value),
				    kjvm_const(g, class->id));
	if (kjvm_is_interface(class) || kjvm_is_array(class) || class->depth >= KJVM_DISPLAY_SIZE) {
		found = kjvm_call(g, ROUTINE_IS_INSTANCE, KJVM_NODE_PURE,
				  KJVM_ARGS(value, kjvm_pointer(g, class)));
		return kjvm_compare(BPF_JEQ, false, found, one);
	}
	found = kjvm_load(g, class_of(b, value), offsetof(struct kjvm_class, display) +
			  class->depth * sizeof(class), sizeof(class), KJVM_MEMORY_FIXED);
	return kjvm_compare(BPF_JEQ, true, found, kjvm_pointer(g, class));
}

/* The same as @condition, except that for a null @value the outcome is @if_null. */
static struct kjvm_condition unless_null(struct kjvm_builder *b, struct kjvm_node *value,
					 struct kjvm_condition condition, bool if_null)
{
	struct kjvm_condition null = is_null(b, value);
	int outcome = kjvm_outcome(condition);

	if (outcome >= 0)
		return outcome == if_null ? condition : if_null ? null : kjvm_not(null);
	return kjvm_compare(condition.code, condition.wide,
			    kjvm_select(b->g, null, if_null ? condition.y : kjvm_const(b->g, 0),
					condition.x), condition.y);
}

/* Returns NULL unless @class is an interface that a class can have among its first. */
static struct kjvm_node *first_interface(struct kjvm_builder *b, struct kjvm_node *value,
					 const struct kjvm_class *class)
{
	if (!kjvm_is_interface(class) || class->id >= U16_MAX || kjvm_exact_class(value) ||
	    is_known_instance(value, class))
		return NULL;
	return kjvm_load(b->g, class_of(b, value), offsetof(struct kjvm_class, first_interfaces) +
			 class->id % KJVM_FIRST_INTERFACES * sizeof(u16), sizeof(u16),
			 KJVM_MEMORY_FIXED);
}

void kjvm_check_cast(struct kjvm_builder *b, u32 slot, const struct kjvm_class *class)
{
	struct kjvm_node *value = kjvm_peek_slot(b, slot);
	struct kjvm_node *first = first_interface(b, value, class);
	struct kjvm_graph *g = b->g;

	if (is_known_instance(value, class))
		return;
	if (first)
		kjvm_call_if(g, kjvm_compare(BPF_JNE, false, first, kjvm_const(g, class->id)),
			     ROUTINE_CHECK_CAST, kjvm_snapshot(b),
			     KJVM_ARGS(value, kjvm_pointer(g, class)));
	else
		kjvm_guard(b, unless_null(b, value, is_instance(b, value, class), true),
			   KJVM_EXIT_PLANNED);
	/* To know a class is worth more than to know an interface. */
	if (!first || !value->class)
		kjvm_refine(b, value, class, 0);
}

static void answer_if(struct kjvm_builder *b, struct kjvm_node *first, u32 id, bool answer)
{
	struct kjvm_edge *otherwise = kjvm_fork(b, kjvm_compare(BPF_JEQ, false, first,
								kjvm_const(b->g, id)));

	kjvm_set_result(b, kjvm_const(b->g, answer));
	kjvm_jump(b, kjvm_next_insn(b));
	kjvm_resume(b, otherwise);
}

/* The class of null is Object, which has no interface. */
static void build_instance_of(struct kjvm_builder *b, struct kjvm_node *value,
			      const struct kjvm_class *class)
{
	struct kjvm_node *first = first_interface(b, value, class);
	struct kjvm_graph *g = b->g;

	if (first) {
		answer_if(b, first, class->id, true);
		answer_if(b, first, 0, false);
	}
	kjvm_set_result(b,
			kjvm_select(g, unless_null(b, value, is_instance(b, value, class), false),
				    kjvm_const(g, 1), kjvm_const(g, 0)));
}

/* A test of null does not resolve its class, so such a site may stay unresolved for ever. */
void kjvm_build_site(struct kjvm_builder *b)
{
	u8 bytecode = kjvm_current_bytecode(b);
	struct kjvm_condition null = is_null(b, kjvm_peek_slot(b, kjvm_insn_of(b)->b));

	if ((bytecode != BC_checkcast && bytecode != BC_instanceof) || !kjvm_outcome(null)) {
		kjvm_leave_unit(b, KJVM_EXIT_UNSEEN);
		return;
	}
	kjvm_guard(b, null, KJVM_EXIT_UNSEEN);
	kjvm_set_result(b, kjvm_const(b->g, 0));
}

/* Most stores go to an Object[], or are of exactly the array's component type. */
void kjvm_check_element(struct kjvm_builder *b, struct kjvm_node *array, struct kjvm_node *value)
{
	const struct kjvm_class *known = kjvm_exact_class(array);
	struct kjvm_graph *g = b->g;
	struct kjvm_node *wanted, *given;

	if (kjvm_is_const(value) ||
	    (known && known->component && is_known_instance(value, known->component)))
		return;
	wanted = known ? kjvm_const(g, known->component_id) :
			 load_class_member(b, class_of(b, array), component_id);
	given = kjvm_select(g, kjvm_compare(BPF_JEQ, false, wanted,
					    kjvm_const(g, b->vm->known[KJVM_Object]->id)),
			    wanted, kjvm_class_id(b, value));
	kjvm_call_if(g, kjvm_compare(BPF_JNE, false, given, wanted), ROUTINE_CHECK_STORE,
		     kjvm_snapshot(b), KJVM_ARGS(array, value));
}

static void check_not_finalizable(struct kjvm_builder *b, struct kjvm_node *object)
{
	struct kjvm_node *flags = kjvm_exact_class(object) ?
					  kjvm_const(b->g, object->class->flags) :
					  load_class_member(b, class_of(b, object), flags);

	kjvm_guard(b,
		   kjvm_compare(KJVM_JCLEAR, false, flags,
				kjvm_const(b->g, KJVM_CLASS_FINALIZABLE)),
		   KJVM_EXIT_PLANNED);
}

static struct kjvm_node *mirror_of(struct kjvm_builder *b, struct kjvm_node *object)
{
	struct kjvm_node *mirror;

	if (kjvm_exact_class(object))
		mirror = kjvm_load_fixed(b->g, object->class->mirror);
	else
		mirror = load_class_member(b, class_of(b, object), mirror);
	mirror->class = b->vm->known[KJVM_Class];
	return mirror;
}

void kjvm_build_type_op(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_node *value = kjvm_peek_slot(b, insn->b);

	if (op == OP_CAST) {
		kjvm_check_cast(b, insn->b, READ_ONCE(insn->class));
		kjvm_set_result(b, kjvm_peek_slot(b, insn->b));
	} else if (op == OP_INSTANCE_OF) {
		build_instance_of(b, value, insn->class);
	} else if (op == OP_OBJECT_INIT) {
		check_not_finalizable(b, value);
	} else {
		kjvm_check_not_null(b, insn->b);
		kjvm_set_result(b, mirror_of(b, value));
	}
}
