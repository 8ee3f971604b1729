// SPDX-License-Identifier: GPL-2.0
/* String concatenation: the recipe is followed once to measure the string, and once to write it. */
#include "exec/interp/slow.h"
#include "exec/translate/recipe.h"
#include "runtime/objects/strings.h"
#include "runtime/objects/utf8.h"
#include "runtime/stack/exception.h"

/* The string being made. In the first pass, which only measures it, @data is NULL. */
struct output {
	void *data;
	u64 length, capacity;
	bool wide;
};

static void put_char(struct output *out, u16 c)
{
	if (!out->data)
		out->wide |= c > U8_MAX;
	else if (out->length < out->capacity && out->wide)
		((u16 *)out->data)[out->length] = c;
	else if (out->length < out->capacity)
		((u8 *)out->data)[out->length] = c;
	out->length++;
}

static void put_chars(struct output *out, struct kjvm_chars chars)
{
	if (!out->data) {
		out->wide |= chars.wide;
	} else if (chars.wide != out->wide) {
		for (u32 i = 0; i < chars.length; i++)
			put_char(out, kjvm_char_at(chars, i));
		return;
	} else if (out->length + chars.length <= out->capacity) {
		memcpy(out->data + (out->length << out->wide), chars.data,
		       chars.length << out->wide);
	}
	out->length += chars.length;
}

static void put_text(struct output *out, const char *text)
{
	put_chars(out, (struct kjvm_chars){ text, strlen(text), false });
}

static void put_number(struct output *out, s64 number)
{
	u64 magnitude = number < 0 ? -(u64)number : number;
	char digits[20], *end = digits + sizeof(digits), *first = end;

	do {
		*--first = '0' + magnitude % 10;
		magnitude /= 10;
	} while (magnitude);
	if (number < 0)
		*--first = '-';
	put_chars(out, (struct kjvm_chars){ first, end - first, false });
}

/* A long part is copied in pieces, with polls between. The caller has a handle on @result. */
static int put_string(struct kjvm_thread *thread, struct output *out, const jref *string,
		      const jref *result)
{
	for (u32 done = 0;;) {
		struct kjvm_chars chars = kjvm_chars_of(thread, *string);
		u32 rest = chars.length - min(done, chars.length);
		int status;

		chars.data += done << chars.wide;
		chars.length = result ? min_t(u32, rest, SZ_64K) : rest;
		put_chars(out, chars);
		if (chars.length == rest)
			return 0;
		done += chars.length;
		status = kjvm_work(thread, chars.length / 16);
		if (status)
			return status;
		out->data = (void *)kjvm_chars_of(thread, *result).data;
	}
}

static int put_part(struct kjvm_thread *thread, struct output *out, enum kjvm_type type,
		    const union kjvm_slot *part, const jref *result)
{
	if (type == KJVM_T_BOOLEAN)
		put_text(out, part->i ? "true" : "false");
	else if (type == KJVM_T_CHAR)
		put_char(out, part->u);
	else if (type >= KJVM_T_BYTE && type <= KJVM_T_LONG)
		put_number(out, type == KJVM_T_LONG ? part->j : part->i);
	else if (!part->ref)
		put_text(out, "null");
	else
		return put_string(thread, out, &part->ref, result);
	return 0;
}

static void put_piece(struct output *out, const struct kjvm_piece *piece)
{
	struct kjvm_name text = { piece->text, piece->length };

	if (piece->beyond_ascii) {
		for (u32 at = 0; at < text.length;)
			put_char(out, kjvm_utf8_next(text, &at));
	} else if (text.length) {
		put_chars(out, (struct kjvm_chars){ text.bytes, text.length, false });
	}
}

static int follow_recipe(struct kjvm_thread *thread, struct output *out, const jref *result)
{
	const union kjvm_slot *part = &thread->fp[thread->pc->b];

	for (const struct kjvm_piece *piece = thread->pc->address;; piece++) {
		int status;

		put_piece(out, piece);
		thread->budget -= 1 + piece->length / 2;
		if (piece->type == KJVM_T_NONE)
			return 0;
		status = put_part(thread, out, piece->type, part, result);
		if (status)
			return status;
		part += kjvm_type_slots(piece->type);
		/* The processor must not guess that another piece follows the last one. */
		piece = kjvm_zero_unless_below(piece, KJVM_T_NONE, READ_ONCE(piece->type));
	}
}

int kjvm_slow_concat(struct kjvm_thread *thread)
{
	struct output out = {};
	jref *result;
	int status;

	follow_recipe(thread, &out, NULL);
	if (out.length << out.wide > S32_MAX)
		return kjvm_throw(thread, KJVM_OutOfMemoryError,
				  "Overflow: String length out of range");
	status = kjvm_work(thread, out.length / 16 + 16);
	if (status)
		return status;

	result = kjvm_handle(thread, kjvm_new_blank_string(thread, out.length, out.wide));
	if (!*result)
		return -KJVM_THROWN;
	out.data = (void *)kjvm_chars_of(thread, *result).data;
	out.capacity = out.length;
	out.length = 0;
	status = follow_recipe(thread, &out, result);
	if (status)
		return status;
	/* Another thread that gets hold of the string must see its characters. */
	smp_wmb();
	thread->fp[thread->pc->a].bits = kjvm_offset_of(*result);
	thread->pc++;
	return 0;
}
