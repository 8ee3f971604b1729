// SPDX-License-Identifier: GPL-2.0
/* Fields and methods (JVMS 4.5 and 4.6), and the indexes that find them by name. */
#include <linux/log2.h>
#include <linux/sched.h>

#include "classfile/descriptor.h"
#include "classfile/parser.h"

#define VISIBILITY	(ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)
#define FIELD_ACCESS	(VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | \
			 ACC_SYNTHETIC | ACC_ENUM)
#define METHOD_ACCESS	(VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | \
			 ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC)

/* Access flags, name, descriptor and the count of attributes. */
#define MIN_MEMBER_SIZE	8

static bool key_matches(const struct kjvm_member_key *key, u32 hash, struct kjvm_name name,
			struct kjvm_name descriptor)
{
	return key->hash == hash && kjvm_name_equal(key->name, name) &&
	       kjvm_name_equal(key->descriptor, descriptor);
}

/*
 * Returns the slot of the hash table that has the member, or else the free slot where it
 * belongs. The table always has a free slot, so the search ends.
 */
static u16 *field_slot(const struct kjvm_classfile *file, const struct kjvm_member_key *key)
{
	for (u32 probe = key->hash;; probe++) {
		u16 *slot = &file->field_index.slots[probe & file->field_index.mask];
		const struct kjvm_field_info *field = *slot ? &file->fields[*slot - 1] : NULL;

		if (!field || key_matches(key, field->hash, field->name, field->descriptor))
			return slot;
	}
}

static u16 *method_slot(const struct kjvm_classfile *file, const struct kjvm_member_key *key)
{
	for (u32 probe = key->hash;; probe++) {
		u16 *slot = &file->method_index.slots[probe & file->method_index.mask];
		const struct kjvm_method_info *method = *slot ? &file->methods[*slot - 1] : NULL;

		if (!method || key_matches(key, method->hash, method->name, method->descriptor))
			return slot;
	}
}

int kjvm_classfile_find_field(const struct kjvm_classfile *file, const struct kjvm_member_key *key)
{
	return file->nr_fields ? *field_slot(file, key) - 1 : -1;
}

int kjvm_classfile_find_method(const struct kjvm_classfile *file,
			       const struct kjvm_member_key *key)
{
	return file->nr_methods ? *method_slot(file, key) - 1 : -1;
}

/* Allocates an array of members and their hash table, in one block. */
static void *alloc_members(struct kjvm_parser *parser, u32 count, size_t size,
			   struct kjvm_member_index *index)
{
	u32 nr_slots = roundup_pow_of_two(count + count / 2 + 1);
	u8 *members = kjvm_alloc(parser->account, KJVM_USE_CLASS,
				 count * size + nr_slots * sizeof(*index->slots));

	if (!members)
		return NULL;
	index->slots = (u16 *)(members + count * size);
	index->mask = nr_slots - 1;
	return members;
}

static struct kjvm_member_key member_key(struct kjvm_parser *parser, u16 name, u16 descriptor)
{
	return (struct kjvm_member_key){
		.name = kjvm_constant_utf8(parser->file, name),
		.descriptor = kjvm_constant_utf8(parser->file, descriptor),
		.hash = kjvm_member_hash(kjvm_utf8_hash(parser, name),
					 kjvm_utf8_hash(parser, descriptor)),
	};
}

static bool at_most_one(u16 flags)
{
	return !(flags & (flags - 1));
}

