// SPDX-License-Identifier: GPL-2.0
/* Finds the constants (JVMS 4.4), and checks what they say and what they refer to. */
#include <linux/kernel.h>
#include <linux/sched.h>

#include "classfile/descriptor.h"
#include "classfile/parser.h"

static const struct constant_kind {
	const char *name;
	u8 size;		/* bytes after the tag, not counting a Utf8's text */
	u8 since;		/* class file version */
} kinds[] = {
	[CONSTANT_Utf8]			= { "Utf8",		  2, 45 },
	[CONSTANT_Integer]		= { "Integer",		  4, 45 },
	[CONSTANT_Float]		= { "Float",		  4, 45 },
	[CONSTANT_Long]			= { "Long",		  8, 45 },
	[CONSTANT_Double]		= { "Double",		  8, 45 },
	[CONSTANT_Class]		= { "Class",		  2, 45 },
	[CONSTANT_String]		= { "String",		  2, 45 },
	[CONSTANT_Fieldref]		= { "Fieldref",		  4, 45 },
	[CONSTANT_Methodref]		= { "Methodref",	  4, 45 },
	[CONSTANT_InterfaceMethodref]	= { "InterfaceMethodref", 4, 45 },
	[CONSTANT_NameAndType]		= { "NameAndType",	  4, 45 },
	[CONSTANT_MethodHandle]		= { "MethodHandle",	  3, 51 },
	[CONSTANT_MethodType]		= { "MethodType",	  2, 51 },
	[CONSTANT_Dynamic]		= { "Dynamic",		  4, 55 },
	[CONSTANT_InvokeDynamic]	= { "InvokeDynamic",	  4, 51 },
	[CONSTANT_Module]		= { "Module",		  2, 53 },
	[CONSTANT_Package]		= { "Package",		  2, 53 },
};

static const struct syntax {
	const char *name;
	bool (*matches)(struct kjvm_name text);
} syntaxes[] = {
	[KJVM_SYNTAX_CLASS_NAME]	= { "class name", kjvm_is_class_name },
	[KJVM_SYNTAX_FIELD_NAME]	= { "field name", kjvm_is_field_name },
	[KJVM_SYNTAX_METHOD_NAME]	= { "method name", kjvm_is_method_name },
	[KJVM_SYNTAX_FIELD_DESCRIPTOR]	= { "field descriptor", kjvm_is_field_descriptor },
	[KJVM_SYNTAX_METHOD_DESCRIPTOR]	= { "method descriptor", kjvm_is_method_descriptor },
};

/* Reschedule after this many constants, which hold at most 4 MiB of text. */
#define RESCHED_INTERVAL 64

static int parse_constant(struct kjvm_parser *parser, u32 index)
{
	struct kjvm_classfile *file = parser->file;
	const u8 *tag = kjvm_parser_take(parser, 1);

	if (!tag)
		return kjvm_truncated(parser);
	if (*tag >= ARRAY_SIZE(kinds) || !kinds[*tag].name)
		return kjvm_malformed(parser, "constant %u has the unknown tag %u", index, *tag);
	if (file->major < kinds[*tag].since)
		return kjvm_malformed(parser, "constant %u is a %s, which needs version %u",
				      index, kinds[*tag].name, kinds[*tag].since);
	if (!kjvm_parser_take(parser, kinds[*tag].size))
		return kjvm_truncated(parser);
	file->constants[index] = tag - file->bytes;

	if (*tag != CONSTANT_Utf8)
		return 0;
	if (!kjvm_parser_take(parser, kjvm_u16_at(tag + 1)))
		return kjvm_truncated(parser);
	if (!parser->trusted && !kjvm_is_utf8(kjvm_constant_utf8(file, index), file->major < 48))
		return kjvm_malformed(parser, "constant %u is not modified UTF-8", index);
	return 0;
}

int kjvm_parse_constants(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	u32 index, next;

	parser->memos = kjvm_arena_array(&parser->scratch, file->nr_constants,
					 sizeof(*parser->memos));
	if (!parser->memos)
		return -ENOMEM;

	for (index = 1; index < file->nr_constants; index = next) {
		int err = parse_constant(parser, index);
		enum kjvm_constant_tag tag;

		if (err)
			return err;
		tag = kjvm_constant_tag(file, index);
		next = index + (tag == CONSTANT_Long || tag == CONSTANT_Double ? 2 : 1);
		if (index % RESCHED_INTERVAL < 2)
			cond_resched();
	}
	if (index != file->nr_constants)
		return kjvm_malformed(parser, "illegal constant pool size %u", file->nr_constants);
	return 0;
}

