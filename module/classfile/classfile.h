/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A parsed class file: an index into bytes that have passed the format checks of JVMS 4.8.
 * It never changes, so any number of VMs may read it without a lock. What these accessors
 * return has been checked, with two exceptions: the verifier checks bytecode, and Java
 * parses annotations.
 */
#ifndef KJVM_CLASSFILE_CLASSFILE_H
#define KJVM_CLASSFILE_CLASSFILE_H

#include <linux/bits.h>
#include <linux/errno.h>

#include "classfile/bytes.h"
#include "lib/error.h"
#include "lib/name.h"
#include "lib/alloc.h"

#define KJVM_MIN_CLASS_VERSION	45
#define KJVM_MAX_CLASS_SIZE	(64 << 20)

/* Refusals, by the error that Java sees. They are returned negated. */
#define KJVM_EFORMAT	ENOEXEC		/* ClassFormatError */
#define KJVM_EVERSION	EPROTONOSUPPORT	/* UnsupportedClassVersionError */
#define KJVM_ENOTCLASS	ENOMSG		/* NoClassDefFoundError: it is a module-info */

#define ACC_PUBLIC		0x0001
#define ACC_PRIVATE		0x0002
#define ACC_PROTECTED		0x0004
#define ACC_STATIC		0x0008
#define ACC_FINAL		0x0010
#define ACC_SUPER		0x0020
#define ACC_SYNCHRONIZED	0x0020
#define ACC_VOLATILE		0x0040
#define ACC_BRIDGE		0x0040
#define ACC_TRANSIENT		0x0080
#define ACC_VARARGS		0x0080
#define ACC_NATIVE		0x0100
#define ACC_INTERFACE		0x0200
#define ACC_ABSTRACT		0x0400
#define ACC_STRICT		0x0800
#define ACC_SYNTHETIC		0x1000
#define ACC_ANNOTATION		0x2000
#define ACC_ENUM		0x4000
#define ACC_MODULE		0x8000

enum kjvm_attribute {
	KJVM_ATTR_CONSTANT_VALUE,
	KJVM_ATTR_CODE,
	KJVM_ATTR_STACK_MAP_TABLE,
	KJVM_ATTR_EXCEPTIONS,
	KJVM_ATTR_INNER_CLASSES,
	KJVM_ATTR_ENCLOSING_METHOD,
	KJVM_ATTR_SYNTHETIC,
	KJVM_ATTR_SIGNATURE,
	KJVM_ATTR_SOURCE_FILE,
	KJVM_ATTR_SOURCE_DEBUG_EXTENSION,
	KJVM_ATTR_LINE_NUMBERS,
	KJVM_ATTR_LOCAL_VARIABLES,
	KJVM_ATTR_LOCAL_VARIABLE_TYPES,
	KJVM_ATTR_DEPRECATED,
	KJVM_ATTR_ANNOTATIONS,			/* the RuntimeVisible... ones */
	KJVM_ATTR_PARAMETER_ANNOTATIONS,
	KJVM_ATTR_TYPE_ANNOTATIONS,
	KJVM_ATTR_INVISIBLE_ANNOTATIONS,
	KJVM_ATTR_INVISIBLE_PARAMETER_ANNOTATIONS,
	KJVM_ATTR_INVISIBLE_TYPE_ANNOTATIONS,
	KJVM_ATTR_ANNOTATION_DEFAULT,
	KJVM_ATTR_BOOTSTRAP_METHODS,
	KJVM_ATTR_METHOD_PARAMETERS,
	KJVM_ATTR_NEST_HOST,
	KJVM_ATTR_NEST_MEMBERS,
	KJVM_ATTR_RECORD,
	KJVM_ATTR_PERMITTED_SUBCLASSES,
	KJVM_NR_ATTRIBUTES
};

/**
 * struct kjvm_attributes - the attributes of a class, member, Code or record component
 * @offset: where their count is in the class file
 * @present: a bit for each &enum kjvm_attribute that is there and has a meaning
 *	in this place and class file version; only those were checked
 */
struct kjvm_attributes {
	u32 offset;
	u32 present;
};

/* The JDK's annotations that a VM obeys. They count only on the library's classes. */
#define KJVM_HINT_CALLER_SENSITIVE	BIT(0)
#define KJVM_HINT_HIDDEN		BIT(1)
#define KJVM_HINT_LAMBDA_FORM		BIT(2)	/* @LambdaForm.Compiled */
#define KJVM_HINT_FORCE_INLINE		BIT(3)
#define KJVM_HINT_DONT_INLINE		BIT(4)
#define KJVM_HINT_SCOPED		BIT(5)	/* @ScopedMemoryAccess.Scoped */
#define KJVM_HINT_STABLE		BIT(6)

struct kjvm_field_info {
	struct kjvm_name name;
	struct kjvm_name descriptor;
	struct kjvm_attributes attributes;
	u32 hash;		/* kjvm_member_hash() */
	u16 access;
	u16 constant_value;	/* a constant of the field's type, or 0; static fields only */
	u8 hints;
};

