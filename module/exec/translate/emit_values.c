// SPDX-License-Identifier: GPL-2.0
/* Translating the bytecodes that compute, load or store a value. */
#include "classfile/constants.h"
#include "classfile/flow.h"
#include "exec/translate/emit.h"
#include "exec/translate/translate.h"
#include "runtime/class/classes.h"
#include "runtime/objects/box.h"

static const u16 operations[KJVM_NR_BYTECODES] = {
	[BC_iadd] = OP_IADD, [BC_ladd] = OP_LADD, [BC_fadd] = OP_FADD, [BC_dadd] = OP_DADD,
	[BC_isub] = OP_ISUB, [BC_lsub] = OP_LSUB, [BC_fsub] = OP_FSUB, [BC_dsub] = OP_DSUB,
	[BC_imul] = OP_IMUL, [BC_lmul] = OP_LMUL, [BC_fmul] = OP_FMUL, [BC_dmul] = OP_DMUL,
	[BC_idiv] = OP_IDIV, [BC_ldiv] = OP_LDIV, [BC_fdiv] = OP_FDIV, [BC_ddiv] = OP_DDIV,
	[BC_irem] = OP_IREM, [BC_lrem] = OP_LREM, [BC_frem] = OP_FREM, [BC_drem] = OP_DREM,
	[BC_ineg] = OP_INEG, [BC_lneg] = OP_LNEG, [BC_fneg] = OP_FNEG, [BC_dneg] = OP_DNEG,
	[BC_ishl] = OP_ISHL, [BC_lshl] = OP_LSHL, [BC_ishr] = OP_ISHR, [BC_lshr] = OP_LSHR,
	[BC_iushr] = OP_IUSHR, [BC_lushr] = OP_LUSHR, [BC_iand] = OP_IAND, [BC_land] = OP_LAND,
	[BC_ior] = OP_IOR, [BC_lor] = OP_LOR, [BC_ixor] = OP_IXOR, [BC_lxor] = OP_LXOR,
	[BC_i2l] = OP_I2L, [BC_i2f] = OP_I2F, [BC_i2d] = OP_I2D,
	[BC_l2f] = OP_L2F, [BC_l2d] = OP_L2D,
	[BC_f2i] = OP_F2I, [BC_f2l] = OP_F2L, [BC_f2d] = OP_F2D,
	[BC_d2i] = OP_D2I, [BC_d2l] = OP_D2L, [BC_d2f] = OP_D2F,
	[BC_i2b] = OP_I2B, [BC_i2c] = OP_I2C, [BC_i2s] = OP_I2S,
	[BC_lcmp] = OP_LCMP, [BC_fcmpl] = OP_FCMPL, [BC_fcmpg] = OP_FCMPG,
	[BC_dcmpl] = OP_DCMPL, [BC_dcmpg] = OP_DCMPG,
	[BC_arraylength] = OP_LENGTH,
	[BC_anewarray] = OP_SITE, [BC_checkcast] = OP_SITE, [BC_instanceof] = OP_SITE,
};

/* In the order of the array loads and stores. */
static const u8 element_types[] = {
	KJVM_T_INT, KJVM_T_LONG, KJVM_T_FLOAT, KJVM_T_DOUBLE,
	KJVM_T_REF, KJVM_T_BYTE, KJVM_T_CHAR, KJVM_T_SHORT,
};

/* From aconst_null to dconst_1. */
static const s64 small_constants[] = {
	0, -1, 0, 1, 2, 3, 4, 5, 0, 1, 0, 0x3f800000, 0x40000000, 0, 0x3ff0000000000000,
};

static struct kjvm_insn *emit_unary(struct kjvm_emitter *e, enum kjvm_op op, u32 takes, u32 gives)
{
	struct kjvm_insn *insn = kjvm_emit(e, op, takes ? kjvm_slot_of(e, takes) : NO_SLOT);

	e->top -= takes;
	kjvm_emit_result(e, insn, gives);
	return insn;
}

