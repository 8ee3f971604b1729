// SPDX-License-Identifier: GPL-2.0
/* The operations that stand in for a call: see exec/translate/frameless.c. */
#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/compile/build/builder.h"
#include "runtime/class/resolve.h"

static u32 argument_slot(const struct kjvm_builder *b, u32 n)
{
	return kjvm_call_argument(kjvm_insn_of(b), n);
}

static struct kjvm_node *argument(struct kjvm_builder *b, u32 n)
{
	return kjvm_peek_slot(b, argument_slot(b, n));
}

/* For a routine that takes three, of which the later ones may name any slot. */
static struct kjvm_node *argument_or_zero(struct kjvm_builder *b, u32 n, u32 count)
{
	return n < count ? argument(b, n) : kjvm_const(b->g, 0);
}

static const struct kjvm_class *cached_class(const struct kjvm_builder *b)
{
	return b->vm->heap.objects.classes[kjvm_insn_of(b)[1].cached_class];
}

struct kjvm_method *kjvm_named_method(const struct kjvm_builder *b)
{
	const struct kjvm_survey *survey = b->top->survey;
	const u8 *bytecodes = survey->method->info->code;
	u32 bci = kjvm_current_bci(b);

	return kjvm_resolved_method(survey->method->class, kjvm_bytecode_constant(bytecodes, bci));
}

/* An accessor's instruction has only the offset of its field. */
static const struct kjvm_field *accessed_field(const struct kjvm_builder *b, bool is_cached)
{
	const struct kjvm_survey *survey = b->top->survey;
	const struct kjvm_method *method = kjvm_named_method(b);
	const struct kjvm_class *class = method ? method->class : NULL;

	/* A call through super may select an accessor below the class of the method it names. */
	if (is_cached)
		class = cached_class(b);
	else if (kjvm_current_bytecode(b) == BC_invokespecial && class &&
		 kjvm_is_subtype(survey->method->class, class))
		class = survey->method->class;
	for (; class && kjvm_graph_work(b->g, 1 + class->nr_fields / 4); class = class->super)
		for (u32 i = 0; i < class->nr_fields; i++)
			if (!kjvm_field_is_static(&class->fields[i]) &&
			    class->fields[i].offset == kjvm_insn_of(b)->offset)
				return &class->fields[i];
	return NULL;
}

static void build_accessor(struct kjvm_builder *b, const struct kjvm_op_info *info)
{
	const struct kjvm_field *field = accessed_field(b, info->effects & MAY_FALL_BACK);

	if (!field)
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	else if (info->effects & MAY_STORE)
		kjvm_put_field(b, argument_slot(b, 0), field, argument_slot(b, 1));
	else
		kjvm_set_result(b, kjvm_get_field(b, argument_slot(b, 0), field));
}

/* Gives the value after the addition if @is_sum, and otherwise the one before it. */
static struct kjvm_node *add_atomically(struct kjvm_builder *b, bool wide, struct kjvm_node *amount,
					bool is_sum)
{
	struct kjvm_node *old = kjvm_store_heap(b, kjvm_use_slot(b, argument_slot(b, 0)),
						kjvm_insn_of(b)->offset, wide ? 8 : 4,
						KJVM_MEMORY_PRIVATE, amount);

	old->op = IR_FETCH_ADD;
	old->flags |= KJVM_NODE_CLOBBERS;
	return is_sum ? kjvm_alu(b->g, BPF_ADD, wide, old, amount) : old;
}

static struct kjvm_node *build_atomic(struct kjvm_builder *b, enum kjvm_op op)
{
	bool wide = op >= OP_ATOMIC_LONG_INCREMENT;
	struct kjvm_graph *g = b->g;
	struct kjvm_node *at;