struct kjvm_method_info {
	struct kjvm_name name;
	struct kjvm_name descriptor;
	const u8 *code;		/* NULL if abstract or native; the exception table follows it */
	struct kjvm_attributes attributes;
	struct kjvm_attributes code_attributes;
	u32 hash;		/* kjvm_member_hash() */
	u16 access;		/* of <clinit>: ACC_STATIC, whatever the file says */
	u16 code_length;
	u16 max_stack;
	u16 max_locals;		/* at least @arg_slots, if there is code */
	u16 nr_handlers;
	u8 arg_slots;		/* the receiver included */
	u8 hints;
};

struct kjvm_record_component {
	struct kjvm_name name;
	struct kjvm_name descriptor;
	struct kjvm_attributes attributes;
};

/* Open addressing. A slot holds a member's number plus one, or 0. */
struct kjvm_member_index {
	u16 *slots;
	u32 mask;
};

struct kjvm_classfile {
	const u8 *bytes;
	u32 size;
	u16 major, minor;
	struct kjvm_name name;		/* as in "java/lang/String" */
	struct kjvm_name super_name;	/* empty for java/lang/Object */
	u16 this_class, super_class;	/* the same two, as constants */
	u16 access;
	u16 nr_constants;		/* valid indexes are below this */
	u16 nr_interfaces;
	u16 nr_fields;
	u16 nr_methods;
	u16 nr_bootstraps;
	u16 nr_components;
	struct kjvm_attributes attributes;
	u32 *constants;			/* offset of each one's tag; 0 for an unusable index */
	const u8 *interfaces;
	struct kjvm_field_info *fields;
	struct kjvm_method_info *methods;
	u32 *bootstraps;		/* offset of each bootstrap method */
	struct kjvm_record_component *components;
	struct kjvm_member_index field_index, method_index;
};

/* The bytes are the library's: skip the costly checks of names, descriptors and UTF-8. */
#define KJVM_PARSE_TRUSTED	BIT(0)

/* Accept class files up to that release of Java. Without this, the limit is the oldest release. */
#define KJVM_PARSE_JAVA_SHIFT	8
#define KJVM_PARSE_JAVA(release) ((release) << KJVM_PARSE_JAVA_SHIFT)

/**
 * kjvm_classfile_parse() - check a class file's format and index it
 * @account: pays for the result, as KJVM_USE_CLASS
 * @bytes: the class file, which must stay, unchanged, as long as the result
 * @size: of @bytes
 * @flags: KJVM_PARSE_*
 * @error: gets the reason for a refusal
 * @result: gets the parsed file
 *
 * Time and memory are linear in @size, which KJVM_MAX_CLASS_SIZE bounds.
 *
 * Context: May sleep.
 * Return: 0, -KJVM_EFORMAT, -KJVM_EVERSION, -KJVM_ENOTCLASS or -ENOMEM.
 */
int kjvm_classfile_parse(struct kjvm_account *account, const u8 *bytes, size_t size,
			 unsigned int flags, struct kjvm_error *error,
			 const struct kjvm_classfile **result);

/* @file may be NULL. The class file's bytes are not freed. May sleep. */
void kjvm_classfile_free(const struct kjvm_classfile *file);

/* The name of direct superinterface number @i. */
struct kjvm_name kjvm_classfile_interface(const struct kjvm_classfile *file, u32 i);

/* The key for finding a member. It holds a hash, so reuse it to search many classes. */
struct kjvm_member_key {
	struct kjvm_name name;
	struct kjvm_name descriptor;
	u32 hash;
};

static inline u32 kjvm_member_hash(u32 name_hash, u32 descriptor_hash)
{
	return name_hash * 31 + descriptor_hash;
}

static inline struct kjvm_member_key kjvm_member_key(struct kjvm_name name,
						     struct kjvm_name descriptor)
{
	u32 hash = kjvm_member_hash(kjvm_name_hash(name), kjvm_name_hash(descriptor));

	return (struct kjvm_member_key){ name, descriptor, hash };
}

static inline struct kjvm_member_key kjvm_method_key(const struct kjvm_method_info *method)
{
	return (struct kjvm_member_key){ method->name, method->descriptor, method->hash };
}

/* The index in @file->fields or @file->methods, or -1. Constant time. */
int kjvm_classfile_find_field(const struct kjvm_classfile *file, const struct kjvm_member_key *key);
int kjvm_classfile_find_method(const struct kjvm_classfile *file,
			       const struct kjvm_member_key *key);

/* An entry of the exception table. It covers @start <= bci < @end. */
struct kjvm_handler_info {
	u16 start, end;
	u16 handler;
	u16 catch_type;		/* a CONSTANT_Class, or 0 for any */
};