static void emit_binary(struct kjvm_emitter *e, enum kjvm_op op,
			const struct kjvm_bytecode_info *info)
{
	u32 left = info->pops, right = info->takes[left - 1] == '-' ? 2 : 1;
	enum kjvm_op swapped = kjvm_op_info(op)->swapped;
	struct kjvm_insn *insn;
	u32 b;

	/* A constant belongs on the right, and what is in the accumulator on the left. */
	if (swapped && !kjvm_is_constant(kjvm_peek(e, right)) &&
	    (kjvm_is_constant(kjvm_peek(e, left)) || kjvm_peek(e, right)->slot == e->acc_slot)) {
		swap(left, right);
		op = swapped;
	}
	b = kjvm_slot_of(e, left);
	/* x - k becomes x + -k, so that it can use the fusions of IADD_K. */
	if (op == OP_ISUB && kjvm_is_constant(kjvm_peek(e, right))) {
		op = OP_IADD;
		kjvm_peek(e, right)->constant = (s32)-(u32)kjvm_peek(e, right)->constant;
	}
	if (kjvm_is_constant(kjvm_peek(e, right))) {
		insn = kjvm_emit(e, kjvm_op_info(op)->with_constant, b);
		insn->constant = kjvm_peek(e, right)->constant;
	} else {
		insn = kjvm_emit(e, op, b);
		insn->c = kjvm_peek(e, right)->slot;
	}
	e->top -= info->pops;
	kjvm_emit_result(e, insn, info->pushes);
}

static void emit_increment(struct kjvm_emitter *e)
{
	u32 local = kjvm_bytecode_local(e->code, e->bci);
	struct kjvm_insn *insn;

	kjvm_detach_local(e, local, 1);
	insn = kjvm_emit(e, OP_IADD_K, local);
	insn->constant = kjvm_bytecode_increment(e->code, e->bci);
	kjvm_emit_result(e, insn, 1);
	kjvm_emit_store(e, local, 1);
}

static void emit_element_load(struct kjvm_emitter *e, enum kjvm_type type)
{
	u32 array = kjvm_slot_of(e, 2);
	struct kjvm_operand index = *kjvm_peek(e, 1);
	struct kjvm_insn *insn;

	if (kjvm_is_constant(&index)) {
		insn = kjvm_emit(e, kjvm_access_ops[type].load_constant, array);
		insn->immediate = index.constant;
	} else if (index.slot == e->acc_slot) {
		insn = kjvm_emit(e, kjvm_access_ops[type].load_swapped, index.slot);
		insn->c = array;
	} else {
		insn = kjvm_emit(e, kjvm_access_ops[type].load, array);
		insn->c = index.slot;
	}
	e->top -= 2;
	kjvm_emit_result(e, insn, kjvm_type_slots(type));
}

static void emit_element_store(struct kjvm_emitter *e, enum kjvm_type type)
{
	const struct kjvm_heap *heap = e->flow.thread->mutator.heap;
	enum kjvm_op op = kjvm_with_barrier(kjvm_access_ops[type].store, heap);
	u32 slots = kjvm_type_slots(type);
	u32 array = kjvm_slot_of(e, slots + 2), index = kjvm_slot_of(e, slots + 1);
	struct kjvm_insn *insn = kjvm_emit(e, op, kjvm_slot_of(e, slots));

	insn->a = array;
	insn->c = index;
	e->top -= slots + 2;
}

void kjvm_emit_narrow(struct kjvm_emitter *e, enum kjvm_type type)
{
	if (type == KJVM_T_BOOLEAN && kjvm_is_constant(kjvm_peek(e, 1)))
		kjvm_peek(e, 1)->constant &= 1;
	else if (e->method->class->flags & KJVM_CLASS_TRUSTED)
		return;		/* javac has truncated it */
	else if (type == KJVM_T_BOOLEAN)
		emit_unary(e, OP_IAND_K, 1, 1)->constant = 1;
	else if (type == KJVM_T_BYTE)
		emit_unary(e, OP_I2B, 1, 1);
	else if (type == KJVM_T_CHAR)
		emit_unary(e, OP_I2C, 1, 1);
	else if (type == KJVM_T_SHORT)
		emit_unary(e, OP_I2S, 1, 1);
}

struct kjvm_field *kjvm_locally_declared_field(const struct kjvm_class *class, u32 index)
{
	struct kjvm_member_ref ref = kjvm_constant_member(class->file, index);

	if (ref.class_index != class->file->this_class)
		return NULL;
	return kjvm_declared_field(class, ref.name, ref.descriptor);
}

/*
 * Replaces a read of a static final primitive of this class by its value, if the class is
 * initialised. This removes every disabled assert, which tests $assertionsDisabled.
 */
static bool fold_static(struct kjvm_emitter *e, u32 index, enum kjvm_type type)
{
	const struct kjvm_class *class = e->method->class;
	const struct kjvm_field *field;

	if (type == KJVM_T_REF || class->file->major < KJVM_STRICT_FINALS_VERSION ||
	    !kjvm_is_initialized(class))
		return false;
	field = kjvm_locally_declared_field(class, index);
	if (!field || ~field->info->access & (ACC_STATIC | ACC_FINAL))
		return false;
	kjvm_push_constant(e, kjvm_load_value(type, class->statics + field->offset).j,
			   kjvm_type_slots(type));
	return true;
}

