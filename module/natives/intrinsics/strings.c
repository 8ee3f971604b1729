// SPDX-License-Identifier: GPL-2.0
/* The loops of java.lang.String that are quicker in C. */
#include <linux/minmax.h>

#include "natives/intrinsics/intrinsics.h"

static int equals(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 length = length_of(thread, args[0].ref);
	const u8 *a, *b;

	if (args[0].ref && args[1].ref && length != length_of(thread, args[1].ref))
		return kjvm_return_int(thread, false);
	a = range(thread, args[0].ref, 0, length, 1);
	b = range(thread, args[1].ref, 0, length, 1);
	return a && b ? kjvm_return_int(thread, !memcmp(a, b, length)) : -KJVM_DECLINED;
}

static int hash_code(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 length = length_of(thread, args[0].ref);
	const u8 *bytes = range(thread, args[0].ref, 0, length, 1);
	u32 hash = 0;

	if (!bytes)
		return -KJVM_DECLINED;
	for (s32 i = 0; i < length; i++)
		hash = 31 * hash + bytes[i];
	return kjvm_return_int(thread, hash);
}

static int compare_to(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 a_length = length_of(thread, args[0].ref), b_length = length_of(thread, args[1].ref);
	s32 common = min(a_length, b_length);
	const u8 *a = range(thread, args[0].ref, 0, common, 1);
	const u8 *b = range(thread, args[1].ref, 0, common, 1);

	if (!a || !b)
		return -KJVM_DECLINED;
	for (s32 i = 0; i < common; i++)
		if (a[i] != b[i])
			return kjvm_return_int(thread, a[i] - b[i]);
	return kjvm_return_int(thread, a_length - b_length);
}

static int index_of_char(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 from = args[2].u, count = args[3].u - args[2].u;
	const u8 *bytes = range(thread, args[0].ref, from, count, 1), *found;

	if (!bytes)
		return -KJVM_DECLINED;
	found = memchr(bytes, (u8)args[1].i, count);
	return kjvm_return_int(thread, found ? from + (found - bytes) : -1);
}

static int inflate(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 count = args[4].i;
	const u8 *from = range(thread, args[0].ref, args[1].i, count, sizeof(*from));
	u16 *to = range(thread, args[2].ref, args[3].i, count, sizeof(*to));

	if (!from || !to)
		return -KJVM_DECLINED;
	for (s32 i = 0; i < count; i++)
		to[i] = from[i];
	return 0;
}

static const struct kjvm_native latin1_methods[] = {
	{ "compareTo", "([B[B)I", compare_to, INTRINSIC },
	{ "equals", "([B[B)Z", equals, INTRINSIC },
	{ "hashCode", "([B)I", hash_code, INTRINSIC },
	{ "indexOfChar", "([BIII)I", index_of_char, INTRINSIC },
	{ "inflate", "([BI[CII)V", inflate, INTRINSIC },
};

KJVM_NATIVES(StringLatin1, "java/lang/StringLatin1", latin1_methods);

/* Returns the count. If a character is not Latin-1, Java 17 wants 0, and the others its index. */
static int compress(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 count = args[4].i;
	const u16 *from = range(thread, args[0].ref, args[1].i, count, sizeof(*from));
	u8 *to = range(thread, args[2].ref, args[3].i, count, sizeof(*to));

	if (!from || !to)
		return -KJVM_DECLINED;
	for (s32 i = 0; i < count; i++) {
		u16 c = READ_ONCE(from[i]);

		if (c > U8_MAX)
			return kjvm_return_int(thread, thread->vm->java < 21 ? 0 : i);
		to[i] = c;
	}
	return kjvm_return_int(thread, count);
}

static const struct kjvm_native utf16_methods[] = {
	{ "compress", "([CI[BII)I", compress, INTRINSIC },
};

KJVM_NATIVES(StringCompression, "java/lang/StringUTF16", utf16_methods);

static int count_positives(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const s8 *bytes = range(thread, args[0].ref, args[1].i, args[2].i, 1);
	s32 count = 0;

	if (!bytes)
		return -KJVM_DECLINED;
	while (count < args[2].i && bytes[count] >= 0)
		count++;
	return kjvm_return_int(thread, count);
}

static int has_negatives(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return count_positives(thread, args) ?:
	       kjvm_return_int(thread, thread->result.i != args[2].i);
}

static const struct kjvm_native coding_methods[] = {
	{ "countPositives", "([BII)I", count_positives, INTRINSIC },
	{ "hasNegatives", "([BII)Z", has_negatives, INTRINSIC },
};

KJVM_NATIVES(StringCoding, "java/lang/StringCoding", coding_methods);

static int string_equals(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_chars a, b;

	if (args[0].ref == args[1].ref)
		return kjvm_return_int(thread, true);
	if (!args[1].ref || kjvm_class(thread, args[1].ref) != kjvm_class(thread, args[0].ref))
		return kjvm_return_int(thread, false);
	a = kjvm_chars_of(thread, args[0].ref);
	b = kjvm_chars_of(thread, args[1].ref);
	if (a.length != b.length || a.wide != b.wide ||
	    (a.length && *(const u8 *)a.data != *(const u8 *)b.data))
		return kjvm_return_int(thread, false);
	if (a.length > MAX_ELEMENTS)
		return -KJVM_DECLINED;
	thread->budget -= a.length / 4;
	return kjvm_return_int(thread, !memcmp(a.data, b.data, a.length << a.wide));
}

static int substring(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const jref *bytes = kjvm_handle(thread, kjvm_get_ref(thread, args[0].ref, String_value));
	u32 first = args[1].u, count = args[2].u - args[1].u;
	void *from, *to;
	jref string;

	/* Decline UTF-16. Also decline an empty or a whole string, which needs no new object. */
	if (kjvm_get(thread, u8, args[0].ref, String_coder) || !count ||
	    count == length_of(thread, *bytes) || !range(thread, *bytes, first, count, 1))
		return -KJVM_DECLINED;
	string = kjvm_new_blank_string(thread, count, false);
	if (!string)
		return -KJVM_THROWN;
	from = kjvm_element_range(thread, *bytes, first, count, 1);
	to = kjvm_element_range(thread, kjvm_get_ref(thread, string, String_value), 0, count, 1);
	if (!from || !to)
		return -KJVM_DECLINED;
	memcpy(to, from, count);
	/*
	 * Order the characters before any later store that publishes the string, so that no other
	 * thread can see it half filled.
	 */
	smp_wmb();
	return kjvm_return_ref(thread, string);
}

static const struct kjvm_native string_methods[] = {
	{ "equals", "(Ljava/lang/Object;)Z", string_equals, INTRINSIC },
	{ "substring", "(II)Ljava/lang/String;", substring, ALLOCATING },
};

KJVM_NATIVES(StringWhole, "java/lang/String", string_methods);
