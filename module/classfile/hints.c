// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the JDK's own annotations, such as @CallerSensitive. A malformed annotation is not
 * a ClassFormatError, since reflection reports it later. The search just stops there.
 */
#include <linux/kernel.h>

#include "classfile/parser.h"

/* How deep annotations and arrays may be nested in an annotation. */
#define MAX_NESTING 8

static const struct hint {
	struct kjvm_name type;
	u8 flag;
} hints[] = {
	{ KJVM_NAME_INIT("Ljdk/internal/reflect/CallerSensitive;"), KJVM_HINT_CALLER_SENSITIVE },
	{ KJVM_NAME_INIT("Ljdk/internal/vm/annotation/Hidden;"), KJVM_HINT_HIDDEN },
	{ KJVM_NAME_INIT("Ljava/lang/invoke/LambdaForm$Compiled;"), KJVM_HINT_LAMBDA_FORM },
	{ KJVM_NAME_INIT("Ljdk/internal/vm/annotation/ForceInline;"), KJVM_HINT_FORCE_INLINE },
	{ KJVM_NAME_INIT("Ljdk/internal/vm/annotation/DontInline;"), KJVM_HINT_DONT_INLINE },
	{ KJVM_NAME_INIT("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"), KJVM_HINT_SCOPED },
	{ KJVM_NAME_INIT("Ljdk/internal/vm/annotation/Stable;"), KJVM_HINT_STABLE },
};

static u8 hint_of(const struct kjvm_classfile *file, u16 type)
{
	if (kjvm_constant_tag(file, type) != CONSTANT_Utf8)
		return 0;
	for (u32 i = 0; i < ARRAY_SIZE(hints); i++) {
		if (kjvm_name_equal(hints[i].type, kjvm_constant_utf8(file, type)))
			return hints[i].flag;
	}
	return 0;
}

/* The elements of an annotation, which have names, or of an array. */
struct elements {
	u16 left;
	bool named;
};

/* Returns where the @count named elements at @at end, which may be beyond @body. */
static u32 skip_elements(struct kjvm_bytes body, u32 at, u16 count)
{
	struct elements open[MAX_NESTING] = { { count, true } };
	int depth = 0;

	while (depth >= 0) {
		u8 tag;

		if (!open[depth].left) {
			depth--;
			continue;
		}
		open[depth].left--;
		at += open[depth].named ? 2 : 0;
		if (at >= body.length)
			return body.length;
		tag = body.data[at];
		at += tag == 'e' || tag == '@' ? 5 : 3;
		if (tag != '@' && tag != '[')
			continue;
		if (at > body.length || ++depth == MAX_NESTING)
			return body.length;
		open[depth] = (struct elements){ kjvm_u16_at(body.data + at - 2), tag == '@' };
	}
	return at;
}

u8 kjvm_parse_hints(const struct kjvm_classfile *file, struct kjvm_attributes attributes)
{
	struct kjvm_bytes body = kjvm_attribute_find(file, attributes, KJVM_ATTR_ANNOTATIONS);
	u32 left = body.length >= 2 ? kjvm_u16_at(body.data) : 0;
	u8 found = 0;

	for (u32 at = 2; left && at + 4 <= body.length; left--) {
		found |= hint_of(file, kjvm_u16_at(body.data + at));
		at = skip_elements(body, at + 4, kjvm_u16_at(body.data + at + 2));
	}
	return found;
}