static inline struct kjvm_handler_info kjvm_method_handler(const struct kjvm_method_info *method,
							   u32 i)
{
	const u8 *p = method->code + method->code_length + 2 + 8 * i;

	return (struct kjvm_handler_info){ kjvm_u16_at(p), kjvm_u16_at(p + 2),
					   kjvm_u16_at(p + 4), kjvm_u16_at(p + 6) };
}

/* The source line of @bci, or -1. May sleep: the tables can be long. */
int kjvm_method_line(const struct kjvm_classfile *file, const struct kjvm_method_info *method,
		     u32 bci);

/* The name of the local variable in @slot at @bci; its bytes are NULL if unknown. May sleep. */
struct kjvm_name kjvm_method_local_name(const struct kjvm_classfile *file,
					const struct kjvm_method_info *method, u32 slot, u32 bci);

static inline bool kjvm_has_attribute(struct kjvm_attributes attributes, enum kjvm_attribute kind)
{
	return attributes.present & BIT(kind);
}

/* An attribute's body, after its name and length. This is how to get at annotations. */
struct kjvm_bytes kjvm_attribute_find(const struct kjvm_classfile *file,
				      struct kjvm_attributes attributes, enum kjvm_attribute kind);

/* Steps through the attributes of a kind that may come more than once. */
struct kjvm_attribute_cursor {
	const u8 *next;
	u32 left;
	enum kjvm_attribute kind;
};

static inline struct kjvm_attribute_cursor kjvm_attribute_cursor(const struct kjvm_classfile *file,
								 struct kjvm_attributes attributes,
								 enum kjvm_attribute kind)
{
	const u8 *count = file->bytes + attributes.offset;
	u32 left = kjvm_has_attribute(attributes, kind) ? kjvm_u16_at(count) : 0;

	return (struct kjvm_attribute_cursor){ count + 2, left, kind };
}

struct kjvm_bytes kjvm_attribute_next(const struct kjvm_classfile *file,
				      struct kjvm_attribute_cursor *cursor);

/* The value of a SourceFile, Signature or NestHost attribute; its bytes are NULL if absent. */
struct kjvm_name kjvm_attribute_name(const struct kjvm_classfile *file,
				     struct kjvm_attributes attributes, enum kjvm_attribute kind);

/* The rows of an attribute that is a table. @rows is NULL, and @count 0, if it is absent. */
struct kjvm_rows {
	const u8 *rows;
	u32 count;
};

/* For Exceptions, NestMembers, PermittedSubclasses, InnerClasses and MethodParameters. */
struct kjvm_rows kjvm_attribute_rows(const struct kjvm_classfile *file,
				     struct kjvm_attributes attributes, enum kjvm_attribute kind);

/* A row of Exceptions, NestMembers or PermittedSubclasses: a CONSTANT_Class. */
static inline u16 kjvm_row_class(struct kjvm_rows table, u32 i)
{
	return kjvm_u16_at(table.rows + 2 * i);
}

struct kjvm_inner_class {
	u16 inner;		/* a CONSTANT_Class */
	u16 outer;		/* a CONSTANT_Class, or 0 */
	u16 name;		/* a CONSTANT_Utf8, or 0 */
	u16 access;
};

static inline struct kjvm_inner_class kjvm_row_inner_class(struct kjvm_rows table, u32 i)
{
	const u8 *p = table.rows + 8 * i;

	return (struct kjvm_inner_class){ kjvm_u16_at(p), kjvm_u16_at(p + 2),
					  kjvm_u16_at(p + 4), kjvm_u16_at(p + 6) };
}

struct kjvm_parameter_info {
	u16 name;		/* NOT checked: reflection reports a bad one, so look at its tag */
	u16 access;
};

static inline struct kjvm_parameter_info kjvm_row_parameter(struct kjvm_rows table, u32 i)
{
	const u8 *p = table.rows + 4 * i;

	return (struct kjvm_parameter_info){ kjvm_u16_at(p), kjvm_u16_at(p + 2) };
}

/* A row of a LocalVariableTable, whose body is a count and then these. */
struct kjvm_local_variable {
	u16 start, length;
	u16 name, descriptor;
	u16 slot;
};

#define KJVM_LOCAL_VARIABLE_SIZE 10

static inline struct kjvm_local_variable kjvm_local_variable_at(struct kjvm_bytes body, u32 at)
{
	const u8 *p = body.data + at;

	return (struct kjvm_local_variable){ kjvm_u16_at(p), kjvm_u16_at(p + 2), kjvm_u16_at(p + 4),
					     kjvm_u16_at(p + 6), kjvm_u16_at(p + 8) };
}

struct kjvm_enclosing_method {
	u16 class;		/* a CONSTANT_Class, or 0 if there is no such attribute */
	u16 method;		/* a CONSTANT_NameAndType, or 0 */
};

struct kjvm_enclosing_method kjvm_classfile_enclosing_method(const struct kjvm_classfile *file);

#endif
