// SPDX-License-Identifier: GPL-2.0
/* Making paths from what Java passes, and finding what they name. */
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/stat.h>

#include "natives/direct/direct.h"
#include "natives/io/paths.h"
#include "natives/natives.h"

static const struct {
	struct kjvm_name path;
	enum kjvm_node_kind kind;
} devices[] = {
	{ KJVM_NAME_INIT("/dev/null"), KJVM_NODE_NULL },
	{ KJVM_NAME_INIT("/dev/random"), KJVM_NODE_RANDOM },
	{ KJVM_NAME_INIT("/dev/stderr"), KJVM_NODE_STDERR },
	{ KJVM_NAME_INIT("/dev/stdin"), KJVM_NODE_STDIN },
	{ KJVM_NAME_INIT("/dev/stdout"), KJVM_NODE_STDOUT },
	{ KJVM_NAME_INIT("/dev/urandom"), KJVM_NODE_RANDOM },
};

/* A path that is too long stays at KJVM_PATH_MAX bytes, which finish_path() then rejects. */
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

static struct kjvm_path *start_path(struct kjvm_thread *thread, u32 first)
{
	struct kjvm_name folder = kjvm_working_folder(thread->vm);
	struct kjvm_path *path;

	if (!first)
		return ERR_PTR(-ENOENT);
	path = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*path));
	if (!path)
		return ERR_PTR(-ENOMEM);
	if (first != '/') {
		path->length = min_t(u32, folder.length, KJVM_PATH_MAX);
		memcpy(path->bytes, folder.bytes, path->length);
		append(path, '/');
	}
	return path;
}

static struct kjvm_path *finish_path(struct kjvm_path *path)
{
	if (path->length < KJVM_PATH_MAX)
		return path;
	kjvm_free(path);
	return ERR_PTR(-ENAMETOOLONG);
}

static bool is_surrogate(u32 unit, u32 first)
{
	return (unit & 0xfc00) == first;
}

struct kjvm_path *kjvm_path_of_string(struct kjvm_thread *thread, jref string)
{
	struct kjvm_chars chars;
	struct kjvm_path *path;
	u32 i;

	if (!string)
		return ERR_PTR(kjvm_throw_null(thread));
	chars = kjvm_chars_of(thread, string);
	path = start_path(thread, chars.length ? kjvm_char_at(chars, 0) : 0);
	if (IS_ERR(path))
		return path;
	for (i = 0; i < chars.length && path->length < KJVM_PATH_MAX; i++) {
		u32 point = kjvm_char_at(chars, i);

		if (is_surrogate(point, 0xd800) && i + 1 < chars.length &&
		    is_surrogate(kjvm_char_at(chars, i + 1), 0xdc00))
			point = 0x10000 +
				((point & 0x3ff) << 10 | (kjvm_char_at(chars, ++i) & 0x3ff));
		append_code_point(path, point);
	}
	return finish_path(path);
}

struct kjvm_path *kjvm_path_of_memory(struct kjvm_thread *thread, u64 address)
{
	const u8 *byte = kjvm_direct_pointer(thread->vm, address, 1, false);
	struct kjvm_path *path = start_path(thread, byte ? READ_ONCE(*byte) : '/');

	if (IS_ERR(path))
		return path;
	while (byte && READ_ONCE(*byte) && path->length < KJVM_PATH_MAX) {
		append(path, READ_ONCE(*byte));
		byte = kjvm_direct_pointer(thread->vm, ++address, 1, false);
	}
	if (byte)
		return finish_path(path);
	kjvm_free(path);
	return ERR_PTR(kjvm_throw_bad_address(thread, address, 1, false));
}

/* The length of what comes before the last slash. */
static u32 parent_length(const char *bytes, u32 length)
{
	while (length && bytes[--length] != '/')
		;
	return length;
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
			length = parent_length(path->bytes, length);
		} else if (part.length && !kjvm_name_is(part, ".")) {
			path->bytes[length++] = '/';
			memmove(path->bytes + length, part.bytes, part.length);
			length += part.length;
		}
	}
	path->length = max(length, 1U);
}

