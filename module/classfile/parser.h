/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the parser share. Private to this folder. */
#ifndef KJVM_CLASSFILE_PARSER_H
#define KJVM_CLASSFILE_PARSER_H

#include "classfile/constants.h"
#include "lib/containers/arena.h"
#include "lib/containers/table.h"

/* The grammars that a CONSTANT_Utf8 can be checked against. */
enum kjvm_syntax {
	KJVM_SYNTAX_CLASS_NAME,
	KJVM_SYNTAX_FIELD_NAME,
	KJVM_SYNTAX_METHOD_NAME,
	KJVM_SYNTAX_FIELD_DESCRIPTOR,
	KJVM_SYNTAX_METHOD_DESCRIPTOR,
};

/* What is known of a CONSTANT_Utf8, so that a long one is read once however often it is used. */
struct kjvm_utf8_memo {
	u32 hash;		/* or 0 */
	u8 syntaxes;		/* a bit for each enum kjvm_syntax that it has passed for */
	u8 slots;		/* of a method descriptor's parameters */
	bool returns_void;
	u8 attribute;		/* enum kjvm_attribute plus one, or 0 */
};

/**
 * struct kjvm_parser - one run of the parser
 * @account: who pays
 * @error: where a refusal goes
 * @file: the result so far
 * @at: the next byte
 * @end: of the file, or of the attribute being read
 * @trusted: KJVM_PARSE_TRUSTED
 * @java: the newest release whose class files are accepted
 * @bootstraps_needed: one more than the highest bootstrap method that a constant names
 * @memos: one for each constant
 * @scratch: holds @memos and the entries of the tables
 * @interfaces: the names of the superinterfaces
 * @rows: the rows of tables that may not repeat themselves
 */
struct kjvm_parser {
	struct kjvm_account *account;
	struct kjvm_error *error;
	struct kjvm_classfile *file;
	const u8 *at, *end;
	bool trusted;
	u8 java;
	u32 bootstraps_needed;
	struct kjvm_utf8_memo *memos;
	struct kjvm_arena scratch;
	struct kjvm_table interfaces;
	struct kjvm_table rows;
};

/* Where a list of attributes stands. */
enum kjvm_place {
	KJVM_IN_CLASS		= BIT(0),
	KJVM_IN_INSTANCE_FIELD	= BIT(1),
	KJVM_IN_STATIC_FIELD	= BIT(2),
	KJVM_IN_METHOD		= BIT(3),
	KJVM_IN_CODE		= BIT(4),
	KJVM_IN_COMPONENT	= BIT(5),
};

/* classfile.c */
__printf(2, 3) int kjvm_malformed(struct kjvm_parser *parser, const char *format, ...);
int kjvm_truncated(struct kjvm_parser *parser);
int kjvm_parse_count(struct kjvm_parser *parser, int min_size, u16 *count);
int kjvm_check_class_flags(struct kjvm_parser *parser, u16 *access, u16 known);

/* constants.c */
int kjvm_parse_constants(struct kjvm_parser *parser);
int kjvm_check_constants(struct kjvm_parser *parser);
int kjvm_expect_constant(struct kjvm_parser *parser, u32 index, enum kjvm_constant_tag tag,
			 const char *role);
int kjvm_expect_syntax(struct kjvm_parser *parser, u32 index, enum kjvm_syntax syntax);
int kjvm_expect_method(struct kjvm_parser *parser, u32 name_index, u32 descriptor_index);
u32 kjvm_utf8_hash(struct kjvm_parser *parser, u32 index);

/* members.c */
int kjvm_parse_fields(struct kjvm_parser *parser);
int kjvm_parse_methods(struct kjvm_parser *parser);

/* attributes.c */
int kjvm_parse_attributes(struct kjvm_parser *parser, enum kjvm_place place,
			  struct kjvm_attributes *attributes);
bool kjvm_parser_enter(struct kjvm_parser *parser, struct kjvm_attributes attributes,
		       enum kjvm_attribute kind);
int kjvm_parser_leave(struct kjvm_parser *parser, enum kjvm_attribute kind);
int kjvm_parser_note_row(struct kjvm_parser *parser, const u8 *table, u64 row);
bool kjvm_parser_has_row(struct kjvm_parser *parser, const u8 *table, u64 row);

/* class_attributes.c, code.c and hints.c */
int kjvm_parse_class_attributes(struct kjvm_parser *parser);
int kjvm_parse_code(struct kjvm_parser *parser, struct kjvm_method_info *method);
u8 kjvm_parse_hints(const struct kjvm_classfile *file, struct kjvm_attributes attributes);

static inline u64 kjvm_row_of(u64 a, u64 b, u64 c, u64 d)
{
	return a << 48 | b << 32 | c << 16 | d;
}

/* The next @size bytes, or NULL if there are not so many. */
static inline const u8 *kjvm_parser_take(struct kjvm_parser *parser, size_t size)
{
	const u8 *taken = parser->at;

	if (size > (size_t)(parser->end - taken))
		return NULL;
	parser->at += size;
	return taken;
}

/* A count and that many rows of @row_size bytes. Its rows are NULL if it is cut short. */
static inline struct kjvm_rows kjvm_parser_take_rows(struct kjvm_parser *parser, size_t row_size)
{
	const u8 *head = kjvm_parser_take(parser, 2);
	struct kjvm_rows table = {};

	if (head) {
		table.count = kjvm_u16_at(head);
		table.rows = kjvm_parser_take(parser, table.count * row_size);
	}
	return table;
}

#endif
