// SPDX-License-Identifier: GPL-2.0
/* Making strings, and reading them as UTF-8. */
#include <linux/limits.h>
#include <linux/sched.h>

#include "runtime/class/loader.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/strings.h"
#include "runtime/objects/utf8.h"
#include "runtime/stack/exception.h"

#define FIRST_SUPPLEMENTARY 0x10000

jref kjvm_new_blank_string(struct kjvm_thread *thread, u32 length, bool wide)
{
	struct kjvm_vm *vm = thread->vm;
	jref *value, string;

	value = kjvm_handle(thread, kjvm_new_array(thread, vm->arrays[KJVM_T_BYTE],
						   min_t(u64, (u64)length << wide, S32_MAX)));
	string = *value ? kjvm_new_instance(thread, vm->known[KJVM_String]) : KJVM_NULL;
	if (string) {
		kjvm_set_ref(thread, string, String_value, *value);
		kjvm_set(thread, u8, string, String_coder, wide);
		/*
		 * A String's fields are final. The barrier orders them before any later store that
		 * publishes the string, so that no other thread can see them unset.
		 */
		smp_wmb();
	}
	kjvm_release(thread, value);
	return string;
}

jref kjvm_new_string(struct kjvm_thread *thread, struct kjvm_name text)
{
	u32 length = 0, all_bits = 0;
	jref string;
	void *data;

	for (u32 at = 0; at < text.length;) {
		u32 c = kjvm_utf8_next(text, &at);

		length += 1 + (c >= FIRST_SUPPLEMENTARY);
		all_bits |= c;
	}
	string = kjvm_new_blank_string(thread, length, all_bits > U8_MAX);
	if (!string)
		return KJVM_NULL;

	data = (void *)kjvm_chars_of(thread, string).data;
	for (u32 at = 0, i = 0; at < text.length;) {
		u32 c = kjvm_utf8_next(text, &at);

		if (all_bits <= U8_MAX) {
			((u8 *)data)[i++] = c;
		} else if (c < FIRST_SUPPLEMENTARY) {
			((u16 *)data)[i++] = c;
		} else {
			((u16 *)data)[i++] = 0xd800 + ((c - FIRST_SUPPLEMENTARY) >> 10);
			((u16 *)data)[i++] = 0xdc00 + (c & 0x3ff);
		}
	}
	/*
	 * Strings are immutable. The barrier orders the characters before any later store that
	 * publishes the string, so that no other thread can see it half filled.
	 */
	smp_wmb();
	return string;
}

jref kjvm_new_class_name(struct kjvm_thread *thread, struct kjvm_name name)
{
	jref string = kjvm_new_string(thread, name);
	struct kjvm_chars chars;

	if (!string)
		return KJVM_NULL;
	chars = kjvm_chars_of(thread, string);
	for (u32 i = 0; i < chars.length; i++) {
		u16 c = kjvm_char_at(chars, i);

		/* UTF-16 is little-endian here, so an ASCII character is in its first byte. */
		if (c < 0x80)
			((u8 *)chars.data)[i << chars.wide] = kjvm_external_char(c);
	}
	return kjvm_intern(thread, string);
}

size_t kjvm_encode_string(const struct kjvm_thread *thread, jref string, char *buffer, size_t size)
{
	struct kjvm_chars chars = kjvm_chars_of(thread, string);
	size_t length = 0, written = 0;

	/* Stop counting once the text is too long both for the buffer and for a name. */
	for (u32 i = 0; i < chars.length && (length < size || length <= U16_MAX); i++) {
		u16 c = kjvm_char_at(chars, i);
		u32 count = c && c < 0x80 ? 1 : c < 0x800 ? 2 : 3;

		length += count;
		if (length >= size)
			continue;
		buffer[written++] = count == 1 ? c : count == 2 ? 0xc0 | c >> 6 : 0xe0 | c >> 12;
		while (--count)
			buffer[written++] = 0x80 | (c >> 6 * (count - 1) & 0x3f);
	}
	if (size)
		buffer[written] = '\0';
	return length;
}

int kjvm_copy_string(struct kjvm_thread *thread, jref string, struct kjvm_name *copy)
{
	size_t length = kjvm_encode_string(thread, string, NULL, 0);
	char *bytes;

	if (length > U16_MAX)
		return -ENAMETOOLONG;
	bytes = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, length + 1);
	if (!bytes)
		return -ENOMEM;
	kjvm_encode_string(thread, string, bytes, length + 1);
	*copy = kjvm_name_of(bytes);
	return 0;
}