int kjvm_expect_constant(struct kjvm_parser *parser, u32 index, enum kjvm_constant_tag tag,
			 const char *role)
{
	if (kjvm_constant_tag(parser->file, index) == tag)
		return 0;
	return kjvm_malformed(parser, "%s is given as constant %u, which is not a %s",
			      role, index, kinds[tag].name);
}

static int measure_descriptor(struct kjvm_parser *parser, struct kjvm_name descriptor,
			      struct kjvm_utf8_memo *memo)
{
	u32 slots = kjvm_parameter_slots(descriptor);

	if (slots > KJVM_MAX_ARG_SLOTS)
		return kjvm_malformed(parser, "too many parameters in %.*s",
				      KJVM_NAME_ARG(descriptor));
	memo->slots = slots;
	memo->returns_void = descriptor.bytes[descriptor.length - 1] == 'V';
	return 0;
}

int kjvm_expect_syntax(struct kjvm_parser *parser, u32 index, enum kjvm_syntax syntax)
{
	int err = kjvm_expect_constant(parser, index, CONSTANT_Utf8, syntaxes[syntax].name);
	struct kjvm_utf8_memo *memo;
	struct kjvm_name text;

	if (err)
		return err;
	memo = &parser->memos[index];
	if (memo->syntaxes & BIT(syntax))
		return 0;
	memo->syntaxes |= BIT(syntax);

	text = kjvm_constant_utf8(parser->file, index);
	if (!parser->trusted) {
		/*
		 * Old class files may encode a character in more bytes than it needs. That
		 * is refused in a name: kjvm compares bytes and Java compares characters,
		 * so they would disagree on whether two names are equal.
		 */
		if (!syntaxes[syntax].matches(text) ||
		    (parser->file->major < 48 && !kjvm_is_utf8(text, false)))
			return kjvm_malformed(parser, "illegal %s \"%.*s\"", syntaxes[syntax].name,
					      KJVM_NAME_ARG(text));
		cond_resched();
	}
	return syntax == KJVM_SYNTAX_METHOD_DESCRIPTOR ? measure_descriptor(parser, text, memo) : 0;
}

int kjvm_expect_method(struct kjvm_parser *parser, u32 name_index, u32 descriptor_index)
{
	int err = kjvm_expect_syntax(parser, name_index, KJVM_SYNTAX_METHOD_NAME) ?:
		  kjvm_expect_syntax(parser, descriptor_index, KJVM_SYNTAX_METHOD_DESCRIPTOR);
	const struct kjvm_utf8_memo *shape;
	struct kjvm_name name;

	if (err)
		return err;
	name = kjvm_constant_utf8(parser->file, name_index);
	shape = &parser->memos[descriptor_index];
	if (kjvm_name_starts(name, "<") && !shape->returns_void)
		return kjvm_malformed(parser, "%.*s must return void", KJVM_NAME_ARG(name));
	if (kjvm_name_is(name, "<clinit>") && shape->slots && parser->file->major >= 51)
		return kjvm_malformed(parser, "<clinit> cannot have parameters");
	return 0;
}

u32 kjvm_utf8_hash(struct kjvm_parser *parser, u32 index)
{
	struct kjvm_utf8_memo *memo = &parser->memos[index];

	if (!memo->hash)
		memo->hash = kjvm_name_hash(kjvm_constant_utf8(parser->file, index));
	return memo->hash;
}

static int check_name_and_type(struct kjvm_parser *parser, u16 name, u16 descriptor)
{
	int err = kjvm_expect_constant(parser, descriptor, CONSTANT_Utf8, "a descriptor");

	if (err)
		return err;
	if (kjvm_name_starts(kjvm_constant_utf8(parser->file, descriptor), "("))
		return kjvm_expect_method(parser, name, descriptor);
	return kjvm_expect_syntax(parser, name, KJVM_SYNTAX_FIELD_NAME) ?:
	       kjvm_expect_syntax(parser, descriptor, KJVM_SYNTAX_FIELD_DESCRIPTOR);
}

/* The NameAndType of a member or a dynamic constant. */
static int check_member(struct kjvm_parser *parser, enum kjvm_constant_tag tag, u16 index)
{
	bool is_field = tag == CONSTANT_Fieldref || tag == CONSTANT_Dynamic;
	int err = kjvm_expect_constant(parser, index, CONSTANT_NameAndType, "a member");
	struct kjvm_name_and_type member;

	if (err)
		return err;
	member = kjvm_constant_name_and_type(parser->file, index);
	if (kjvm_name_starts(member.descriptor, "(") == is_field)
		return kjvm_malformed(parser, "the %s %.*s has the illegal descriptor %.*s",
				      kinds[tag].name, KJVM_NAME_ARG(member.name),
				      KJVM_NAME_ARG(member.descriptor));
	if (tag == CONSTANT_Methodref && kjvm_name_is(member.name, "<clinit>"))
		return kjvm_malformed(parser, "a Methodref cannot name <clinit>");
	return 0;
}

