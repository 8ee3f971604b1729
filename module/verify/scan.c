// SPDX-License-Identifier: GPL-2.0
/*
 * The static constraints (JVMS 4.9.1), on every instruction, reachable or not.
 * After this, operands can be read and used as indexes without further checks.
 */
#include <linux/err.h>

#include "verify/verifier.h"

#define TAG(name)	BIT(CONSTANT_##name)

static const char *mnemonic(struct kjvm_verifier *v)
{
	return kjvm_bytecodes[kjvm_bytecode_at(v->method.code, v->method.bci)].mnemonic;
}

static int find_instructions(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	u32 next;

	method->marks = kjvm_verify_alloc(v, method->info->code_length, sizeof(*method->marks));
	if (IS_ERR(method->marks))
		return PTR_ERR(method->marks);
	for (method->bci = 0; method->bci < method->info->code_length; method->bci = next) {
		next = kjvm_next_instruction(method, method->bci);
		if (next == method->bci)
			return kjvm_verify_fail(v, "illegal or truncated instruction 0x%02x",
						method->code[method->bci]);
		method->marks[method->bci] = KJVM_MARK_INSTRUCTION;
	}
	return 0;
}

static int check_target(struct kjvm_verifier *v, u32 target)
{
	if (!kjvm_is_instruction(&v->method, target))
		return kjvm_verify_fail(v, "%s to %d, where no instruction starts", mnemonic(v),
					(s32)target);
	v->method.marks[target] |= KJVM_MARK_JOIN;
	return 0;
}

static int check_switch(struct kjvm_verifier *v)
{
	struct kjvm_switch table = kjvm_bytecode_switch(v->method.code, v->method.bci);
	int err = check_target(v, table.default_target);

	for (u32 at = v->method.bci + 1; at % 4 && v->file->major < 51; at++) {
		if (v->method.code[at])
			return kjvm_verify_fail(v, "the padding of a %s is not zero", mnemonic(v));
	}
	for (u32 i = 0; i < table.count && !err; i++) {
		if (i && kjvm_switch_key(&table, i - 1) >= kjvm_switch_key(&table, i))
			return kjvm_verify_fail(v, "the keys of a lookupswitch are not ascending");
		err = check_target(v, kjvm_switch_target(&table, i));
	}
	return err;
}

static int check_local(struct kjvm_verifier *v, const struct kjvm_bytecode_info *info)
{
	u32 local = kjvm_bytecode_local(v->method.code, v->method.bci);
	u32 slots = info->pops + info->pushes ?: 1;

	if (local + slots > v->method.info->max_locals)
		return kjvm_verify_fail(v, "local %u is beyond max_locals, which is %u",
					local + slots - 1, v->method.info->max_locals);
	return 0;
}

/* A bit for each tag that the instruction's constant may have. */
static u32 allowed_tags(enum kjvm_bytecode opcode, u16 major)
{
	switch (opcode) {
	case BC_ldc:
	case BC_ldc_w:
		return TAG(Integer) | TAG(Float) | TAG(String) | (major >= 49 ? TAG(Class) : 0) |
		       TAG(MethodHandle) | TAG(MethodType) | TAG(Dynamic);
	case BC_ldc2_w:
		return TAG(Long) | TAG(Double) | TAG(Dynamic);
	case BC_getstatic ... BC_putfield:
		return TAG(Fieldref);
	case BC_invokevirtual:
		return TAG(Methodref);
	case BC_invokespecial:
	case BC_invokestatic:
		return TAG(Methodref) | (major >= 52 ? TAG(InterfaceMethodref) : 0);
	case BC_invokeinterface:
		return TAG(InterfaceMethodref);
	case BC_invokedynamic:
		return TAG(InvokeDynamic);
	default:
		return TAG(Class);
	}
}

static int check_dynamic_size(struct kjvm_verifier *v, enum kjvm_bytecode opcode, u32 index)
{
	struct kjvm_name descriptor = kjvm_constant_dynamic(v->file, index).descriptor;

	if (kjvm_type_slots(kjvm_descriptor_type(descriptor)) != (opcode == BC_ldc2_w ? 2 : 1))
		return kjvm_verify_fail(v, "%s cannot load a constant of type %.*s", mnemonic(v),
					KJVM_NAME_ARG(descriptor));
	return 0;
}

static int check_call(struct kjvm_verifier *v, enum kjvm_bytecode opcode, u32 index)
{
	struct kjvm_member_ref callee = kjvm_constant_member(v->file, index);
	const u8 *instruction = v->method.code + v->method.bci;
	u32 count = 0;

	if (kjvm_name_starts(callee.name, "<") &&
	    (opcode != BC_invokespecial || !kjvm_name_is(callee.name, "<init>")))
		return kjvm_verify_fail(v, "%s cannot call %.*s", mnemonic(v),
					KJVM_NAME_ARG(callee.name));
	if (kjvm_bytecodes[opcode].format != BC_FORMAT_CALL)
		return 0;
	if (opcode == BC_invokeinterface)
		count = kjvm_parameter_slots(callee.descriptor) + 1;
	if (instruction[3] != count || instruction[4])
		return kjvm_verify_fail(v, "the last two bytes of this %s must be %u and 0",
					mnemonic(v), count);
	return kjvm_verify_spend(v, callee.descriptor.length);
}

static u32 dimensions_of(struct kjvm_verifier *v, u32 class_index)
{
	return kjvm_descriptor_dimensions(kjvm_constant_class_name(v->file, class_index));
}

