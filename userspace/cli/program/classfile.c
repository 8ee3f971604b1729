// SPDX-License-Identifier: GPL-2.0
/*
 * Running a class file that is named by its path. This reads just far enough to find the class's
 * name; the VM checks the rest.
 */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "classfile.h"
#include "common/file.h"

#define MAGIC "\xca\xfe\xba\xbe"
#define POOL_COUNT_OFFSET 8
#define SUFFIX ".class"

enum { UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7 };

/* The size of a constant after its tag, by tag; JVMS 4.4. A Utf8 has its text besides. */
static const uint8_t constant_size[] = {
	[UTF8] = 2, [3] = 4, [4] = 4, [LONG] = 8, [DOUBLE] = 8, [CLASS] = 2, [8] = 2, [9] = 4,
	[10] = 4, [11] = 4, [12] = 4, [15] = 3, [16] = 2, [17] = 4, [18] = 4, [19] = 2, [20] = 2,
};

/* Gives 0 beyond the end. */
static unsigned int read_u16(const struct mapping *file, size_t at)
{
	return at + 2 <= file->size ? file->data[at] << 8 | file->data[at + 1] : 0;
}

/* Returns where the constant @wanted starts, or would start after the last. 0 if it is damaged. */
static size_t find_constant(const struct mapping *file, unsigned int wanted)
{
	size_t at = POOL_COUNT_OFFSET + 2;
	unsigned int index;

	for (index = 1; index < wanted && at < file->size; index++) {
		uint8_t tag = file->data[at++];

		if (tag >= COUNT_OF(constant_size) || !constant_size[tag])
			return 0;
		at += constant_size[tag] + (tag == UTF8 ? read_u16(file, at) : 0);
		index += tag == LONG || tag == DOUBLE;
	}
	return index == wanted && at < file->size ? at : 0;
}

static bool parse_name(const struct mapping *file, struct buffer *name)
{
	size_t at = find_constant(file, read_u16(file, POOL_COUNT_OFFSET)), length;

	/* After the pool come the access flags and this_class. */
	at = at ? find_constant(file, read_u16(file, at + 2)) : 0;
	at = at && file->data[at] == CLASS ? find_constant(file, read_u16(file, at + 1)) : 0;
	if (!at || file->data[at] != UTF8)
		return false;
	length = read_u16(file, at + 1);
	at += 3;
	if (!length || at + length > file->size)
		return false;
	buffer_add(name, file->data + at, length);
	/* The name is used as a path, so it must not be absolute or contain "..". */
	return strcspn(buffer_text(name), ".") == length && *name->data != '/';
}

static int read_name(const char *path, struct buffer *name)
{
	struct mapping file;
	int error = file_map(path, &file);

	if (error)
		return error;
	if (file.size < strlen(MAGIC) || memcmp(file.data, MAGIC, strlen(MAGIC)))
		error = fail(-ENOEXEC, "%s is not a class file; javac makes those", path);
	else if (!parse_name(&file, name))
		error = fail(-ENOEXEC, "%s is a truncated or damaged class file; compile it again",
			     path);
	file_unmap(&file);
	return error;
}

static int link_class(const struct scratch *scratch, const char *path)
{
	struct buffer name = {};
	int error = read_name(path, &name);

	buffer_add_text(&name, SUFFIX);
	error = error ?: buffer_check(&name) ?: scratch_link(scratch, name.data, path);
	buffer_free(&name);
	return error;
}

/*
 * The file is not where a class loader would look for its class. So link it, and the other class
 * files in its folder, into a scratch folder, each under the path that its class's name requires.
 */
static int link_with_neighbours(struct scratch *scratch, char *path)
{
	struct strings names = {};
	int error;

	error = scratch_create(scratch) ?: link_class(scratch, path);
	path_to_parent(path);
	error = error ?: folder_list(path, &names);
	for (size_t i = 0; i < names.count && !error; i++) {
		char neighbour[PATH_MAX];

		/* One that is damaged, or has a name that is taken, is simply not found later. */
		if (has_suffix(names.item[i], SUFFIX) && !path_join(neighbour, path, names.item[i]))
			link_class(scratch, neighbour);
	}
	strings_free(&names);
	return error;
}

int class_file_locate(const char *path, struct scratch *scratch, struct buffer *name,
		      struct buffer *root)
{
	struct buffer tail = {};
	char real[PATH_MAX];
	int error = read_name(path, name);

	if (error)
		return error;
	if (!realpath(path, real))
		return fail_errno("cannot find %s", path);
	buffer_add_text(&tail, "/");
	buffer_add_text(&tail, buffer_text(name));
	buffer_add_text(&tail, SUFFIX);
	if (has_suffix(real, buffer_text(&tail)) && !strchr(real, ':')) {
		buffer_add(root, real, strlen(real) - tail.size ?: 1);
	} else {
		error = link_with_neighbours(scratch, real);
		buffer_add_text(root, scratch->path);
	}
	error = error ?: buffer_check(&tail) ?: buffer_check(root);
	buffer_free(&tail);
	return error;
}
