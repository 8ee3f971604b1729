// SPDX-License-Identifier: GPL-2.0
/* The Code attribute (JVMS 4.7.3) around the bytecode: handlers, lines and local variables. */
#include <linux/limits.h>
#include <linux/sched.h>

#include "classfile/descriptor.h"
#include "classfile/parser.h"

#define HANDLER_SIZE	8
#define LINE_SIZE	4

static int bad_code(struct kjvm_parser *parser, const struct kjvm_method_info *method,
		    const char *problem)
{
	return kjvm_malformed(parser, "%s in method %.*s%.*s", problem, KJVM_NAME_ARG(method->name),
			      KJVM_NAME_ARG(method->descriptor));
}

static int parse_handlers(struct kjvm_parser *parser, struct kjvm_method_info *method)
{
	struct kjvm_rows table = kjvm_parser_take_rows(parser, HANDLER_SIZE);

	if (!table.rows)
		return kjvm_truncated(parser);
	method->nr_handlers = table.count;
	for (u32 i = 0; i < table.count; i++) {
		struct kjvm_handler_info entry = kjvm_method_handler(method, i);

		if (entry.start >= entry.end || entry.end > method->code_length)
			return bad_code(parser, method, "illegal exception table range");
		if (entry.handler >= method->code_length)
			return bad_code(parser, method, "exception handler outside the code");
		if (entry.catch_type &&
		    kjvm_constant_tag(parser->file, entry.catch_type) != CONSTANT_Class)
			return bad_code(parser, method, "catch type that is not a Class constant");
	}
	return 0;
}

static bool is_table(struct kjvm_bytes body, u32 row_size)
{
	return body.length >= 2 && body.length == 2 + row_size * kjvm_u16_at(body.data);
}

static int check_lines(struct kjvm_parser *parser, const struct kjvm_method_info *method)
{
	struct kjvm_attribute_cursor cursor =
		kjvm_attribute_cursor(parser->file, method->code_attributes,
				      KJVM_ATTR_LINE_NUMBERS);
	struct kjvm_bytes body;

	while ((body = kjvm_attribute_next(parser->file, &cursor)).data) {
		if (!is_table(body, LINE_SIZE))
			return bad_code(parser, method, "LineNumberTable of the wrong length");
		for (u32 at = 2; at < body.length; at += LINE_SIZE) {
			if (kjvm_u16_at(body.data + at) >= method->code_length)
				return bad_code(parser, method, "line number outside the code");
		}
	}
	return 0;
}

/* With @is_generic, the row has a generic signature, which Java checks, for a descriptor. */
static int check_variable(struct kjvm_parser *parser, const struct kjvm_method_info *method,
			  struct kjvm_local_variable variable, bool is_generic)
{
	u32 slots = 1;
	int err;

	if (variable.start >= method->code_length ||
	    variable.start + variable.length > method->code_length)
		return bad_code(parser, method, "local variable whose scope is outside the code");
	err = kjvm_expect_syntax(parser, variable.name, KJVM_SYNTAX_FIELD_NAME) ?:
	      kjvm_expect_constant(parser, variable.descriptor, CONSTANT_Utf8, "a local's type");
	if (!err && !is_generic)
		err = kjvm_expect_syntax(parser, variable.descriptor, KJVM_SYNTAX_FIELD_DESCRIPTOR);
	if (err)
		return err;
	if (!is_generic) {
		struct kjvm_name descriptor = kjvm_constant_utf8(parser->file, variable.descriptor);

		slots = kjvm_type_slots(kjvm_descriptor_type(descriptor));
	}
	if (variable.slot + slots > method->max_locals)
		return bad_code(parser, method, "local variable beyond max_locals");
	return 0;
}

/* Checks that no variable is listed twice, and that one with a signature has a descriptor. */
static int check_unique(struct kjvm_parser *parser, const struct kjvm_method_info *method,
			struct kjvm_local_variable variable, bool is_generic)
{
	u64 row = kjvm_row_of(variable.start, variable.length, variable.name, variable.slot);
	const u8 *plain = method->code, *table = plain + is_generic;

	if (parser->trusted || parser->file->major < 49 ||
	    !kjvm_has_attribute(method->code_attributes, KJVM_ATTR_LOCAL_VARIABLES))
		return 0;
	if (kjvm_parser_has_row(parser, table, row))
		return bad_code(parser, method, "duplicate local variable");
	if (is_generic && !kjvm_parser_has_row(parser, plain, row))
		return bad_code(parser, method, "generic type of an unlisted local variable");
	return kjvm_parser_note_row(parser, table, row);
}