static bool field_access_is_legal(const struct kjvm_classfile *file, u16 access)
{
	u16 optional = ACC_SYNTHETIC | (file->major < 49 ? ACC_ENUM : 0);

	if (file->access & ACC_INTERFACE)
		return (access & ~optional) == (ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
	return at_most_one(access & VISIBILITY) && at_most_one(access & (ACC_FINAL | ACC_VOLATILE));
}

static enum kjvm_constant_tag constant_tag_for(struct kjvm_name descriptor)
{
	switch (kjvm_descriptor_type(descriptor)) {
	case KJVM_T_LONG:
		return CONSTANT_Long;
	case KJVM_T_FLOAT:
		return CONSTANT_Float;
	case KJVM_T_DOUBLE:
		return CONSTANT_Double;
	case KJVM_T_REF:
		return CONSTANT_String;
	default:
		return CONSTANT_Integer;
	}
}

static int parse_constant_value(struct kjvm_parser *parser, struct kjvm_field_info *field)
{
	struct kjvm_bytes value = kjvm_attribute_find(parser->file, field->attributes,
						      KJVM_ATTR_CONSTANT_VALUE);
	enum kjvm_constant_tag tag = constant_tag_for(field->descriptor);

	if (!value.data)
		return 0;
	if (tag == CONSTANT_String && !kjvm_name_is(field->descriptor, "Ljava/lang/String;"))
		return kjvm_malformed(parser, "field %.*s is of a type that has no constants",
				      KJVM_NAME_ARG(field->name));
	field->constant_value = kjvm_u16_at(value.data);
	return kjvm_expect_constant(parser, field->constant_value, tag, "a field's value");
}

static int parse_field(struct kjvm_parser *parser, u32 number)
{
	struct kjvm_field_info *field = &parser->file->fields[number];
	const u8 *p = kjvm_parser_take(parser, 6);
	struct kjvm_member_key key;
	u16 *slot;
	int err;

	if (!p)
		return kjvm_truncated(parser);
	err = kjvm_expect_syntax(parser, kjvm_u16_at(p + 2), KJVM_SYNTAX_FIELD_NAME) ?:
	      kjvm_expect_syntax(parser, kjvm_u16_at(p + 4), KJVM_SYNTAX_FIELD_DESCRIPTOR);
	if (err)
		return err;
	key = member_key(parser, kjvm_u16_at(p + 2), kjvm_u16_at(p + 4));
	field->name = key.name;
	field->descriptor = key.descriptor;
	field->hash = key.hash;
	field->access = kjvm_u16_at(p) & FIELD_ACCESS;

	if (!field_access_is_legal(parser->file, field->access))
		return kjvm_malformed(parser, "field %.*s has the illegal modifiers 0x%x",
				      KJVM_NAME_ARG(key.name), field->access);
	slot = field_slot(parser->file, &key);
	if (*slot)
		return kjvm_malformed(parser, "duplicate field %.*s", KJVM_NAME_ARG(key.name));
	*slot = number + 1;

	err = kjvm_parse_attributes(parser, field->access & ACC_STATIC ? KJVM_IN_STATIC_FIELD :
				    KJVM_IN_INSTANCE_FIELD, &field->attributes);
	if (err)
		return err;
	field->hints = kjvm_parse_hints(parser->file, field->attributes);
	return parse_constant_value(parser, field);
}

int kjvm_parse_fields(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	int err = kjvm_parse_count(parser, MIN_MEMBER_SIZE, &file->nr_fields);

	if (err || !file->nr_fields)
		return err;
	file->fields = alloc_members(parser, file->nr_fields, sizeof(*file->fields),
				     &file->field_index);
	if (!file->fields)
		return -ENOMEM;
	for (u32 i = 0; i < file->nr_fields && !err; i++) {
		err = parse_field(parser, i);
		cond_resched();
	}
	return err;
}

/* The flags that an abstract method cannot have. */
static u16 concrete_access(u16 major)
{
	u16 flags = ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE;

	if (major >= 49)
		flags |= ACC_SYNCHRONIZED | (major < 61 ? ACC_STRICT : 0);
	return flags;
}

static bool method_access_is_legal(const struct kjvm_classfile *file, u16 access, bool is_init)
{
	u16 not_for_init = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
			   (file->major >= 49 ? ACC_BRIDGE : 0);

	if (!at_most_one(access & VISIBILITY))
		return false;
	if ((access & ACC_ABSTRACT) && (access & concrete_access(file->major)))
		return false;
	if (!(file->access & ACC_INTERFACE))
		return !is_init || !(access & not_for_init);
	if (file->major < 52)
		return (access & ACC_PUBLIC) && (access & ACC_ABSTRACT);
	return (access & (ACC_PUBLIC | ACC_PRIVATE)) &&
	       !(access & (ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE));
}

static int set_method_access(struct kjvm_parser *parser, struct kjvm_method_info *method,
			     u16 access)
{
	bool is_init = kjvm_name_is(method->name, "<init>");

	if (kjvm_name_is(method->name, "<clinit>")) {
		if (parser->file->major >= 51 && !(access & ACC_STATIC))
			return kjvm_malformed(parser, "<clinit> is not static");
		method->access = ACC_STATIC;
		return 0;
	}
	if (is_init && (parser->file->access & ACC_INTERFACE))
		return kjvm_malformed(parser, "an interface cannot have a constructor");
	method->access = access & METHOD_ACCESS;
	if (!method_access_is_legal(parser->file, method->access, is_init))
		return kjvm_malformed(parser, "method %.*s has the illegal modifiers 0x%x",
				      KJVM_NAME_ARG(method->name), method->access);
	return 0;
}

static int parse_method_head(struct kjvm_parser *parser, u32 number)
{
	struct kjvm_method_info *method = &parser->file->methods[number];
	const u8 *p = kjvm_parser_take(parser, 6);
	struct kjvm_member_key key;
	u32 arg_slots;
	u16 *slot;
	int err;

	if (!p)
		return kjvm_truncated(parser);
	err = kjvm_expect_method(parser, kjvm_u16_at(p + 2), kjvm_u16_at(p + 4));
	if (err)
		return err;
	key = member_key(parser, kjvm_u16_at(p + 2), kjvm_u16_at(p + 4));
	method->name = key.name;
	method->descriptor = key.descriptor;
	method->hash = key.hash;
	err = set_method_access(parser, method, kjvm_u16_at(p));
	if (err)
		return err;

	arg_slots = parser->memos[kjvm_u16_at(p + 4)].slots + !(method->access & ACC_STATIC);
	if (arg_slots > KJVM_MAX_ARG_SLOTS)
		return kjvm_malformed(parser, "method %.*s has too many parameters",
				      KJVM_NAME_ARG(key.name));
	method->arg_slots = arg_slots;

	slot = method_slot(parser->file, &key);
	if (*slot)
		return kjvm_malformed(parser, "duplicate method %.*s%.*s", KJVM_NAME_ARG(key.name),
				      KJVM_NAME_ARG(key.descriptor));
	*slot = number + 1;
	return 0;
}

static int parse_method_body(struct kjvm_parser *parser, struct kjvm_method_info *method)
{
	bool needs_code = !(method->access & (ACC_ABSTRACT | ACC_NATIVE));
	int err = kjvm_parse_attributes(parser, KJVM_IN_METHOD, &method->attributes);

	if (err)
		return err;
	if (needs_code != kjvm_has_attribute(method->attributes, KJVM_ATTR_CODE))
		return kjvm_malformed(parser, "method %.*s %s", KJVM_NAME_ARG(method->name),
				      needs_code ? "has no code" :
						   "has code, but is abstract or native");
	method->hints = kjvm_parse_hints(parser->file, method->attributes);
	return needs_code ? kjvm_parse_code(parser, method) : 0;
}

int kjvm_parse_methods(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	int err = kjvm_parse_count(parser, MIN_MEMBER_SIZE, &file->nr_methods);

	if (err || !file->nr_methods)
		return err;
	file->methods = alloc_members(parser, file->nr_methods, sizeof(*file->methods),
				      &file->method_index);
	if (!file->methods)
		return -ENOMEM;
	for (u32 i = 0; i < file->nr_methods && !err; i++) {
		err = parse_method_head(parser, i) ?: parse_method_body(parser, &file->methods[i]);
		cond_resched();
	}
	return err;
}
