// SPDX-License-Identifier: GPL-2.0
/*
 * Fields, statics and the elements of arrays. An instruction does not tell whether its field is
 * volatile, nor which other accesses it can overlap, so the bytecode is asked for the field itself.
 */
#include <linux/log2.h>

#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/compile/build/builder.h"
#include "exec/translate/translate.h"
#include "lib/arch.h"
#include "runtime/class/resolve.h"

/* Returns NULL if the current instruction does not come from a bytecode that names a field. */
static const struct kjvm_field *current_field(const struct kjvm_builder *b)
{
	const struct kjvm_survey *survey = b->top->survey;
	struct kjvm_class *from = survey->method->class;
	u32 index;

	if (kjvm_current_bytecode(b) < BC_getstatic || kjvm_current_bytecode(b) > BC_putfield)
		return NULL;
	index = kjvm_bytecode_constant(survey->method->info->code, kjvm_current_bci(b));
	return kjvm_resolved_field(from, index) ?: kjvm_locally_declared_field(from, index);
}

static bool is_volatile(const struct kjvm_field *field)
{
	return field->info->access & ACC_VOLATILE;
}

/* Gives the value as an instruction that loads it would. */
static struct kjvm_node *widen(struct kjvm_graph *g, struct kjvm_node *value, enum kjvm_type type)
{
	u32 size = kjvm_type_size(type);

	return size >= 4 ? value : kjvm_extend(g, value, 8 * size,
					       type == KJVM_T_BYTE || type == KJVM_T_SHORT);
}

struct kjvm_node *kjvm_acquire(struct kjvm_builder *b, struct kjvm_node *load)
{
	load->memory = KJVM_MEMORY_PRIVATE;
	load->flags |= KJVM_NODE_CLOBBERS;
	kjvm_order_stores(b);
	return load;
}

static struct kjvm_node *after_load(struct kjvm_builder *b, struct kjvm_node *load,
				    const struct kjvm_field *field)
{
	const struct kjvm_class *type = READ_ONCE(field->type_class);

	if (is_volatile(field))
		kjvm_acquire(b, load);
	/* The verifier lets any object into a field whose type is an interface. */
	if (field->type == KJVM_T_REF && type && !kjvm_is_interface(type) && !kjvm_is_array(type))
		load->class = type;
	return widen(b->g, load, field->type);
}

/* Returns the field's index if the object in @slot is virtual. Otherwise the object exists. */
static int virtual_field(struct kjvm_builder *b, u32 slot, const struct kjvm_field *field)
{
	struct kjvm_node *object = kjvm_peek_slot(b, slot);
	int index = -1;

	if (kjvm_is_virtual(object) && kjvm_is_subtype(object->class, field->class))
		index = kjvm_virtual_field(b->state->objects[object->code], field->offset);
	if (index < 0)
		kjvm_use_slot(b, slot);
	return index;
}

struct kjvm_node *kjvm_get_field(struct kjvm_builder *b, u32 holder, const struct kjvm_field *field)
{
	int index = virtual_field(b, holder, field);
	struct kjvm_node *object = kjvm_peek_slot(b, holder), *load;

	if (index >= 0)
		return widen(b->g, b->state->objects[object->code]->values[index], field->type);
	load = kjvm_load_heap(b, object, field->offset, kjvm_type_size(field->type),
			      kjvm_memory_of(b, field));
	kjvm_sample_field(b, load, object, field);
	return after_load(b, load, field);
}

static void before_store(struct kjvm_builder *b, const struct kjvm_field *field)
{
	if (is_volatile(field))
		kjvm_order_stores(b);
}

static void after_store(struct kjvm_builder *b, const struct kjvm_field *field)
{
	if (is_volatile(field))
		kjvm_call(b->g, ROUTINE_FENCE, KJVM_NODE_CLOBBERS, NULL);
	kjvm_had_effect(b);
}

