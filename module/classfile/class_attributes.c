// SPDX-License-Identifier: GPL-2.0
/* The attributes that end a class file: nesting, bootstrap methods and record components. */
#include <linux/sched.h>

#include "classfile/parser.h"

#define INNER_CLASS_SIZE	8
#define MIN_BOOTSTRAP_SIZE	4
#define MIN_COMPONENT_SIZE	6

static int expect_optional(struct kjvm_parser *parser, u16 index, enum kjvm_constant_tag tag,
			   const char *role)
{
	return index ? kjvm_expect_constant(parser, index, tag, role) : 0;
}

static int check_inner_class(struct kjvm_parser *parser, struct kjvm_rows table, u32 i)
{
	struct kjvm_inner_class entry = kjvm_row_inner_class(table, i);
	u64 row;
	int err;

	err = kjvm_expect_constant(parser, entry.inner, CONSTANT_Class, "an inner class") ?:
	      expect_optional(parser, entry.outer, CONSTANT_Class, "an outer class") ?:
	      expect_optional(parser, entry.name, CONSTANT_Utf8, "an inner class's name") ?:
	      kjvm_check_class_flags(parser, &entry.access,
				      ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC);
	if (err)
		return err;
	if (entry.inner == entry.outer)
		return kjvm_malformed(parser, "a class is listed as its own outer class");
	if (entry.outer &&
	    kjvm_name_starts(kjvm_constant_class_name(parser->file, entry.outer), "["))
		return kjvm_malformed(parser, "an outer class is an array");
	if (parser->trusted || parser->file->major < 49)
		return 0;

	row = kjvm_row_of(entry.inner, entry.outer, entry.name, entry.access);
	if (kjvm_parser_has_row(parser, table.rows, row))
		return kjvm_malformed(parser, "duplicate entry in InnerClasses");
	return kjvm_parser_note_row(parser, table.rows, row);
}

static int parse_inner_classes(struct kjvm_parser *parser)
{
	struct kjvm_rows table = kjvm_parser_take_rows(parser, INNER_CLASS_SIZE);
	int err = 0;

	if (!table.rows)
		return kjvm_truncated(parser);
	for (u32 i = 0; i < table.count && !err; i++)
		err = check_inner_class(parser, table, i);
	/* Some early compilers overstated this attribute's length. */
	if (parser->file->major < 49)
		parser->at = parser->end;
	return err;
}

static int parse_enclosing_method(struct kjvm_parser *parser)
{
	const u8 *p = kjvm_parser_take(parser, 4);

	if (!p)
		return kjvm_truncated(parser);
	return kjvm_expect_constant(parser, kjvm_u16_at(p), CONSTANT_Class, "an enclosing class") ?:
	       expect_optional(parser, kjvm_u16_at(p + 2), CONSTANT_NameAndType,
			       "an enclosing method");
}

struct kjvm_enclosing_method kjvm_classfile_enclosing_method(const struct kjvm_classfile *file)
{
	const u8 *p = kjvm_attribute_find(file, file->attributes, KJVM_ATTR_ENCLOSING_METHOD).data;

	if (!p)
		return (struct kjvm_enclosing_method){};
	return (struct kjvm_enclosing_method){ kjvm_u16_at(p), kjvm_u16_at(p + 2) };
}

static bool is_loadable(enum kjvm_constant_tag tag)
{
	return (tag >= CONSTANT_Integer && tag <= CONSTANT_String) ||
	       (tag >= CONSTANT_MethodHandle && tag <= CONSTANT_Dynamic);
}

static int parse_bootstrap(struct kjvm_parser *parser, u32 *offset)
{
	const u8 *handle = kjvm_parser_take(parser, 2);
	struct kjvm_rows arguments = kjvm_parser_take_rows(parser, 2);

	if (!handle || !arguments.rows)
		return kjvm_truncated(parser);
	*offset = handle - parser->file->bytes;
	for (u32 i = 0; i < arguments.count; i++) {
		u16 index = kjvm_u16_at(arguments.rows + 2 * i);

		if (!is_loadable(kjvm_constant_tag(parser->file, index)))
			return kjvm_malformed(parser, "constant %u cannot be a bootstrap argument",
					      index);
	}
	return kjvm_expect_constant(parser, kjvm_u16_at(handle), CONSTANT_MethodHandle,
				    "a bootstrap method");
}