static int check_variables(struct kjvm_parser *parser, const struct kjvm_method_info *method,
			   enum kjvm_attribute kind)
{
	struct kjvm_attribute_cursor cursor =
		kjvm_attribute_cursor(parser->file, method->code_attributes, kind);
	bool is_generic = kind == KJVM_ATTR_LOCAL_VARIABLE_TYPES;
	struct kjvm_bytes body;

	while ((body = kjvm_attribute_next(parser->file, &cursor)).data) {
		if (!is_table(body, KJVM_LOCAL_VARIABLE_SIZE))
			return bad_code(parser, method, "local variable table of the wrong length");
		for (u32 at = 2; at < body.length; at += KJVM_LOCAL_VARIABLE_SIZE) {
			struct kjvm_local_variable variable = kjvm_local_variable_at(body, at);
			int err = check_variable(parser, method, variable, is_generic) ?:
				  check_unique(parser, method, variable, is_generic);

			if (err)
				return err;
		}
		cond_resched();
	}
	return 0;
}

static int parse_bytecode(struct kjvm_parser *parser, struct kjvm_method_info *method)
{
	const u8 *head = kjvm_parser_take(parser, 8);
	u32 length;

	if (!head)
		return kjvm_truncated(parser);
	length = kjvm_u32_at(head + 4);
	if (!length || length > U16_MAX)
		return bad_code(parser, method, length ? "over 65535 bytes of code" : "empty code");
	method->max_stack = kjvm_u16_at(head);
	method->max_locals = kjvm_u16_at(head + 2);
	if (method->max_locals < method->arg_slots)
		return bad_code(parser, method, "too few locals for the arguments");
	method->code_length = length;
	method->code = kjvm_parser_take(parser, length);
	return method->code ? 0 : kjvm_truncated(parser);
}

int kjvm_parse_code(struct kjvm_parser *parser, struct kjvm_method_info *method)
{
	const u8 *at = parser->at, *end = parser->end;
	int err;

	kjvm_parser_enter(parser, method->attributes, KJVM_ATTR_CODE);
	err = parse_bytecode(parser, method) ?:
	      parse_handlers(parser, method) ?:
	      kjvm_parse_attributes(parser, KJVM_IN_CODE, &method->code_attributes) ?:
	      kjvm_parser_leave(parser, KJVM_ATTR_CODE) ?:
	      check_lines(parser, method) ?:
	      check_variables(parser, method, KJVM_ATTR_LOCAL_VARIABLES) ?:
	      check_variables(parser, method, KJVM_ATTR_LOCAL_VARIABLE_TYPES);
	parser->at = at;
	parser->end = end;
	return err;
}

int kjvm_method_line(const struct kjvm_classfile *file, const struct kjvm_method_info *method,
		     u32 bci)
{
	struct kjvm_attribute_cursor cursor =
		kjvm_attribute_cursor(file, method->code_attributes, KJVM_ATTR_LINE_NUMBERS);
	struct kjvm_bytes body;
	u32 nearest = 0;
	int line = -1;

	while ((body = kjvm_attribute_next(file, &cursor)).data) {
		for (u32 at = 2; at < body.length; at += LINE_SIZE) {
			u32 start = kjvm_u16_at(body.data + at);

			if (start > bci || start < nearest)
				continue;
			nearest = start;
			line = kjvm_u16_at(body.data + at + 2);
			if (start == bci)
				return line;
		}
		cond_resched();
	}
	return line;
}

struct kjvm_name kjvm_method_local_name(const struct kjvm_classfile *file,
					const struct kjvm_method_info *method, u32 slot, u32 bci)
{
	struct kjvm_attribute_cursor cursor =
		kjvm_attribute_cursor(file, method->code_attributes, KJVM_ATTR_LOCAL_VARIABLES);
	struct kjvm_bytes body;

	while ((body = kjvm_attribute_next(file, &cursor)).data) {
		for (u32 at = 2; at < body.length; at += KJVM_LOCAL_VARIABLE_SIZE) {
			struct kjvm_local_variable variable = kjvm_local_variable_at(body, at);

			if (variable.slot == slot && bci >= variable.start &&
			    bci - variable.start <= variable.length)
				return kjvm_constant_utf8(file, variable.name);
		}
		cond_resched();
	}
	return (struct kjvm_name){};
}
