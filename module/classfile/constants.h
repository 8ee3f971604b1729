/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The constant pool, decoded in place. kjvm_constant_tag() takes any index.
 * Every other accessor needs an index with the right tag, as those in checked
 * attributes, in other constants and in verified code are.
 */
#ifndef KJVM_CLASSFILE_CONSTANTS_H
#define KJVM_CLASSFILE_CONSTANTS_H

#include "classfile/classfile.h"

enum kjvm_constant_tag {
	CONSTANT_Invalid		= 0,
	CONSTANT_Utf8			= 1,
	CONSTANT_Integer		= 3,
	CONSTANT_Float			= 4,
	CONSTANT_Long			= 5,
	CONSTANT_Double			= 6,
	CONSTANT_Class			= 7,
	CONSTANT_String			= 8,
	CONSTANT_Fieldref		= 9,
	CONSTANT_Methodref		= 10,
	CONSTANT_InterfaceMethodref	= 11,
	CONSTANT_NameAndType		= 12,
	CONSTANT_MethodHandle		= 15,
	CONSTANT_MethodType		= 16,
	CONSTANT_Dynamic		= 17,
	CONSTANT_InvokeDynamic		= 18,
	CONSTANT_Module			= 19,
	CONSTANT_Package		= 20,
};

enum kjvm_reference_kind {
	REF_getField = 1,
	REF_getStatic,
	REF_putField,
	REF_putStatic,
	REF_invokeVirtual,
	REF_invokeStatic,
	REF_invokeSpecial,
	REF_newInvokeSpecial,
	REF_invokeInterface,
};

static inline enum kjvm_constant_tag kjvm_constant_tag(const struct kjvm_classfile *file, u32 index)
{
	if (index >= file->nr_constants || !file->constants[index])
		return CONSTANT_Invalid;
	return file->bytes[file->constants[index]];
}

/* What follows the tag. */
static inline const u8 *kjvm_constant_body(const struct kjvm_classfile *file, u32 index)
{
	return file->bytes + file->constants[index] + 1;
}

/* In modified UTF-8. */
static inline struct kjvm_name kjvm_constant_utf8(const struct kjvm_classfile *file, u32 index)
{
	const u8 *body = kjvm_constant_body(file, index);

	return (struct kjvm_name){ (const char *)body + 2, kjvm_u16_at(body) };
}

/* The bits of an Integer or a Float. */
static inline u32 kjvm_constant_u32(const struct kjvm_classfile *file, u32 index)
{
	return kjvm_u32_at(kjvm_constant_body(file, index));
}

/* The bits of a Long or a Double. */
static inline u64 kjvm_constant_u64(const struct kjvm_classfile *file, u32 index)
{
	const u8 *body = kjvm_constant_body(file, index);

	return (u64)kjvm_u32_at(body) << 32 | kjvm_u32_at(body + 4);
}

static inline struct kjvm_name kjvm_constant_string(const struct kjvm_classfile *file, u32 index)
{
	return kjvm_constant_utf8(file, kjvm_u16_at(kjvm_constant_body(file, index)));
}

/* "java/lang/String", or an array's descriptor. */
static inline struct kjvm_name kjvm_constant_class_name(const struct kjvm_classfile *file,
							u32 index)
{
	return kjvm_constant_string(file, index);
}

/* A method descriptor. */
static inline struct kjvm_name kjvm_constant_method_type(const struct kjvm_classfile *file,
							 u32 index)
{
	return kjvm_constant_string(file, index);
}

struct kjvm_name_and_type {
	struct kjvm_name name;
	struct kjvm_name descriptor;
};

static inline struct kjvm_name_and_type
kjvm_constant_name_and_type(const struct kjvm_classfile *file, u32 index)
{
	const u8 *body = kjvm_constant_body(file, index);

	return (struct kjvm_name_and_type){ kjvm_constant_utf8(file, kjvm_u16_at(body)),
					    kjvm_constant_utf8(file, kjvm_u16_at(body + 2)) };
}

struct kjvm_member_ref {
	u16 class_index;
	struct kjvm_name name;
	struct kjvm_name descriptor;
};

/* A Fieldref, Methodref or InterfaceMethodref. */
static inline struct kjvm_member_ref kjvm_constant_member(const struct kjvm_classfile *file,
							  u32 index)
{
	const u8 *body = kjvm_constant_body(file, index);
	struct kjvm_name_and_type member = kjvm_constant_name_and_type(file, kjvm_u16_at(body + 2));

	return (struct kjvm_member_ref){ kjvm_u16_at(body), member.name, member.descriptor };
}

struct kjvm_handle_ref {
	enum kjvm_reference_kind kind;
	u16 member_index;
};

static inline struct kjvm_handle_ref kjvm_constant_method_handle(const struct kjvm_classfile *file,
								 u32 index)
{
	const u8 *body = kjvm_constant_body(file, index);

	return (struct kjvm_handle_ref){ body[0], kjvm_u16_at(body + 1) };
}

struct kjvm_dynamic_ref {
	u16 bootstrap;		/* for kjvm_classfile_bootstrap() */
	struct kjvm_name name;
	struct kjvm_name descriptor;
};

/* A Dynamic or an InvokeDynamic. */
static inline struct kjvm_dynamic_ref kjvm_constant_dynamic(const struct kjvm_classfile *file,
							    u32 index)
{
	struct kjvm_member_ref ref = kjvm_constant_member(file, index);

	return (struct kjvm_dynamic_ref){ ref.class_index, ref.name, ref.descriptor };
}

struct kjvm_bootstrap {
	u16 handle_index;	/* a CONSTANT_MethodHandle */
	u16 nr_arguments;
	const u8 *arguments;
};

static inline struct kjvm_bootstrap kjvm_classfile_bootstrap(const struct kjvm_classfile *file,
							     u32 i)
{
	const u8 *p = file->bytes + file->bootstraps[i];

	return (struct kjvm_bootstrap){ kjvm_u16_at(p), kjvm_u16_at(p + 2), p + 4 };
}

/* A loadable constant. Dynamic ones may form a cycle, which resolution must survive. */
static inline u16 kjvm_bootstrap_argument(struct kjvm_bootstrap bootstrap, u32 i)
{
	return kjvm_u16_at(bootstrap.arguments + 2 * i);
}

#endif
