// SPDX-License-Identifier: GPL-2.0
/*
 * Listing translated code, from the table of operations. Documentation/internals/interpreter.md
 * explains the notation. The VM's owner reads the listing, so it never shows a kernel address.
 */
#include <linux/kernel.h>
#include <linux/sched.h>

#include "classfile/constants.h"
#include "classfile/flow.h"
#include "exec/code/disassemble.h"
#include "exec/code/op_info.h"
#include "runtime/vm.h"

/* The columns at which the operands and the remarks start. */
#define OPERANDS_COLUMN	30
#define REMARKS_COLUMN	54

struct listing {
	struct kjvm_sandbox *sandbox;
	const struct kjvm_method *method;
	const struct kjvm_code *code;
	const char *separator;		/* goes before the next operand or remark */
	u32 length;
	char line[256];			/* what does not fit is cut off */
};

static __printf(2, 3) void put(struct listing *l, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	l->length += vscnprintf(l->line + l->length, sizeof(l->line) - l->length, format,
				arguments);
	va_end(arguments);
}

static void end_line(struct listing *l)
{
	while (l->length && l->line[l->length - 1] == ' ')
		l->length--;
	/* A name in a class file may hold a line break or a terminal's escape character. */
	for (u32 i = 0; i < l->length; i++)
		if ((u8)l->line[i] < ' ')
			l->line[i] = '?';
	kjvm_log(l->sandbox, KJVM_STREAM_LOG, "%.*s\n", l->length, l->line);
	l->length = 0;
	cond_resched();
}

static void start_column(struct listing *l, u32 column)
{
	put(l, "%*s", l->length < column ? column - l->length : 1, "");
	l->separator = "";
}

static void separate(struct listing *l, const char *next_separator)
{
	put(l, "%s", l->separator);
	l->separator = next_separator;
}

static void put_operand(struct listing *l, enum kjvm_operand_kind kind, u32 value, bool in_acc)
{
	if (kind == OPERAND_NO || kind == OPERAND_FRAME)
		return;
	separate(l, ", ");
	if (kind == OPERAND_NUMBER)
		put(l, "#%d", (s16)value);
	else
		put(l, "%ss%u%s", in_acc ? "^" : "", value, kind == OPERAND_RANGE ? "..." : "");
}

/* The slots that an unresolved site uses are those of its bytecode. */
static struct kjvm_op_info site_operands(const struct listing *l, u32 bci)
{
	switch (l->method->info->code[bci]) {
	case BC_putfield:
		return (struct kjvm_op_info){ .a = OPERAND_REF, .b = OPERAND_ANY };
	case BC_putstatic:
		return (struct kjvm_op_info){ .b = OPERAND_ANY };
	case BC_getfield:
	case BC_anewarray:
	case BC_checkcast:
	case BC_instanceof:
		return (struct kjvm_op_info){ .result = OPERAND_ANY, .b = OPERAND_ANY };
	default:
		return (struct kjvm_op_info){ .result = OPERAND_ANY };
	}
}

static void put_call(struct listing *l, const struct kjvm_insn *call, u32 bci)
{
	const struct kjvm_classfile *file = l->method->class->file;
	const u8 *code = l->method->info->code;
	struct kjvm_name descriptor, parameter;
	u32 n = 0;

	descriptor = kjvm_constant_member(file, kjvm_bytecode_constant(code, bci)).descriptor;
	if (kjvm_stack_effect(file, code, bci).pushes)
		put(l, "s%u = ", call->a);
	put(l, "(");
	/* A call that turns one part of a concatenation into a string has that type here. */
	if (code[bci] == BC_invokedynamic && call[1].table_index)
		descriptor = KJVM_NAME("(I)V");
	if (code[bci] != BC_invokestatic && code[bci] != BC_invokedynamic)
		put_operand(l, OPERAND_REF, kjvm_call_argument(call, n++), call->op & KJVM_ACC);
	kjvm_for_each_parameter(parameter, descriptor) {
		put_operand(l, OPERAND_ANY, kjvm_call_argument(call, n), !n && call->op & KJVM_ACC);
		n += kjvm_type_slots(kjvm_descriptor_type(parameter));
	}
	put(l, ")");
}

static void put_data(struct listing *l, const struct kjvm_insn *insn, enum kjvm_data_kind data)
{
	if (data != DATA_CONSTANT && data != DATA_IMMEDIATE && data != DATA_OFFSET &&
	    data != DATA_CLASS)
		return;
	separate(l, ", ");
	if (data == DATA_OFFSET)
		put(l, "+%u", insn->offset);
	else if (data == DATA_CLASS)
		put(l, "%.*s", KJVM_NAME_ARG(insn->class->name));
	else if (data == DATA_IMMEDIATE)
		put(l, "#%d", insn->immediate);
	else
		put(l, insn->constant == (s32)insn->constant ? "#%lld" : "#%#llx", insn->constant);
}

static u32 target_of(u32 at, s32 jump)
{
	return at + jump / (s32)sizeof(struct kjvm_insn);
}