static void emit_field(struct kjvm_emitter *e, u8 bytecode)
{
	u32 index = kjvm_bytecode_constant(e->code, e->bci);
	struct kjvm_name descriptor = kjvm_constant_member(e->flow.file, index).descriptor;
	enum kjvm_type type = kjvm_descriptor_type(descriptor);
	u32 slots = kjvm_type_slots(type), holder = 0;

	if (bytecode == BC_getstatic && fold_static(e, index, type))
		return;
	if (bytecode == BC_getstatic || bytecode == BC_getfield) {
		emit_unary(e, OP_SITE, bytecode == BC_getfield, slots);
		return;
	}
	if (type == KJVM_T_BOOLEAN)
		kjvm_emit_narrow(e, type);
	if (bytecode == BC_putfield)
		holder = kjvm_slot_of(e, slots + 1);
	kjvm_emit(e, OP_SITE, kjvm_slot_of(e, slots))->a = holder;
	e->top -= slots + (bytecode == BC_putfield);
}

static void emit_ldc(struct kjvm_emitter *e)
{
	const struct kjvm_classfile *file = e->flow.file;
	u32 index = kjvm_bytecode_constant(e->code, e->bci);
	enum kjvm_constant_tag tag = kjvm_constant_tag(file, index);

	if (tag == CONSTANT_Integer || tag == CONSTANT_Float)
		kjvm_push_constant(e, (s32)kjvm_constant_u32(file, index), 1);
	else if (tag == CONSTANT_Long || tag == CONSTANT_Double)
		kjvm_push_constant(e, kjvm_constant_u64(file, index), 2);
	else
		emit_unary(e, OP_SITE, 0, kjvm_type_slots(kjvm_constant_type(file, index)));
}

static void emit_multi_array(struct kjvm_emitter *e)
{
	u32 dimensions = e->code[e->bci + 3];

	kjvm_spill_operands(e, e->top - dimensions, e->top);
	emit_unary(e, OP_MULTI_ARRAY, dimensions, 1);
}

void kjvm_emit_value(struct kjvm_emitter *e, u8 bytecode)
{
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[bytecode];
	const u8 *operand = e->code + e->bci + 1;

	switch (bytecode) {
	case BC_nop:
		break;
	case BC_aconst_null ... BC_dconst_1:
		kjvm_push_constant(e, small_constants[bytecode - BC_aconst_null], info->pushes);
		break;
	case BC_bipush:
		kjvm_push_constant(e, (s8)*operand, 1);
		break;
	case BC_sipush:
		kjvm_push_constant(e, kjvm_s16_at(operand), 1);
		break;
	case BC_ldc ... BC_ldc2_w:
		emit_ldc(e);
		break;
	case BC_iload ... BC_aload_3:
		kjvm_push_slot(e, kjvm_bytecode_local(e->code, e->bci), info->pushes);
		break;
	case BC_iaload ... BC_saload:
		emit_element_load(e, element_types[bytecode - BC_iaload]);
		break;
	case BC_istore ... BC_astore_3:
		kjvm_emit_store(e, kjvm_bytecode_local(e->code, e->bci), info->pops);
		break;
	case BC_iastore ... BC_sastore:
		emit_element_store(e, element_types[bytecode - BC_iastore]);
		break;
	case BC_pop ... BC_swap:
		kjvm_emit_shuffle(e, bytecode);
		break;
	case BC_iadd ... BC_drem:
	case BC_ishl ... BC_lxor:
	case BC_lcmp ... BC_dcmpg:
		emit_binary(e, operations[bytecode], info);
		break;
	case BC_iinc:
		emit_increment(e);
		break;
	case BC_l2i:
		/* No code is needed: whatever reads an int ignores the high half of its slot. */
		e->top--;
		break;
	case BC_getstatic ... BC_putfield:
		emit_field(e, bytecode);
		break;
	case BC_new:
		emit_unary(e, OP_SITE, 0, 1);
		break;
	case BC_newarray:
		emit_unary(e, OP_NEW_ARRAY, 1, 1)->class = e->flow.thread->vm->arrays[*operand];
		break;
	case BC_multianewarray:
		emit_multi_array(e);
		break;
	case BC_athrow:
		emit_unary(e, OP_THROW, 1, 0);
		break;
	case BC_monitorenter ... BC_monitorexit:
		emit_unary(e, bytecode == BC_monitorenter ? OP_LOCK : OP_UNLOCK, 1, 0);
		break;
	default:
		emit_unary(e, operations[bytecode], info->pops, info->pushes);
	}
}