	switch (op) {
	case OP_ATOMIC_INT_INCREMENT:
	case OP_ATOMIC_LONG_INCREMENT:
		return add_atomically(b, wide, kjvm_const(g, 1), true);
	case OP_ATOMIC_INT_DECREMENT:
	case OP_ATOMIC_LONG_DECREMENT:
		return add_atomically(b, wide, kjvm_const(g, -1), true);
	case OP_ATOMIC_INT_ADD:
	case OP_ATOMIC_LONG_ADD:
		return add_atomically(b, wide, argument(b, 1), true);
	case OP_ATOMIC_INT_FETCH_INCREMENT:
	case OP_ATOMIC_LONG_FETCH_INCREMENT:
		return add_atomically(b, wide, kjvm_const(g, 1), false);
	case OP_ATOMIC_INT_FETCH_ADD:
	case OP_ATOMIC_LONG_FETCH_ADD:
		return add_atomically(b, wide, argument(b, 1), false);
	default:
		at = kjvm_alu_k(g, BPF_ADD, false, kjvm_use_slot(b, argument_slot(b, 0)),
				kjvm_insn_of(b)->offset);
		/* The second argument of compareAndSet() comes after an int or a long. */
		return kjvm_call(g, wide ? ROUTINE_SWAP_LONG : ROUTINE_SWAP_INT, KJVM_NODE_CLOBBERS,
				 KJVM_ARGS(at, argument(b, 1), argument(b, wide ? 3 : 2)));
	}
}

/* A string's fields are set once, before anything reads them. */
static void build_string_op(struct kjvm_builder *b, bool wants_char)
{
	const struct kjvm_known_offsets *offsets = &b->vm->offsets;
	struct kjvm_node *string = kjvm_use_slot(b, argument_slot(b, 0));
	struct kjvm_node *bytes, *coder, *length, *at, *pair, *mask;
	struct kjvm_graph *g = b->g;

	bytes = kjvm_load_heap(b, string, offsets->String_value, sizeof(jref), KJVM_MEMORY_FIXED);
	coder = kjvm_load_heap(b, string, offsets->String_coder, sizeof(u8), KJVM_MEMORY_FIXED);
	kjvm_guard(b, kjvm_compare(BPF_JNE, false, bytes, kjvm_const(g, 0)), KJVM_EXIT_PLANNED);
	length = kjvm_alu(g, BPF_RSH, false, kjvm_length_of(b, bytes), coder);
	if (!wants_char) {
		kjvm_set_result(b, length);
		return;
	}
	kjvm_guard(b, kjvm_compare(BPF_JLT, false, argument(b, 1), length), KJVM_EXIT_PLANNED);
	at = kjvm_alu(g, BPF_ADD, false, kjvm_alu(g, BPF_LSH, false, argument(b, 1), coder), bytes);
	/* Two bytes are loaded in either case, and of a Latin-1 string the second is dropped. */
	mask = kjvm_alu_k(g, BPF_OR, false, kjvm_alu_k(g, BPF_MUL, false, coder, 0xff00), 0xff);
	pair = kjvm_load_heap(b, at, KJVM_ELEMENTS_OFFSET, sizeof(u16), KJVM_MEMORY_ELEMENTS);
	kjvm_set_result(b, kjvm_alu(g, BPF_AND, false, pair, mask));
}

static struct kjvm_node *extreme(struct kjvm_builder *b, u8 code, bool wide)
{
	struct kjvm_node *x = argument(b, 0), *y = argument(b, wide ? 2 : 1);

	return kjvm_select(b->g, kjvm_compare(code, wide, x, y), x, y);
}

static struct kjvm_node *rotate(struct kjvm_builder *b, bool left, bool wide)
{
	struct kjvm_node *x = argument(b, 0), *by = argument(b, wide ? 2 : 1);
	struct kjvm_graph *g = b->g;
	struct kjvm_node *rest = kjvm_alu(g, BPF_SUB, false, kjvm_const(g, 0), by);

	return kjvm_alu(g, BPF_OR, wide, kjvm_alu(g, BPF_LSH, wide, x, left ? by : rest),
			kjvm_alu(g, BPF_RSH, wide, x, left ? rest : by));
}

/* Returns NULL unless @op only computes a value, and eBPF can do that well. */
static struct kjvm_node *compute(struct kjvm_builder *b, enum kjvm_op op)
{
	struct kjvm_node *x = argument(b, 0);
	struct kjvm_graph *g = b->g;