static int parse_bootstraps(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	int err = kjvm_parse_count(parser, MIN_BOOTSTRAP_SIZE, &file->nr_bootstraps);

	if (err || !file->nr_bootstraps)
		return err;
	file->bootstraps = kjvm_alloc_array(parser->account, KJVM_USE_CLASS, file->nr_bootstraps,
					    sizeof(*file->bootstraps));
	if (!file->bootstraps)
		return -ENOMEM;
	for (u32 i = 0; i < file->nr_bootstraps && !err; i++) {
		err = parse_bootstrap(parser, &file->bootstraps[i]);
		cond_resched();
	}
	return err;
}

static int parse_component(struct kjvm_parser *parser, struct kjvm_record_component *component)
{
	const u8 *p = kjvm_parser_take(parser, 4);
	int err;

	if (!p)
		return kjvm_truncated(parser);
	err = kjvm_expect_syntax(parser, kjvm_u16_at(p), KJVM_SYNTAX_FIELD_NAME) ?:
	      kjvm_expect_syntax(parser, kjvm_u16_at(p + 2), KJVM_SYNTAX_FIELD_DESCRIPTOR);
	if (err)
		return err;
	component->name = kjvm_constant_utf8(parser->file, kjvm_u16_at(p));
	component->descriptor = kjvm_constant_utf8(parser->file, kjvm_u16_at(p + 2));
	return kjvm_parse_attributes(parser, KJVM_IN_COMPONENT, &component->attributes);
}

static int parse_record(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	int err = kjvm_parse_count(parser, MIN_COMPONENT_SIZE, &file->nr_components);

	if (err || !file->nr_components)
		return err;
	file->components = kjvm_alloc_array(parser->account, KJVM_USE_CLASS, file->nr_components,
					    sizeof(*file->components));
	if (!file->components)
		return -ENOMEM;
	for (u32 i = 0; i < file->nr_components && !err; i++) {
		err = parse_component(parser, &file->components[i]);
		cond_resched();
	}
	return err;
}

static int parse_body(struct kjvm_parser *parser, enum kjvm_attribute kind,
		      int (*parse)(struct kjvm_parser *parser))
{
	if (!kjvm_parser_enter(parser, parser->file->attributes, kind))
		return 0;
	return parse(parser) ?: kjvm_parser_leave(parser, kind);
}

static int check_consistency(struct kjvm_parser *parser)
{
	const struct kjvm_classfile *file = parser->file;

	if (parser->bootstraps_needed > file->nr_bootstraps)
		return kjvm_malformed(parser, "bootstrap method %u is missing",
				      parser->bootstraps_needed - 1);
	if (kjvm_has_attribute(file->attributes, KJVM_ATTR_NEST_HOST) &&
	    kjvm_has_attribute(file->attributes, KJVM_ATTR_NEST_MEMBERS))
		return kjvm_malformed(parser, "it has both NestHost and NestMembers");
	if (kjvm_has_attribute(file->attributes, KJVM_ATTR_PERMITTED_SUBCLASSES) &&
	    (file->access & ACC_FINAL))
		return kjvm_malformed(parser, "a final class cannot permit subclasses");
	return 0;
}

int kjvm_parse_class_attributes(struct kjvm_parser *parser)
{
	int err = kjvm_parse_attributes(parser, KJVM_IN_CLASS, &parser->file->attributes);

	if (err)
		return err;
	if (parser->at != parser->end)
		return kjvm_malformed(parser, "extra bytes at the end of the class file");
	return parse_body(parser, KJVM_ATTR_INNER_CLASSES, parse_inner_classes) ?:
	       parse_body(parser, KJVM_ATTR_ENCLOSING_METHOD, parse_enclosing_method) ?:
	       parse_body(parser, KJVM_ATTR_BOOTSTRAP_METHODS, parse_bootstraps) ?:
	       parse_body(parser, KJVM_ATTR_RECORD, parse_record) ?:
	       check_consistency(parser);
}
