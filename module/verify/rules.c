// SPDX-License-Identifier: GPL-2.0
/*
 * What each instruction needs of the current frame and does to it (JVMS
 * 4.10.1.9), and where control goes from there. Most are fully described by the
 * opcode table; fields and calls are in members.c.
 */
#include "verify/verifier.h"

#define MAX_SHUFFLED 4

/* A letter of the opcode table. 'A' stands for any initialised reference. */
static kjvm_vtype_t type_of_letter(char letter)
{
	return letter == 'A' ? VT_OBJECT : vt_primitive(kjvm_type_of(letter));
}

static int apply_table(struct kjvm_verifier *v, const struct kjvm_bytecode_info *info)
{
	int err = 0;

	for (int i = info->pops - 1; i >= 0 && !err; i--) {
		if (info->takes[i] != '-')
			err = kjvm_vframe_pop(v, type_of_letter(info->takes[i]));
	}
	if (err || !info->pushes)
		return err;
	return kjvm_vframe_push(v, type_of_letter(info->gives[0]));
}

static int read_local(struct kjvm_verifier *v, char letter, kjvm_vtype_t *type)
{
	const struct kjvm_vframe *frame = &v->method.frame;
	u32 local = kjvm_bytecode_local(v->method.code, v->method.bci);

	*type = kjvm_vframe_local(frame, local);
	if (vt_slots(*type) == 2 && kjvm_vframe_local(frame, local + 1) != VT_HALF)
		*type = VT_TOP;
	if (letter != 'A')
		return kjvm_vframe_expect(v, *type, type_of_letter(letter));
	return vt_is_reference(*type) ? 0 : kjvm_vframe_mismatch(v, "a reference", *type);
}

static int load(struct kjvm_verifier *v, char letter)
{
	kjvm_vtype_t type;

	return read_local(v, letter, &type) ?: kjvm_vframe_push(v, type);
}

static int store(struct kjvm_verifier *v, char letter)
{
	kjvm_vtype_t type;
	int err = kjvm_vframe_pop_any(v, &type);

	if (err)
		return err;
	if (letter != 'A')
		err = kjvm_vframe_expect(v, type, type_of_letter(letter));
	else if (!vt_is_reference(type) && vt_kind(type) != VT_RETURN_ADDRESS)
		err = kjvm_vframe_mismatch(v, "a reference", type);
	if (!err)
		kjvm_vframe_store(v, kjvm_bytecode_local(v->method.code, v->method.bci), type);
	return err;
}

/*
 * pop, dup, swap and their forms. None may split a long or a double: the lowest slot that
 * it pops, and the lowest that it moves or copies, must each start a value.
 */
static int shuffle(struct kjvm_verifier *v, const struct kjvm_bytecode_info *info)
{
	struct kjvm_vframe *frame = &v->method.frame;
	u32 moved = info->pushes ? info->gives[0] - 'a' : 0;
	kjvm_vtype_t taken[MAX_SHUFFLED];
	int err = 0;

	if (frame->depth < info->pops)
		return kjvm_verify_fail(v, "the operand stack underflows");
	frame->depth -= info->pops;
	for (u32 i = 0; i < info->pops; i++) {
		taken[i] = frame->stack[frame->depth + i];
		if (taken[i] == VT_TOP || (taken[i] == VT_HALF && (!i || i == moved)))
			return kjvm_vframe_mismatch(v, "a whole value", taken[i]);
	}
	for (u32 i = 0; i < info->pushes && !err; i++) {
		kjvm_vtype_t type = taken[info->gives[i] - 'a'];

		if (type != VT_HALF)
			err = kjvm_vframe_push(v, type);
	}
	return err;
}

/* Comparing and locking are harmless to an object that is not yet initialised. */
static int pop_references(struct kjvm_verifier *v, u32 count)
{
	while (count--) {
		kjvm_vtype_t type;
		int err = kjvm_vframe_pop_any(v, &type);

		if (err)
			return err;
		if (!vt_is_reference(type))
			return kjvm_vframe_mismatch(v, "a reference", type);
	}
	return 0;
}

/* In the order of both iaload to saload and iastore to sastore. */
static const u8 element_types[] = {
	KJVM_T_INT, KJVM_T_LONG, KJVM_T_FLOAT, KJVM_T_DOUBLE,
	KJVM_T_REF, KJVM_T_BYTE, KJVM_T_CHAR, KJVM_T_SHORT,
};

