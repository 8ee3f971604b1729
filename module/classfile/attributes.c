// SPDX-License-Identifier: GPL-2.0
/*
 * Lists of attributes (JVMS 4.7). This file says which attributes are recognised in which
 * place, checks those with a simple shape, and finds an attribute in a parsed class.
 */
#include <linux/sched.h>

#include "classfile/parser.h"

#define IN_FIELD	(KJVM_IN_INSTANCE_FIELD | KJVM_IN_STATIC_FIELD)
#define IN_DECLARATION	(KJVM_IN_CLASS | IN_FIELD | KJVM_IN_METHOD)
#define IN_ANNOTATED	(IN_DECLARATION | KJVM_IN_COMPONENT)

enum shape {
	OPAQUE,			/* never read, or checked by the code that knows it */
	EMPTY,
	ONE_INDEX,
	ONE_UTF8,
	ONE_CLASS,
	CLASSES,
	PARAMETERS,
};

#define ATTRIBUTE(kind, name, ...) \
	[KJVM_ATTR_##kind] = { KJVM_NAME_INIT(name), __VA_ARGS__ }

static const struct attribute_kind {
	struct kjvm_name name;
	u8 since;		/* class file version */
	u8 places;
	enum shape shape;
	bool may_repeat;
} kinds[KJVM_NR_ATTRIBUTES] = {
	ATTRIBUTE(CONSTANT_VALUE, "ConstantValue", 45, KJVM_IN_STATIC_FIELD, ONE_INDEX),
	ATTRIBUTE(CODE, "Code", 45, KJVM_IN_METHOD),
	ATTRIBUTE(STACK_MAP_TABLE, "StackMapTable", 50, KJVM_IN_CODE),
	ATTRIBUTE(EXCEPTIONS, "Exceptions", 45, KJVM_IN_METHOD, CLASSES),
	ATTRIBUTE(INNER_CLASSES, "InnerClasses", 45, KJVM_IN_CLASS),
	ATTRIBUTE(ENCLOSING_METHOD, "EnclosingMethod", 49, KJVM_IN_CLASS),
	ATTRIBUTE(SYNTHETIC, "Synthetic", 45, IN_DECLARATION, EMPTY, true),
	ATTRIBUTE(SIGNATURE, "Signature", 49, IN_ANNOTATED, ONE_UTF8),
	ATTRIBUTE(SOURCE_FILE, "SourceFile", 45, KJVM_IN_CLASS, ONE_UTF8),
	ATTRIBUTE(SOURCE_DEBUG_EXTENSION, "SourceDebugExtension", 45, KJVM_IN_CLASS),
	ATTRIBUTE(LINE_NUMBERS, "LineNumberTable", 45, KJVM_IN_CODE, OPAQUE, true),
	ATTRIBUTE(LOCAL_VARIABLES, "LocalVariableTable", 45, KJVM_IN_CODE, OPAQUE, true),
	ATTRIBUTE(LOCAL_VARIABLE_TYPES, "LocalVariableTypeTable", 49, KJVM_IN_CODE, OPAQUE, true),
	ATTRIBUTE(DEPRECATED, "Deprecated", 45, IN_DECLARATION, EMPTY, true),
	ATTRIBUTE(ANNOTATIONS, "RuntimeVisibleAnnotations", 49, IN_ANNOTATED),
	ATTRIBUTE(PARAMETER_ANNOTATIONS, "RuntimeVisibleParameterAnnotations", 49, KJVM_IN_METHOD),
	ATTRIBUTE(TYPE_ANNOTATIONS, "RuntimeVisibleTypeAnnotations", 49, IN_ANNOTATED),
	ATTRIBUTE(INVISIBLE_ANNOTATIONS, "RuntimeInvisibleAnnotations", 49, IN_ANNOTATED),
	ATTRIBUTE(INVISIBLE_PARAMETER_ANNOTATIONS, "RuntimeInvisibleParameterAnnotations", 49,
		  KJVM_IN_METHOD),
	ATTRIBUTE(INVISIBLE_TYPE_ANNOTATIONS, "RuntimeInvisibleTypeAnnotations", 49, IN_ANNOTATED),
	ATTRIBUTE(ANNOTATION_DEFAULT, "AnnotationDefault", 49, KJVM_IN_METHOD),
	ATTRIBUTE(BOOTSTRAP_METHODS, "BootstrapMethods", 51, KJVM_IN_CLASS),
	ATTRIBUTE(METHOD_PARAMETERS, "MethodParameters", 45, KJVM_IN_METHOD, PARAMETERS),
	ATTRIBUTE(NEST_HOST, "NestHost", 55, KJVM_IN_CLASS, ONE_CLASS),
	ATTRIBUTE(NEST_MEMBERS, "NestMembers", 55, KJVM_IN_CLASS, CLASSES),
	ATTRIBUTE(RECORD, "Record", 60, KJVM_IN_CLASS),
	ATTRIBUTE(PERMITTED_SUBCLASSES, "PermittedSubclasses", 61, KJVM_IN_CLASS, CLASSES),
};

/* The attribute that the constant @index names, or KJVM_NR_ATTRIBUTES for an unknown one. */
static enum kjvm_attribute kind_named(struct kjvm_parser *parser, u16 index)
{
	struct kjvm_utf8_memo *memo = &parser->memos[index];

	if (!memo->attribute) {
		struct kjvm_name name = kjvm_constant_utf8(parser->file, index);
		u32 kind = 0;

		while (kind < KJVM_NR_ATTRIBUTES && !kjvm_name_equal(kinds[kind].name, name))
			kind++;
		memo->attribute = kind + 1;
	}
	return memo->attribute - 1;
}

static int wrong_length(struct kjvm_parser *parser, enum kjvm_attribute kind)
{
	return kjvm_malformed(parser, "the %s attribute has the wrong length",
			      kinds[kind].name.bytes);
}

static int check_classes(struct kjvm_parser *parser, enum kjvm_attribute kind,
			 struct kjvm_bytes body)
{
	int err = 0;

	if (body.length < 2 || body.length != 2 + 2U * kjvm_u16_at(body.data))
		return wrong_length(parser, kind);
	for (u32 at = 2; at < body.length && !err; at += 2)
		err = kjvm_expect_constant(parser, kjvm_u16_at(body.data + at), CONSTANT_Class,
					   kinds[kind].name.bytes);
	return err;
}

static int check_shape(struct kjvm_parser *parser, enum kjvm_attribute kind, struct kjvm_bytes body)
{
	enum shape shape = kinds[kind].shape;

	switch (shape) {
	case EMPTY:
		return body.length ? wrong_length(parser, kind) : 0;
	case ONE_INDEX:
		return body.length != 2 ? wrong_length(parser, kind) : 0;
	case ONE_UTF8:
	case ONE_CLASS:
		if (body.length != 2)
			return wrong_length(parser, kind);
		return kjvm_expect_constant(parser, kjvm_u16_at(body.data),
					    shape == ONE_UTF8 ? CONSTANT_Utf8 : CONSTANT_Class,
					    kinds[kind].name.bytes);
	case CLASSES:
		return check_classes(parser, kind, body);
	case PARAMETERS:
		if (!body.length || body.length != 1 + 4U * body.data[0])
			return wrong_length(parser, kind);
		return 0;
	default:
		return 0;
	}
}

static int parse_attribute(struct kjvm_parser *parser, enum kjvm_place place,
			   struct kjvm_attributes *attributes)
{
	const u8 *head = kjvm_parser_take(parser, 6);
	enum kjvm_attribute kind;
	struct kjvm_bytes body;
	int err;

	if (!head)
		return kjvm_truncated(parser);
	body.length = kjvm_u32_at(head + 2);
	body.data = kjvm_parser_take(parser, body.length);
	if (!body.data)
		return kjvm_truncated(parser);
	err = kjvm_expect_constant(parser, kjvm_u16_at(head), CONSTANT_Utf8, "an attribute's name");
	if (err)
		return err;

	kind = kind_named(parser, kjvm_u16_at(head));
	if (kind == KJVM_NR_ATTRIBUTES || !(kinds[kind].places & place) ||
	    parser->file->major < kinds[kind].since)
		return 0;
	if (kjvm_has_attribute(*attributes, kind) && !kinds[kind].may_repeat)
		return kjvm_malformed(parser, "more than one %s attribute", kinds[kind].name.bytes);
	attributes->present |= BIT(kind);
	return check_shape(parser, kind, body);
}

int kjvm_parse_attributes(struct kjvm_parser *parser, enum kjvm_place place,
			  struct kjvm_attributes *attributes)
{
	const u8 *count = kjvm_parser_take(parser, 2);
	int err = 0;

	if (!count)
		return kjvm_truncated(parser);
	attributes->offset = count - parser->file->bytes;
	for (u32 left = kjvm_u16_at(count); left && !err; left--)
		err = parse_attribute(parser, place, attributes);
	return err;
}

/*
 * Moves the parser into the body of an attribute, or returns false if there is none. The
 * caller must save the position that the parser had.
 */
bool kjvm_parser_enter(struct kjvm_parser *parser, struct kjvm_attributes attributes,
		       enum kjvm_attribute kind)
{
	struct kjvm_bytes body = kjvm_attribute_find(parser->file, attributes, kind);

	if (!body.data)
		return false;
	parser->at = body.data;
	parser->end = body.data + body.length;
	return true;
}

/* Checks that the body has been read to its end. */
int kjvm_parser_leave(struct kjvm_parser *parser, enum kjvm_attribute kind)
{
	return parser->at == parser->end ? 0 : wrong_length(parser, kind);
}

struct row_key {
	u64 table;
	u64 row;
};

/*
 * For finding duplicates: has kjvm_parser_note_row() been called with this @row and @table?
 * @table is any address in the class file that identifies the table.
 */
bool kjvm_parser_has_row(struct kjvm_parser *parser, const u8 *table, u64 row)
{
	struct row_key key = { table - parser->file->bytes, row };

	return kjvm_table_find(&parser->rows, (struct kjvm_name){ (char *)&key, sizeof(key) });
}

int kjvm_parser_note_row(struct kjvm_parser *parser, const u8 *table, u64 row)
{
	struct {
		struct kjvm_entry entry;
		struct row_key key;
	} *noted = kjvm_arena_alloc(&parser->scratch, sizeof(*noted));

	if (!noted)
		return -ENOMEM;
	noted->key = (struct row_key){ table - parser->file->bytes, row };
	noted->entry.name = (struct kjvm_name){ (char *)&noted->key, sizeof(noted->key) };
	cond_resched();
	return kjvm_table_add(&parser->rows, &noted->entry);
}

struct kjvm_bytes kjvm_attribute_next(const struct kjvm_classfile *file,
				      struct kjvm_attribute_cursor *cursor)
{
	while (cursor->left) {
		struct kjvm_bytes body = { cursor->next + 6, kjvm_u32_at(cursor->next + 2) };
		struct kjvm_name name = kjvm_constant_utf8(file, kjvm_u16_at(cursor->next));

		cursor->next = body.data + body.length;
		cursor->left--;
		if (kjvm_name_equal(name, kinds[cursor->kind].name))
			return body;
	}
	return (struct kjvm_bytes){};
}

struct kjvm_bytes kjvm_attribute_find(const struct kjvm_classfile *file,
				      struct kjvm_attributes attributes, enum kjvm_attribute kind)
{
	struct kjvm_attribute_cursor cursor = kjvm_attribute_cursor(file, attributes, kind);

	return kjvm_attribute_next(file, &cursor);
}

struct kjvm_name kjvm_attribute_name(const struct kjvm_classfile *file,
				     struct kjvm_attributes attributes, enum kjvm_attribute kind)
{
	struct kjvm_bytes body = kjvm_attribute_find(file, attributes, kind);

	if (!body.data)
		return (struct kjvm_name){};
	if (kinds[kind].shape == ONE_CLASS)
		return kjvm_constant_class_name(file, kjvm_u16_at(body.data));
	return kjvm_constant_utf8(file, kjvm_u16_at(body.data));
}

struct kjvm_rows kjvm_attribute_rows(const struct kjvm_classfile *file,
				     struct kjvm_attributes attributes, enum kjvm_attribute kind)
{
	struct kjvm_bytes body = kjvm_attribute_find(file, attributes, kind);

	if (!body.data)
		return (struct kjvm_rows){};
	if (kinds[kind].shape == PARAMETERS)
		return (struct kjvm_rows){ body.data + 1, body.data[0] };
	return (struct kjvm_rows){ body.data + 2, kjvm_u16_at(body.data) };
}
