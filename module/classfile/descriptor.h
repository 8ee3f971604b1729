/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names and descriptors (JVMS 4.2 and 4.3). The kjvm_is_*() functions take any
 * bytes; the others need a descriptor that is known to be valid.
 */
#ifndef KJVM_CLASSFILE_DESCRIPTOR_H
#define KJVM_CLASSFILE_DESCRIPTOR_H

#include "lib/name.h"

#define KJVM_MAX_DIMENSIONS	255
#define KJVM_MAX_ARG_SLOTS	255

/* The primitive types have the numbers that newarray gives them. */
enum kjvm_type {
	KJVM_T_NONE = 0,
	KJVM_T_BOOLEAN = 4,
	KJVM_T_CHAR,
	KJVM_T_FLOAT,
	KJVM_T_DOUBLE,
	KJVM_T_BYTE,
	KJVM_T_SHORT,
	KJVM_T_INT,
	KJVM_T_LONG,
	KJVM_T_REF,
	KJVM_T_VOID,
	KJVM_NR_TYPES
};

struct kjvm_type_info {
	char name[10];
	char letter;
	u8 size;
	u8 slots;
};

extern const struct kjvm_type_info kjvm_type_infos[KJVM_NR_TYPES];
extern const u8 kjvm_types_by_letter[256];

/* The type of a descriptor that starts with @letter, or KJVM_T_NONE. */
static inline enum kjvm_type kjvm_type_of(char letter)
{
	return kjvm_types_by_letter[(u8)letter];
}

/* Bytes in a field or an array: 4 for a reference, 0 for void. */
static inline u32 kjvm_type_size(enum kjvm_type type)
{
	return kjvm_type_infos[type].size;
}

/* Local variables or stack slots: 2 for long and double, 0 for void. */
static inline u32 kjvm_type_slots(enum kjvm_type type)
{
	return kjvm_type_infos[type].slots;
}

/* As in Java: "int". */
static inline const char *kjvm_type_name(enum kjvm_type type)
{
	return kjvm_type_infos[type].name;
}

/* As in a descriptor: 'I'. */
static inline char kjvm_type_letter(enum kjvm_type type)
{
	return kjvm_type_infos[type].letter;
}

/* The type of a field descriptor, or of "V". */
static inline enum kjvm_type kjvm_descriptor_type(struct kjvm_name descriptor)
{
	return kjvm_type_of(descriptor.bytes[0]);
}

/* "Ljava/lang/String;" gives "java/lang/String"; any other descriptor stays as it is. */
static inline struct kjvm_name kjvm_descriptor_class_name(struct kjvm_name descriptor)
{
	if (descriptor.bytes[0] != 'L')
		return descriptor;
	return kjvm_name_slice(descriptor, 1, descriptor.length - 1);
}

/* How many '[' a descriptor or a class name starts with. */
static inline u32 kjvm_descriptor_dimensions(struct kjvm_name descriptor)
{
	u32 count = 0;

	while (count < descriptor.length && descriptor.bytes[count] == '[')
		count++;
	return count;
}

/**
 * kjvm_next_parameter() - step through a method descriptor
 * @descriptor: the method's
 * @parameter: the previous parameter's field descriptor, or zeroed to start
 *
 * Return: True with the next one in @parameter, or false with the return
 * descriptor there.
 */
bool kjvm_next_parameter(struct kjvm_name descriptor, struct kjvm_name *parameter);

/* @parameter is a struct kjvm_name. A loop that runs to its end leaves the return type in it. */
#define kjvm_for_each_parameter(parameter, descriptor) \
	for (parameter = (struct kjvm_name){}; kjvm_next_parameter(descriptor, &(parameter));)

/* A field descriptor, or "V". */
struct kjvm_name kjvm_return_descriptor(struct kjvm_name descriptor);

/* The number of parameters, and of the slots that they take. A receiver is not counted. */
u32 kjvm_parameter_count(struct kjvm_name descriptor);
u32 kjvm_parameter_slots(struct kjvm_name descriptor);

/* "java/lang" of "java/lang/String"; empty for the unnamed package. */
struct kjvm_name kjvm_package_of(struct kjvm_name class_name);

/* Modified UTF-8. Class files before version 48 may spend more bytes on a character than needed. */
bool kjvm_is_utf8(struct kjvm_name text, bool allow_overlong);

bool kjvm_is_field_name(struct kjvm_name name);

/* <init> and <clinit> are method names. */
bool kjvm_is_method_name(struct kjvm_name name);

/* With slashes. An array's descriptor is a class name too. */
bool kjvm_is_class_name(struct kjvm_name name);
bool kjvm_is_field_descriptor(struct kjvm_name descriptor);

/* Does not check KJVM_MAX_ARG_SLOTS: only the caller knows whether there is a receiver. */
bool kjvm_is_method_descriptor(struct kjvm_name descriptor);

#endif