static int pop_index_and_array(struct kjvm_verifier *v, enum kjvm_type element,
			       kjvm_vtype_t *array)
{
	int err = kjvm_vframe_pop(v, VT_INT) ?: kjvm_vframe_pop_any(v, array);

	if (err || (element == KJVM_T_BYTE && *array == VT_ARRAY_OF(KJVM_T_BOOLEAN)))
		return err;
	return kjvm_vframe_expect(v, *array, element == KJVM_T_REF ? VT_OBJECT + VT_DIMENSION :
								     VT_ARRAY_OF(element));
}

static int load_element(struct kjvm_verifier *v, enum kjvm_type element)
{
	kjvm_vtype_t array;
	int err = pop_index_and_array(v, element, &array);

	if (err)
		return err;
	if (element != KJVM_T_REF)
		return kjvm_vframe_push(v, vt_primitive(element));
	return kjvm_vframe_push(v, array == VT_NULL ? VT_NULL : array - VT_DIMENSION);
}

static int store_element(struct kjvm_verifier *v, enum kjvm_type element)
{
	kjvm_vtype_t array;

	return kjvm_vframe_pop(v, element == KJVM_T_REF ? VT_OBJECT : vt_primitive(element)) ?:
	       pop_index_and_array(v, element, &array);
}

static int array_length(struct kjvm_verifier *v)
{
	kjvm_vtype_t array;
	int err = kjvm_vframe_pop_any(v, &array);

	if (err)
		return err;
	if (array != VT_NULL && !vt_dimensions(array))
		return kjvm_vframe_mismatch(v, "an array", array);
	return kjvm_vframe_push(v, VT_INT);
}

static int load_constant(struct kjvm_verifier *v)
{
	static const kjvm_vtype_t types[] = {
		[CONSTANT_Integer] = VT_INT,
		[CONSTANT_Float] = VT_FLOAT,
		[CONSTANT_Long] = VT_LONG,
		[CONSTANT_Double] = VT_DOUBLE,
		[CONSTANT_Class] = VT_KNOWN(CLASS),
		[CONSTANT_String] = VT_KNOWN(STRING),
		[CONSTANT_MethodHandle] = VT_KNOWN(METHOD_HANDLE),
		[CONSTANT_MethodType] = VT_KNOWN(METHOD_TYPE),
	};
	u32 index = kjvm_bytecode_constant(v->method.code, v->method.bci);
	enum kjvm_constant_tag tag = kjvm_constant_tag(v->file, index);
	struct kjvm_name descriptor;
	kjvm_vtype_t type;

	if (tag != CONSTANT_Dynamic)
		return kjvm_vframe_push(v, types[tag]);
	descriptor = kjvm_constant_dynamic(v->file, index).descriptor;
	return kjvm_vtype_of_descriptor(v, descriptor, &type) ?: kjvm_vframe_push(v, type);
}

/* Pushes the class that the instruction names, with @dimensions more. */
static int push_class(struct kjvm_verifier *v, u32 dimensions)
{
	u32 index = kjvm_bytecode_constant(v->method.code, v->method.bci);
	kjvm_vtype_t type;

	return kjvm_vtype_of_constant(v, index, &type) ?:
	       kjvm_vframe_push(v, type + dimensions * VT_DIMENSION);
}

static int pop_ints(struct kjvm_verifier *v, u32 count)
{
	int err = 0;

	while (count-- && !err)
		err = kjvm_vframe_pop(v, VT_INT);
	return err;
}

/*
 * In a loop, an uninitialised object from an earlier run of this same "new" may still be in
 * the frame. It has the same type, so initialising the new object would mark it as
 * initialised too. So it is made unusable first.
 */
static int new_object(struct kjvm_verifier *v)
{
	kjvm_vtype_t type = VT_MAKE(VT_UNINITIALIZED, v->method.bci);

	return kjvm_vframe_replace(v, type, VT_TOP) ?: kjvm_vframe_push(v, type);
}

static int leave(struct kjvm_verifier *v, const struct kjvm_bytecode_info *info)
{
	kjvm_vtype_t result = v->method.result;
	kjvm_vtype_t declared = vt_is_reference(result) ? VT_OBJECT : result;

	if (declared != (info->pops ? type_of_letter(info->takes[0]) : VT_TOP))
		return kjvm_verify_fail(v, "%s does not match the return type", info->mnemonic);
	if (v->method.frame.this_uninitialized)
		return kjvm_verify_fail(v, "return before the call of super() or this()");
	return info->pops ? kjvm_vframe_pop(v, result) : 0;
}