static int check_constant(struct kjvm_verifier *v, enum kjvm_bytecode opcode)
{
	const u8 *code = v->method.code;
	u32 bci = v->method.bci, index = kjvm_bytecode_constant(code, bci);
	enum kjvm_constant_tag tag = kjvm_constant_tag(v->file, index);

	if (!(allowed_tags(opcode, v->file->major) & BIT(tag)))
		return kjvm_verify_fail(v, "%s cannot use constant %u", mnemonic(v), index);
	if (tag == CONSTANT_Dynamic)
		return check_dynamic_size(v, opcode, index);
	if (kjvm_bytecodes[opcode].flags & BC_INVOKES)
		return check_call(v, opcode, index);

	if (opcode == BC_new && dimensions_of(v, index))
		return kjvm_verify_fail(v, "new cannot make an array");
	if (opcode == BC_anewarray && dimensions_of(v, index) == KJVM_MAX_DIMENSIONS)
		return kjvm_verify_fail(v, "an array of over %u dimensions", KJVM_MAX_DIMENSIONS);
	if (opcode == BC_multianewarray &&
	    (!code[bci + 3] || code[bci + 3] > dimensions_of(v, index)))
		return kjvm_verify_fail(v, "cannot make %u dimensions of a type that has %u",
					code[bci + 3], dimensions_of(v, index));
	return 0;
}

/* Marks a jsr or a ret as a join, so that its frame is kept: a return needs both frames. */
static int note_subroutine(struct kjvm_verifier *v, enum kjvm_bytecode opcode)
{
	if (!v->inferring)
		return kjvm_verify_fail(v, "%s is illegal after version 50", mnemonic(v));
	v->method.marks[v->method.bci] |= KJVM_MARK_JOIN;
	v->method.nr_jsrs += opcode != BC_ret;
	return 0;
}

static int check_instruction(struct kjvm_verifier *v)
{
	const u8 *code = v->method.code;
	u32 bci = v->method.bci;
	enum kjvm_bytecode opcode = kjvm_bytecode_at(code, bci);
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[opcode];

	if (kjvm_is_jsr(opcode) || opcode == BC_ret) {
		int err = note_subroutine(v, opcode);

		if (err)
			return err;
	}
	if (opcode == BC_newarray &&
	    (code[bci + 1] < KJVM_T_BOOLEAN || code[bci + 1] > KJVM_T_LONG))
		return kjvm_verify_fail(v, "newarray of the unknown type %u", code[bci + 1]);

	switch (info->format) {
	case BC_FORMAT_NONE:
		return info->flags & (BC_LOADS | BC_STORES) ? check_local(v, info) : 0;
	case BC_FORMAT_LOCAL:
	case BC_FORMAT_IINC:
		return check_local(v, info);
	case BC_FORMAT_CONSTANT8:
	case BC_FORMAT_CONSTANT:
	case BC_FORMAT_CALL:
	case BC_FORMAT_DIMENSIONS:
		return check_constant(v, opcode);
	case BC_FORMAT_BRANCH:
	case BC_FORMAT_BRANCH32:
		return check_target(v, kjvm_bytecode_target(code, bci));
	case BC_FORMAT_SWITCH:
		return check_switch(v);
	default:
		return 0;
	}
}

static bool is_range(const struct kjvm_vmethod *method, u32 start, u32 end)
{
	return kjvm_is_instruction(method, start) &&
	       (end == method->info->code_length || kjvm_is_instruction(method, end));
}

static int check_exception_table(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	for (u32 i = 0; i < method->info->nr_handlers; i++) {
		struct kjvm_handler_info entry = kjvm_method_handler(method->info, i);

		method->bci = entry.handler;
		if (!is_range(method, entry.start, entry.end) ||
		    !kjvm_is_instruction(method, entry.handler))
			return kjvm_verify_malformed(v, "handler %u splits an instruction", i);
		if (!method->info->max_stack)
			return kjvm_verify_fail(v, "max_stack leaves no room for an exception");
		method->marks[entry.start] |= KJVM_MARK_TRY;
		method->marks[entry.handler] |= KJVM_MARK_JOIN;
	}
	return 0;
}

static int check_variable_scopes(struct kjvm_verifier *v)
{
	struct kjvm_attribute_cursor cursor =
		kjvm_attribute_cursor(v->file, v->method.info->code_attributes,
				      KJVM_ATTR_LOCAL_VARIABLES);
	struct kjvm_bytes body;
	int err = 0;

	while (!err && (body = kjvm_attribute_next(v->file, &cursor)).data) {
		for (u32 at = 2; at < body.length; at += KJVM_LOCAL_VARIABLE_SIZE) {
			struct kjvm_local_variable variable = kjvm_local_variable_at(body, at);

			v->method.bci = variable.start;
			if (!is_range(&v->method, variable.start, variable.start + variable.length))
				return kjvm_verify_malformed(v, "a scope splits an instruction");
		}
		err = kjvm_verify_spend(v, body.length);
	}
	return err;
}

int kjvm_verify_scan(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	int err = find_instructions(v) ?: check_exception_table(v);

	/*
	 * Old compilers wrote wrong scopes for local variables, and safety does not depend
	 * on them.
	 */
	if (!err && !v->inferring)
		err = check_variable_scopes(v);
	for (u32 bci = 0; bci < method->info->code_length && !err; bci++) {
		if (!method->marks[bci])
			continue;
		method->bci = bci;
		err = check_instruction(v) ?: kjvm_verify_spend(v, KJVM_STEPS_PER_INSTRUCTION);
	}
	return err;
}