static bool handle_can_refer_to(const struct kjvm_classfile *file, enum kjvm_reference_kind kind,
				enum kjvm_constant_tag tag)
{
	switch (kind) {
	case REF_getField ... REF_putStatic:
		return tag == CONSTANT_Fieldref;
	case REF_invokeVirtual:
	case REF_newInvokeSpecial:
		return tag == CONSTANT_Methodref;
	case REF_invokeStatic:
	case REF_invokeSpecial:
		return tag == CONSTANT_Methodref ||
		       (tag == CONSTANT_InterfaceMethodref && file->major >= 52);
	case REF_invokeInterface:
		return tag == CONSTANT_InterfaceMethodref;
	}
	return false;
}

static int check_method_handle(struct kjvm_parser *parser, u32 index)
{
	const struct kjvm_classfile *file = parser->file;
	struct kjvm_handle_ref handle = kjvm_constant_method_handle(file, index);
	struct kjvm_name name;

	if (!handle_can_refer_to(file, handle.kind, kjvm_constant_tag(file, handle.member_index)))
		return kjvm_malformed(parser, "a method handle of kind %u cannot use constant %u",
				      handle.kind, handle.member_index);
	name = kjvm_constant_member(file, handle.member_index).name;
	if (handle.kind >= REF_invokeVirtual &&
	    kjvm_name_starts(name, "<") != (handle.kind == REF_newInvokeSpecial))
		return kjvm_malformed(parser, "a method handle of kind %u cannot name %.*s",
				      handle.kind, KJVM_NAME_ARG(name));
	return 0;
}

/* Constants are checked rank by rank, because each refers only to those of lower ranks. */
enum rank { REFERS_TO_TEXT, REFERS_TO_NAME_AND_TYPE, REFERS_TO_MEMBER, NR_RANKS };

static enum rank rank_of(enum kjvm_constant_tag tag)
{
	switch (tag) {
	case CONSTANT_Fieldref ... CONSTANT_InterfaceMethodref:
	case CONSTANT_Dynamic ... CONSTANT_InvokeDynamic:
		return REFERS_TO_NAME_AND_TYPE;
	case CONSTANT_MethodHandle:
		return REFERS_TO_MEMBER;
	default:
		return REFERS_TO_TEXT;
	}
}

static int check_constant(struct kjvm_parser *parser, u32 index, enum kjvm_constant_tag tag)
{
	const u8 *body = kjvm_constant_body(parser->file, index);
	u16 first = kjvm_u16_at(body);

	switch (tag) {
	case CONSTANT_Class:
		return kjvm_expect_syntax(parser, first, KJVM_SYNTAX_CLASS_NAME);
	case CONSTANT_String:
		return kjvm_expect_constant(parser, first, CONSTANT_Utf8, "a string");
	case CONSTANT_MethodType:
		return kjvm_expect_syntax(parser, first, KJVM_SYNTAX_METHOD_DESCRIPTOR);
	case CONSTANT_NameAndType:
		return check_name_and_type(parser, first, kjvm_u16_at(body + 2));
	case CONSTANT_Fieldref ... CONSTANT_InterfaceMethodref:
		return kjvm_expect_constant(parser, first, CONSTANT_Class, "a member's class") ?:
		       check_member(parser, tag, kjvm_u16_at(body + 2));
	case CONSTANT_Dynamic ... CONSTANT_InvokeDynamic:
		parser->bootstraps_needed = max(parser->bootstraps_needed, first + 1U);
		return check_member(parser, tag, kjvm_u16_at(body + 2));
	case CONSTANT_MethodHandle:
		return check_method_handle(parser, index);
	case CONSTANT_Module ... CONSTANT_Package:
		return kjvm_malformed(parser, "constant %u is a %s, which only a module may have",
				      index, kinds[tag].name);
	default:
		return 0;
	}
}

int kjvm_check_constants(struct kjvm_parser *parser)
{
	for (enum rank rank = 0; rank < NR_RANKS; rank++) {
		for (u32 index = 1; index < parser->file->nr_constants; index++) {
			enum kjvm_constant_tag tag = kjvm_constant_tag(parser->file, index);
			int err;

			if (tag <= CONSTANT_Double || rank_of(tag) != rank)
				continue;
			err = check_constant(parser, index, tag);
			if (err)
				return err;
		}
	}
	return 0;
}