	switch (op) {
	case OP_IMIN:
	case OP_LMIN:
		return extreme(b, BPF_JSLT, op == OP_LMIN);
	case OP_IMAX:
	case OP_LMAX:
		return extreme(b, BPF_JSGT, op == OP_LMAX);
	case OP_IABS:
	case OP_LABS:
		return kjvm_absolute(g, op == OP_LABS, x);
	case OP_FABS:
		return kjvm_alu_k(g, BPF_AND, false, x, S32_MAX);
	case OP_DABS:
		return kjvm_alu_k(g, BPF_AND, true, x, S64_MAX);
	case OP_ICOMPARE:
		return kjvm_three_way(g, false, x, argument(b, 1));
	case OP_LCOMPARE:
		return kjvm_three_way(g, true, x, argument(b, 2));
	case OP_IROL:
	case OP_LROL:
		return rotate(b, true, op == OP_LROL);
	case OP_IROR:
	case OP_LROR:
		return rotate(b, false, op == OP_LROR);
	case OP_FLOAT_BITS:
	case OP_BITS_FLOAT:
	case OP_DOUBLE_BITS:
	case OP_BITS_DOUBLE:
		return x;
	case OP_SPREAD_HASH:
		x = kjvm_alu(g, BPF_XOR, false, x, kjvm_alu_k(g, BPF_RSH, false, x, 16));
		return kjvm_alu_k(g, BPF_AND, false, x, S32_MAX);
	case OP_SQRT:
		kjvm_need_fpu(b);
		return kjvm_call(g, ROUTINE_SQRT, KJVM_NODE_PURE | KJVM_NODE_NEEDS_FPU,
				 KJVM_ARGS(x));
	case OP_CURRENT_THREAD:
		return kjvm_load_thread(g, current_object);
	default:
		return NULL;
	}
}

static void build_pure_call(struct kjvm_builder *b, enum kjvm_routine routine)
{
	u32 count = kjvm_insn_of(b)->method->arg_slots;

	kjvm_set_result(b, kjvm_call(b->g, routine, KJVM_NODE_PURE,
			       KJVM_ARGS(argument(b, 0), kjvm_const(b->g, 0),
					 argument_or_zero(b, 2, count))));
}

static void build_check_index(struct kjvm_builder *b)
{
	struct kjvm_node *length = argument(b, 1);

	kjvm_guard(b, kjvm_compare(BPF_JSGE, false, length, kjvm_const(b->g, 0)),
		   KJVM_EXIT_PLANNED);
	kjvm_guard(b, kjvm_compare(BPF_JLT, false, argument(b, 0), length), KJVM_EXIT_PLANNED);
	kjvm_set_result(b, argument(b, 0));
}

static void build_bin_at(struct kjvm_builder *b)
{
	struct kjvm_element at = kjvm_element(b, argument_slot(b, 0), argument(b, 1), 2);

	kjvm_set_result(b, kjvm_acquire(b, kjvm_load_heap(b, at.base, at.offset, sizeof(jref),
						    KJVM_MEMORY_REFERENCES)));
}

static bool has_inline_cache(enum kjvm_op op)
{
	return op == OP_CACHED_STRING_LENGTH || op == OP_CACHED_CHAR_AT ||
	       (kjvm_op_info(op)->data == DATA_OFFSET && kjvm_op_info(op)->effects & MAY_FALL_BACK);
}

void kjvm_build_frameless(struct kjvm_builder *b, enum kjvm_op op)
{
	struct kjvm_node *result = compute(b, op);

	if (result) {
		kjvm_set_result(b, result);
		return;
	}
	if (has_inline_cache(op))
		kjvm_guess_class(b, argument_slot(b, 0), cached_class(b));
	else if (kjvm_op_info(op)->b == OPERAND_REF)
		kjvm_check_not_null(b, argument_slot(b, 0));

	switch (op) {
	case OP_EMPTY_CALL:
		break;
	case OP_REQUIRE_NON_NULL:
		kjvm_set_result(b, argument(b, 0));
		break;
	case OP_OBJECT_INIT:
	case OP_GET_CLASS:
		kjvm_build_type_op(b, op);
		break;
	case OP_CHECK_INDEX:
		build_check_index(b);
		break;
	case OP_STRING_LENGTH:
	case OP_CACHED_STRING_LENGTH:
		build_string_op(b, false);
		break;
	case OP_CHAR_AT:
	case OP_CACHED_CHAR_AT:
		build_string_op(b, true);
		break;
	case OP_BIN_AT:
		build_bin_at(b);
		break;
	case OP_APPEND_CHAR:
	case OP_APPEND_STRING:
		kjvm_call_known(b, kjvm_insn_of(b)->method);
		break;
	default:
		if (kjvm_op_info(op)->data == DATA_METHOD) {
			build_pure_call(b, kjvm_routine_for(op));
		} else if (kjvm_op_info(op)->effects & ORDERS_MEMORY) {
			kjvm_set_result(b, build_atomic(b, op));
			kjvm_had_effect(b);
		} else {
			build_accessor(b, kjvm_op_info(op));
		}
	}
}