/*
 * For a @path that is missing: is its nearest existing folder one whose entries the launcher has
 * never listed? If so, the file may well exist on the host.
 */
static bool is_outside(struct kjvm_sandbox *sandbox, struct kjvm_name path)
{
	const struct kjvm_file *folder;

	do {
		path.length = max(parent_length(path.bytes, path.length), 1U);
		folder = kjvm_file_lookup(sandbox, path);
		cond_resched();
	} while (folder == ERR_PTR(-ENOENT) && path.length > 1);
	return IS_ERR(folder) || READ_ONCE(folder->state) == KJVM_FILE_IMPLIED;
}

/* Context: A safe region. */
static int look_up(struct kjvm_sandbox *sandbox, struct kjvm_name path, unsigned int flags,
		   struct kjvm_node *node)
{
	struct kjvm_file *file;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(devices); i++) {
		if (!kjvm_name_equal(path, devices[i].path))
			continue;
		*node = (struct kjvm_node){ devices[i].kind };
		return node->kind == KJVM_NODE_RANDOM && wait_for_random_bytes() ? -EINTR : 0;
	}

	file = kjvm_file_lookup(sandbox, path);
	if (file == ERR_PTR(-ENOENT) && flags & KJVM_FIND_EXPLAIN && is_outside(sandbox, path))
		return -KJVM_EOUTSIDE;
	if (IS_ERR(file))
		return PTR_ERR(file);
	*node = (struct kjvm_node){ file->is_folder ? KJVM_NODE_FOLDER : KJVM_NODE_FILE, file };
	return flags & KJVM_FIND_CONTENT ? kjvm_file_fetch(sandbox, file) : 0;
}

/* Consumes @path, which may be an ERR_PTR(). */
static int find(struct kjvm_thread *thread, struct kjvm_path *path, unsigned int flags,
		struct kjvm_node *node)
{
	int err;

	if (IS_ERR(path))
		return PTR_ERR(path);
	kjvm_enter_safe_region(&thread->mutator);
	err = look_up(thread->vm->sandbox, kjvm_path_name(path), flags, node);
	kjvm_free(path);
	return kjvm_leave_safe_region(&thread->mutator) ?: kjvm_launcher_error(err);
}

int kjvm_find_string(struct kjvm_thread *thread, jref string, unsigned int flags,
		     struct kjvm_node *node)
{
	return find(thread, kjvm_path_of_string(thread, string), flags, node);
}

int kjvm_find_memory(struct kjvm_thread *thread, u64 address, unsigned int flags,
		     struct kjvm_node *node)
{
	return find(thread, kjvm_path_of_memory(thread, address), flags, node);
}

u32 kjvm_node_mode(const struct kjvm_node *node)
{
	switch (node->kind) {
	case KJVM_NODE_FILE:
		return S_IFREG | 0444;
	case KJVM_NODE_FOLDER:
		return S_IFDIR | 0555;
	case KJVM_NODE_STDIN:
		return S_IFIFO | 0444;
	case KJVM_NODE_STDOUT:
	case KJVM_NODE_STDERR:
		return S_IFIFO | 0222;
	case KJVM_NODE_RANDOM:
		return S_IFCHR | 0444;
	default:
		return S_IFCHR | 0666;
	}
}

u64 kjvm_node_number(const struct kjvm_node *node)
{
	return node->file ? KJVM_NR_NODE_KINDS + (u64)node->file->number : node->kind;
}

int kjvm_node_access(const struct kjvm_node *node, u32 wanted)
{
	u32 denied = wanted & ~kjvm_node_mode(node) & 7;

	if (denied & KJVM_WRITE_ACCESS)
		return -EROFS;
	return denied ? -EACCES : 0;
}