static int apply(struct kjvm_verifier *v, enum kjvm_bytecode opcode)
{
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[opcode];
	const u8 *operands = v->method.code + v->method.bci + 1;
	kjvm_vtype_t type;

	if (info->flags & BC_LOADS)
		return load(v, info->gives[0]);
	if (info->flags & BC_STORES)
		return store(v, info->takes[0]);
	if (info->flags & BC_INVOKES)
		return kjvm_verify_invoke(v, opcode);
	if (info->flags & BC_SHUFFLES)
		return shuffle(v, info);
	if (info->flags & BC_RETURNS)
		return leave(v, info);

	switch (opcode) {
	case BC_aconst_null:
		return kjvm_vframe_push(v, VT_NULL);
	case BC_ldc ... BC_ldc2_w:
		return load_constant(v);
	case BC_iaload ... BC_saload:
		return load_element(v, element_types[opcode - BC_iaload]);
	case BC_iastore ... BC_sastore:
		return store_element(v, element_types[opcode - BC_iastore]);
	case BC_iinc:
		return read_local(v, 'I', &type);
	case BC_if_acmpeq ... BC_if_acmpne:
	case BC_monitorenter ... BC_monitorexit:
		return v->inferring ? apply_table(v, info) : pop_references(v, info->pops);
	case BC_ifnull ... BC_ifnonnull:
		return pop_references(v, 1);
	case BC_getstatic ... BC_putfield:
		return kjvm_verify_field_access(v, opcode);
	case BC_new:
		return new_object(v);
	case BC_newarray:
		return pop_ints(v, 1) ?: kjvm_vframe_push(v, VT_ARRAY_OF(operands[0]));
	case BC_anewarray:
		return pop_ints(v, 1) ?: push_class(v, 1);
	case BC_multianewarray:
		return pop_ints(v, operands[2]) ?: push_class(v, 0);
	case BC_arraylength:
		return array_length(v);
	case BC_athrow:
		return kjvm_vframe_pop(v, VT_KNOWN(THROWABLE));
	case BC_checkcast:
		return kjvm_vframe_pop(v, VT_OBJECT) ?: push_class(v, 0);
	default:
		return apply_table(v, info);
	}
}

static int flow_to_handler(struct kjvm_verifier *v, u32 clause)
{
	struct kjvm_vmethod *method = &v->method;
	struct kjvm_vhandler *handler = &method->handlers[clause];
	struct kjvm_vframe thrown = method->frame;

	if (handler->epoch == method->epoch)
		return 0;
	handler->epoch = method->epoch;
	thrown.stack = &handler->caught;
	thrown.depth = 1;
	return method->flow(v, &thrown, kjvm_method_handler(method->info, clause).handler);
}

/* Passes the current locals to each handler that covers this instruction, if they changed. */
int kjvm_verify_handlers(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	struct kjvm_clause_cursor cursor = kjvm_clauses_at(&method->clauses, method->bci);
	int err = kjvm_verify_spend(v, KJVM_STEPS_PER_INSTRUCTION);

	/*
	 * A jump changes the epoch. So if it is the same, the previous instruction has already
	 * served every handler but those whose range starts here.
	 */
	if (method->handlers_epoch == method->epoch &&
	    !(method->marks[method->bci] & KJVM_MARK_TRY))
		return err;
	method->handlers_epoch = method->epoch;
	while (!err && kjvm_next_clause(&cursor))
		err = kjvm_verify_spend(v, 1) ?: flow_to_handler(v, cursor.clause);
	return err;
}

static int branch(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	struct kjvm_targets targets = kjvm_bytecode_targets(method->code, method->bci);
	int err = 0;

	for (u32 i = 0; i < targets.count && !err; i++)
		err = method->flow(v, &method->frame, kjvm_target(&targets, i));
	return err;
}

/* Verifies any instruction but jsr and ret. The caller goes on to the next one. */
int kjvm_verify_instruction(struct kjvm_verifier *v)
{
	enum kjvm_bytecode opcode = kjvm_bytecode_at(v->method.code, v->method.bci);

	return kjvm_verify_handlers(v) ?: apply(v, opcode) ?: branch(v);
}
