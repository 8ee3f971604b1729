// SPDX-License-Identifier: GPL-2.0
/* The grammar of names and descriptors, and of the UTF-8 that they are written in. */
#include "classfile/descriptor.h"

const struct kjvm_type_info kjvm_type_infos[KJVM_NR_TYPES] = {
	[KJVM_T_BOOLEAN]	= { "boolean",	 'Z', 1, 1 },
	[KJVM_T_CHAR]		= { "char",	 'C', 2, 1 },
	[KJVM_T_FLOAT]		= { "float",	 'F', 4, 1 },
	[KJVM_T_DOUBLE]		= { "double",	 'D', 8, 2 },
	[KJVM_T_BYTE]		= { "byte",	 'B', 1, 1 },
	[KJVM_T_SHORT]		= { "short",	 'S', 2, 1 },
	[KJVM_T_INT]		= { "int",	 'I', 4, 1 },
	[KJVM_T_LONG]		= { "long",	 'J', 8, 2 },
	[KJVM_T_REF]		= { "reference", 'L', 4, 1 },
	[KJVM_T_VOID]		= { "void",	 'V', 0, 0 },
};

const u8 kjvm_types_by_letter[256] = {
	['Z'] = KJVM_T_BOOLEAN,
	['C'] = KJVM_T_CHAR,
	['F'] = KJVM_T_FLOAT,
	['D'] = KJVM_T_DOUBLE,
	['B'] = KJVM_T_BYTE,
	['S'] = KJVM_T_SHORT,
	['I'] = KJVM_T_INT,
	['J'] = KJVM_T_LONG,
	['L'] = KJVM_T_REF,
	['['] = KJVM_T_REF,
	['V'] = KJVM_T_VOID,
};

bool kjvm_next_parameter(struct kjvm_name descriptor, struct kjvm_name *parameter)
{
	const char *start = parameter->bytes ? parameter->bytes + parameter->length :
					       descriptor.bytes + 1;
	const char *last = start;

	if (*start == ')') {
		*parameter = kjvm_name_slice(descriptor, start + 1 - descriptor.bytes,
					     descriptor.length);
		return false;
	}
	while (*last == '[')
		last++;
	if (*last == 'L') {
		while (*last != ';')
			last++;
	}
	*parameter = (struct kjvm_name){ start, last + 1 - start };
	return true;
}

/* A class name may contain ')', so this has to step over the parameters one by one. */
struct kjvm_name kjvm_return_descriptor(struct kjvm_name descriptor)
{
	struct kjvm_name part;

	kjvm_for_each_parameter(part, descriptor)
		continue;
	return part;
}

u32 kjvm_parameter_count(struct kjvm_name descriptor)
{
	struct kjvm_name parameter;
	u32 count = 0;

	kjvm_for_each_parameter(parameter, descriptor)
		count++;
	return count;
}

u32 kjvm_parameter_slots(struct kjvm_name descriptor)
{
	struct kjvm_name parameter;
	u32 slots = 0;

	kjvm_for_each_parameter(parameter, descriptor)
		slots += kjvm_type_slots(kjvm_descriptor_type(parameter));
	return slots;
}

struct kjvm_name kjvm_package_of(struct kjvm_name class_name)
{
	u32 length = class_name.length;

	while (length && class_name.bytes[length - 1] != '/')
		length--;
	return kjvm_name_slice(class_name, 0, length ? length - 1 : 0);
}

static bool is_continuation(u8 byte)
{
	return (byte & 0xc0) == 0x80;
}

bool kjvm_is_utf8(struct kjvm_name text, bool allow_overlong)
{
	const u8 *p = (const u8 *)text.bytes, *end = p + text.length;

	while (p < end) {
		u32 lead = *p++, value;
		bool shortest;

		if (lead && lead < 0x80)
			continue;
		if (lead < 0xc0 || lead >= 0xf0 || p == end || !is_continuation(*p))
			return false;
		value = (lead & 0x1f) << 6 | (*p++ & 0x3f);
		if (lead < 0xe0) {
			shortest = !value || value >= 0x80;
		} else {
			if (p == end || !is_continuation(*p++))
				return false;
			shortest = value << 6 >= 0x800;
		}
		if (!shortest && !allow_overlong)
			return false;
	}
	return true;
}

static bool is_separator(char c)
{
	return c == '.' || c == ';' || c == '[' || c == '/';
}

bool kjvm_is_field_name(struct kjvm_name name)
{
	for (u32 i = 0; i < name.length; i++) {
		if (is_separator(name.bytes[i]))
			return false;
	}
	return name.length;
}

bool kjvm_is_method_name(struct kjvm_name name)
{
	for (u32 i = 0; i < name.length; i++) {
		char c = name.bytes[i];

		if (is_separator(c) || c == '<' || c == '>')
			return kjvm_name_is(name, "<init>") || kjvm_name_is(name, "<clinit>");
	}
	return name.length;
}

/* The skip_*() functions return the position after what starts at @at, or 0 if it is malformed. */
static u32 skip_binary_name(struct kjvm_name text, u32 at)
{
	for (;;) {
		u32 start = at;

		while (at < text.length && !is_separator(text.bytes[at]))
			at++;
		if (at == start)
			return 0;
		if (at == text.length || text.bytes[at] != '/')
			return at;
		at++;
	}
}

static u32 skip_field_type(struct kjvm_name text, u32 at)
{
	u32 dimensions = kjvm_descriptor_dimensions(kjvm_name_slice(text, at, text.length));
	enum kjvm_type type;

	at += dimensions;
	if (dimensions > KJVM_MAX_DIMENSIONS || at == text.length)
		return 0;
	type = kjvm_type_of(text.bytes[at++]);
	if (type != KJVM_T_REF)
		return type == KJVM_T_NONE || type == KJVM_T_VOID ? 0 : at;
	at = skip_binary_name(text, at);
	return at && at < text.length && text.bytes[at] == ';' ? at + 1 : 0;
}

bool kjvm_is_field_descriptor(struct kjvm_name descriptor)
{
	return descriptor.length && skip_field_type(descriptor, 0) == descriptor.length;
}

bool kjvm_is_class_name(struct kjvm_name name)
{
	if (kjvm_name_starts(name, "["))
		return kjvm_is_field_descriptor(name);
	return name.length && skip_binary_name(name, 0) == name.length;
}

bool kjvm_is_method_descriptor(struct kjvm_name descriptor)
{
	struct kjvm_name result;
	u32 at = 1;

	if (!kjvm_name_starts(descriptor, "("))
		return false;
	while (at && at < descriptor.length && descriptor.bytes[at] != ')')
		at = skip_field_type(descriptor, at);
	if (!at || at == descriptor.length)
		return false;
	result = kjvm_name_slice(descriptor, at + 1, descriptor.length);
	return kjvm_name_is(result, "V") || kjvm_is_field_descriptor(result);
}