void kjvm_put_field(struct kjvm_builder *b, u32 holder, const struct kjvm_field *field, u32 slot)
{
	int index = virtual_field(b, holder, field);
	struct kjvm_node *object = kjvm_peek_slot(b, holder), *value;

	value = index < 0 ? kjvm_use_slot(b, slot) : kjvm_peek_slot(b, slot);
	if (field->type == KJVM_T_BOOLEAN)
		value = kjvm_alu_k(b->g, BPF_AND, false, value, 1);
	if (index >= 0) {
		kjvm_set_virtual_field(b, object->code, index, value);
		return;
	}
	before_store(b, field);
	if (field->type == KJVM_T_REF)
		kjvm_store_reference(b, object, field->offset, kjvm_memory_of(b, field), value);
	else
		kjvm_store_heap(b, object, field->offset, kjvm_type_size(field->type),
				kjvm_memory_of(b, field), value);
	after_store(b, field);
}

/* Natives change System.in, System.out and System.err, though those are final. */
static bool is_constant(const struct kjvm_field *field)
{
	return field->info->access & ACC_FINAL && kjvm_is_initialized(field->class) &&
	       field->class->file->major >= KJVM_STRICT_FINALS_VERSION &&
	       !kjvm_name_is(field->class->name, "java/lang/System");
}

static struct kjvm_node *constant_reference(struct kjvm_builder *b, const u32 *cell)
{
	struct kjvm_node *load = kjvm_load_fixed(b->g, *cell);

	kjvm_take_sample(b, load, cell);
	return load;
}

static struct kjvm_node *get_static(struct kjvm_builder *b, const struct kjvm_field *field,
				    void *address)
{
	struct kjvm_graph *g = b->g;
	u32 size = kjvm_type_size(field->type);
	s64 value = 0;

	if (is_constant(field) && field->type != KJVM_T_REF) {
		memcpy(&value, address, size);
		return widen(g, kjvm_const(g, size == 8 ? value : (s32)value), field->type);
	}
	if (is_constant(field))
		return after_load(b, constant_reference(b, address), field);
	return after_load(b,
			  kjvm_load(g, kjvm_pointer(g, address), 0, size, kjvm_memory_of(b, field)),
			  field);
}

static void put_static(struct kjvm_builder *b, const struct kjvm_field *field, void *address,
		       struct kjvm_node *value)
{
	before_store(b, field);
	if (field->type == KJVM_T_REF)
		kjvm_store_static_reference(b, address, kjvm_memory_of(b, field), value);
	else
		kjvm_store(b->g, kjvm_pointer(b->g, address), 0, kjvm_type_size(field->type),
			   kjvm_memory_of(b, field), value);
	after_store(b, field);
}

static void access_static(struct kjvm_builder *b, bool writes)
{
	const struct kjvm_field *field = current_field(b);
	const struct kjvm_insn *insn = kjvm_insn_of(b);

	/* A string, a class or a call site's appendix is loaded from a cell, as a static is. */
	if (!writes && (kjvm_current_bytecode(b) != BC_getstatic ||
			insn->address == &b->top->survey->method->class->mirror))
		kjvm_set_result(b, constant_reference(b, insn->address));
	else if (!field || field->class->statics + field->offset != insn->address)
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	else if (writes)
		put_static(b, field, insn->address, kjvm_use_slot(b, insn->b));
	else
		kjvm_set_result(b, get_static(b, field, insn->address));
}

static void access_field(struct kjvm_builder *b, bool writes)
{
	const struct kjvm_field *field = current_field(b);
	const struct kjvm_insn *insn = kjvm_insn_of(b);

	if (!field || field->offset != insn->offset) {
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
		return;
	}
	kjvm_check_not_null(b, writes ? insn->a : insn->b);
	if (writes)
		kjvm_put_field(b, insn->a, field, insn->b);
	else
		kjvm_set_result(b, kjvm_get_field(b, insn->b, field));
}

struct kjvm_node *kjvm_length_of(struct kjvm_builder *b, struct kjvm_node *array)
{
	return kjvm_load_heap(b, array, offsetof(struct kjvm_object, length), sizeof(u32),
			      KJVM_MEMORY_FIXED);
}

struct kjvm_node *kjvm_checked_length(struct kjvm_builder *b, u32 slot)
{
	kjvm_check_not_null(b, slot);
	return kjvm_length_of(b, kjvm_use_slot(b, slot));
}

