// SPDX-License-Identifier: GPL-2.0
/* Making paths from what Java passes. */
#include "natives/direct/direct.h"
#include "natives/io/files.h"
#include "natives/io/paths.h"
#include "natives/natives.h"

/* A path that is too long stays at KJVM_PATH_MAX bytes, which kjvm_path_fill() then rejects. */
static void append(struct kjvm_path *path, u8 byte)
{
	if (path->length < KJVM_PATH_MAX)
		path->bytes[path->length++] = byte;
}

/* Standard UTF-8, as the tree has it. */
static void append_code_point(struct kjvm_path *path, u32 point)
{
	static const u8 first_bits[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	u32 more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);

	append(path, first_bits[more] | point >> 6 * more);
	while (more--)
		append(path, 0x80 | (point >> 6 * more & 0x3f));
}

static void start_path(struct kjvm_thread *thread, struct kjvm_path *path, bool is_relative)
{
	struct kjvm_name folder;

	path->length = 0;
	if (!is_relative)
		return;
	folder = kjvm_working_folder(thread->vm);
	path->length = min_t(u32, folder.length, KJVM_PATH_MAX);
	memcpy(path->bytes, folder.bytes, path->length);
	append(path, '/');
}

static bool is_surrogate(u32 unit, u32 first)
{
	return (unit & 0xfc00) == first;
}

static int fill_from_string(struct kjvm_thread *thread, struct kjvm_path *path, jref string)
{
	struct kjvm_chars chars;
	u32 i;

	if (!string)
		return kjvm_throw_null(thread);
	chars = kjvm_chars_of(thread, string);
	if (!chars.length)
		return -ENOENT;
	start_path(thread, path, kjvm_char_at(chars, 0) != '/');
	for (i = 0; i < chars.length && path->length < KJVM_PATH_MAX; i++) {
		u32 point = kjvm_char_at(chars, i);

		if (!point)
			return -ENOENT;
		if (is_surrogate(point, 0xd800) && i + 1 < chars.length &&
		    is_surrogate(kjvm_char_at(chars, i + 1), 0xdc00))
			point = 0x10000 +
				((point & 0x3ff) << 10 | (kjvm_char_at(chars, ++i) & 0x3ff));
		append_code_point(path, point);
	}
	return 0;
}

static int fill_from_memory(struct kjvm_thread *thread, struct kjvm_path *path,
			    struct kjvm_path_source source)
{
	for (u64 address = source.address;; address++) {
		const u8 *pointer = kjvm_direct_pointer(thread->vm, address, 1, false);
		bool is_first = address == source.address;
		u8 byte;

		if (!pointer)
			return kjvm_throw_bad_address(thread, address, 1, false);
		byte = READ_ONCE(*pointer);
		if (is_first)
			start_path(thread, path, byte != '/' && !source.is_link_text);
		if (!byte || path->length == KJVM_PATH_MAX)
			return is_first && !byte ? -ENOENT : 0;
		append(path, byte);
	}
}

int kjvm_path_fill(struct kjvm_thread *thread, struct kjvm_path *path,
		   struct kjvm_path_source source)
{
	int err = source.is_in_memory ? fill_from_memory(thread, path, source) :
					fill_from_string(thread, path, source.string);

	return !err && path->length == KJVM_PATH_MAX ? -ENAMETOOLONG : err;
}

void kjvm_path_normalize(struct kjvm_path *path)
{
	u32 from, end, length = 0;

	for (from = 1; from < path->length; from = end + 1) {
		struct kjvm_name part;

		for (end = from; end < path->length && path->bytes[end] != '/'; end++)
			;
		part = kjvm_name_slice(kjvm_path_name(path), from, end);
		if (kjvm_name_is(part, "..")) {
			length = kjvm_parent_length((struct kjvm_name){ path->bytes, length });
		} else if (part.length && !kjvm_name_is(part, ".")) {
			path->bytes[length++] = '/';
			memmove(path->bytes + length, part.bytes, part.length);
			length += part.length;
		}
	}
	path->length = max(length, 1U);
}