static void put_operands(struct listing *l, u32 at)
{
	const struct kjvm_insn *insn = &l->code->insns[at];
	enum kjvm_op op = kjvm_own_op(insn);
	u32 bci = l->code->positions[at].bci;
	struct kjvm_op_info info = op == OP_SITE ? site_operands(l, bci) : *kjvm_op_info(op);

	if (kjvm_op_has_call_layout(op)) {
		put_call(l, insn, bci);
		return;
	}
	if (info.result)
		put(l, "s%u = ", insn->a);
	put_operand(l, info.a, insn->a, false);
	put_operand(l, info.b, insn->b, insn->op & KJVM_ACC);
	if (info.data != DATA_JUMPS && info.data != DATA_CASES)
		put_operand(l, info.c, insn->c, false);
	put_data(l, insn, info.data);
	if (info.effects & MAY_JUMP)
		put(l, "%s-> %u", *l->separator ? " " : "", target_of(at, insn->jump));
}

/* Says what the bytecode at @bci names in the constant pool. */
static void put_constant(struct listing *l, u32 bci)
{
	const struct kjvm_classfile *file = l->method->class->file;
	const u8 *code = l->method->info->code;
	u32 index = kjvm_bytecode_constant(code, bci);
	struct kjvm_member_ref ref;

	separate(l, "; ");
	put(l, "%s ", kjvm_bytecodes[code[bci]].mnemonic);
	switch (kjvm_constant_tag(file, index)) {
	case CONSTANT_Class:
		put(l, "%.*s", KJVM_NAME_ARG(kjvm_constant_class_name(file, index)));
		break;
	case CONSTANT_String:
		put(l, "\"%.*s\"", KJVM_NAME_ARG(kjvm_constant_string(file, index)));
		break;
	case CONSTANT_Fieldref:
	case CONSTANT_Methodref:
	case CONSTANT_InterfaceMethodref:
		ref = kjvm_constant_member(file, index);
		put(l, "%.*s.%.*s", KJVM_NAME_ARG(kjvm_constant_class_name(file, ref.class_index)),
		    KJVM_NAME_ARG(ref.name));
		break;
	case CONSTANT_Dynamic:
	case CONSTANT_InvokeDynamic:
		put(l, "%.*s", KJVM_NAME_ARG(kjvm_constant_dynamic(file, index).name));
		break;
	default:
		put(l, "constant %u", index);
	}
}

static void put_remarks(struct listing *l, u32 at)
{
	const struct kjvm_position *position = &l->code->positions[at];
	enum kjvm_op parts[KJVM_LONGEST_FUSION];
	u32 count = kjvm_op_parts(READ_ONCE(l->code->insns[at].op), parts);
	const struct kjvm_op_info *info = kjvm_op_info(parts[0]);

	for (u32 i = 0; count > 1 && i < count; i++) {
		separate(l, i + 1 < count ? " + " : "; ");
		put(l, "%s%s", i ? "" : "fused: ", kjvm_op_name(parts[i]));
	}
	if (info->effects & MAY_CALL || info->c == OPERAND_FRAME)
		put_constant(l, position->bci);
	if (!(info->effects & MAY_COLLECT))
		return;
	separate(l, "");
	put(l, "refs {");
	for (u32 slot = 0; slot < l->code->frame_slots; slot++)
		if (kjvm_map_has(l->code, position, slot))
			put_operand(l, OPERAND_REF, slot, false);
	put(l, "}");
}

static void print_insn(struct listing *l, u32 at)
{
	const struct kjvm_insn *insn = &l->code->insns[at];

	put(l, "%5u  @%-5u %s", at, l->code->positions[at].bci, kjvm_op_name(kjvm_own_op(insn)));
	start_column(l, OPERANDS_COLUMN);
	put_operands(l, at);
	start_column(l, REMARKS_COLUMN);
	put_remarks(l, at);
	end_line(l);

	for (u32 i = 0; i < kjvm_nr_cases(insn) && !kjvm_killed(l->sandbox); i++) {
		struct kjvm_case entry = kjvm_case_of(insn, i);

		start_column(l, OPERANDS_COLUMN);
		put(l, "case %d -> %u", entry.key, target_of(at, entry.jump));
		end_line(l);
	}
}

static void print_catch(struct listing *l, u32 i)
{
	const struct kjvm_method_info *info = l->method->info;
	struct kjvm_handler_info handler = kjvm_method_handler(info, i % info->nr_handlers);
	struct kjvm_name class = KJVM_NAME("any");

	/* Instruction 0 stands for the target of a clause that nothing can reach. */
	if (!l->code->catches[i].target && handler.handler)
		return;
	if (handler.catch_type)
		class = kjvm_constant_class_name(l->method->class->file, handler.catch_type);
	put(l, "       catch %.*s from @%u up to @%u -> %u", KJVM_NAME_ARG(class), handler.start,
	    handler.end, l->code->catches[i].target);
	end_line(l);
}

void kjvm_print_code(struct kjvm_vm *vm, const struct kjvm_method *method,
		     const struct kjvm_code *code)
{
	struct listing l = { vm->sandbox, method, code };

	/* This keeps the lines of two methods from being mixed. */
	mutex_lock(&vm->code_lock);
	put(&l, "%.*s.%.*s%.*s: %u locals, %u slots", KJVM_NAME_ARG(method->class->name),
	    KJVM_NAME_ARG(method->info->name), KJVM_NAME_ARG(method->info->descriptor),
	    method->info->max_locals, code->frame_slots);
	end_line(&l);
	for (u32 at = 0; at < code->nr_insns && !kjvm_killed(vm->sandbox); at++)
		if (code->positions[at].starts_insn)
			print_insn(&l, at);
	for (u32 i = 0; i < kjvm_nr_catches(code) && !kjvm_killed(vm->sandbox); i++)
		print_catch(&l, i);
	end_line(&l);
	mutex_unlock(&vm->code_lock);
}