struct kjvm_element kjvm_element(struct kjvm_builder *b, u32 slot, struct kjvm_node *index,
				 u32 shift)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *array;

	kjvm_guard(b, kjvm_compare(BPF_JLT, false, index, kjvm_checked_length(b, slot)),
		   KJVM_EXIT_PLANNED);
	array = kjvm_peek_slot(b, slot);
	if (kjvm_is_const(index))
		return (struct kjvm_element){ array,
					      KJVM_ELEMENTS_OFFSET + (index->constant << shift) };
	return (struct kjvm_element){
		kjvm_alu(g, BPF_ADD, false, kjvm_alu_k(g, BPF_LSH, false, index, shift), array),
		KJVM_ELEMENTS_OFFSET };
}

/* The bytecodes that load and store elements are both in this order. */
static const u8 element_types[] = {
	KJVM_T_INT, KJVM_T_LONG, KJVM_T_FLOAT, KJVM_T_DOUBLE, KJVM_T_REF, KJVM_T_BYTE, KJVM_T_CHAR,
	KJVM_T_SHORT,
};

static enum kjvm_memory_kind memory_of_elements(enum kjvm_type type)
{
	return type == KJVM_T_REF ? KJVM_MEMORY_REFERENCES :
				    KJVM_MEMORY_ELEMENTS + ilog2(kjvm_type_size(type));
}

static void load_element(struct kjvm_builder *b, const struct kjvm_op_info *info,
			 enum kjvm_type type)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	bool swapped = info->b == OPERAND_INT;
	struct kjvm_node *index = info->c ? kjvm_peek_slot(b, swapped ? insn->b : insn->c) :
					    kjvm_const(b->g, insn->immediate);
	u32 size = kjvm_type_size(type);
	u32 array = swapped ? insn->c : insn->b;
	struct kjvm_element at = kjvm_element(b, array, index, ilog2(size));
	struct kjvm_node *load =
		kjvm_load_heap(b, at.base, at.offset, size, memory_of_elements(type));

	if (type == KJVM_T_REF)
		kjvm_sample_element(b, load, kjvm_peek_slot(b, array), index);
	kjvm_set_result(b, widen(b->g, load, type));
}

/* One bytecode stores bytes and booleans, and of a boolean it keeps only the lowest bit. */
static struct kjvm_node *narrow_boolean(struct kjvm_builder *b, u32 slot, struct kjvm_node *value)
{
	struct kjvm_graph *g = b->g;

	if (kjvm_is_const(value) && (u32)value->constant <= 1)
		return value;
	return kjvm_alu(g, BPF_AND, false, value,
			kjvm_select(g, kjvm_has_class(b, slot, b->vm->arrays[KJVM_T_BOOLEAN]),
				    kjvm_const(g, 1), kjvm_const(g, -1)));
}

static void store_element(struct kjvm_builder *b, enum kjvm_type type)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	u32 size = kjvm_type_size(type);
	struct kjvm_element at = kjvm_element(b, insn->a, kjvm_peek_slot(b, insn->c), ilog2(size));
	struct kjvm_node *value = kjvm_use_slot(b, insn->b);

	if (type == KJVM_T_REF) {
		kjvm_check_element(b, kjvm_peek_slot(b, insn->a), value);
		kjvm_store_reference(b, at.base, at.offset, KJVM_MEMORY_REFERENCES, value);
	} else {
		kjvm_store_heap(b, at.base, at.offset, size, memory_of_elements(type),
				size == 1 ? narrow_boolean(b, insn->a, value) : value);
	}
	kjvm_had_effect(b);
}

bool kjvm_build_access(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_op_info *info = kjvm_op_info(op);
	bool writes = info->effects & MAY_STORE;
	u32 kind = kjvm_current_bytecode(b) - (writes ? BC_iastore : BC_iaload);

	if (op == OP_LENGTH)
		kjvm_set_result(b, kjvm_checked_length(b, kjvm_insn_of(b)->b));
	else if (!(info->effects & (MAY_LOAD | MAY_STORE)))
		return false;
	else if (info->data == DATA_ADDRESS)
		access_static(b, writes);
	else if (info->data == DATA_OFFSET)
		access_field(b, writes);
	else if (kind >= ARRAY_SIZE(element_types))
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	else if (writes)
		store_element(b, element_types[kind]);
	else
		load_element(b, info, element_types[kind]);
	return true;
}
