/* SPDX-License-Identifier: GPL-2.0 */
/* Paths. To Java, a path names either a file in the VM's own tree or one of a few devices. */
#ifndef KJVM_NATIVES_IO_PATHS_H
#define KJVM_NATIVES_IO_PATHS_H

#include "natives/io/errors.h"
#include "natives/io/files.h"

/* Absolute, and without a NUL. Too large for the stack: give it to kjvm_free(). */
struct kjvm_path {
	u32 length;
	char bytes[KJVM_PATH_MAX];
};

/*
 * From a String, which may be null, or from a C string in direct memory. A relative
 * path starts at user.dir. No GC point. They return an ERR_PTR() if they fail.
 */
struct kjvm_path *kjvm_path_of_string(struct kjvm_thread *thread, jref string);
struct kjvm_path *kjvm_path_of_memory(struct kjvm_thread *thread, u64 address);

static inline struct kjvm_name kjvm_path_name(const struct kjvm_path *path)
{
	return (struct kjvm_name){ path->bytes, path->length };
}

/* Removes "//", "." and ".." without any lookup. That is right because there are no symlinks. */
void kjvm_path_normalize(struct kjvm_path *path);

#define KJVM_FIND_CONTENT	BIT(0)	/* fetch a file's bytes or a folder's entries */
#define KJVM_FIND_EXPLAIN	BIT(1)	/* tell KJVM_EOUTSIDE from ENOENT */

/* These are GC points, and wait for the launcher in a safe region. */
int kjvm_find_string(struct kjvm_thread *thread, jref string, unsigned int flags,
		     struct kjvm_node *node);
int kjvm_find_memory(struct kjvm_thread *thread, u64 address, unsigned int flags,
		     struct kjvm_node *node);

/* What stat() would say. */
u32 kjvm_node_mode(const struct kjvm_node *node);
u64 kjvm_node_number(const struct kjvm_node *node);

static inline u32 kjvm_node_size(const struct kjvm_node *node)
{
	return node->kind == KJVM_NODE_FILE ? kjvm_file_size(node->file) : 0;
}

/* In milliseconds since 1970. */
static inline s64 kjvm_node_modified(const struct kjvm_node *node)
{
	return node->file ? node->file->modified : 0;
}

/* @wanted is a mask of 4, 2 and 1, for reading, writing and executing. 0, -EROFS or -EACCES. */
int kjvm_node_access(const struct kjvm_node *node, u32 wanted);

#define KJVM_WRITE_ACCESS 2

#endif
