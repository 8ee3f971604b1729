/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The read-only file tree that Java sees: the library's files and the VM's own.
 * Nodes are only ever added, so a node and its bytes last until teardown.
 */
#ifndef KJVM_SANDBOX_IO_FILES_H
#define KJVM_SANDBOX_IO_FILES_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/wait.h>

#include "lib/containers/arena.h"
#include "lib/containers/table.h"
#include "lib/error.h"

struct kjvm_file_spec;
struct kjvm_sandbox;

enum kjvm_file_state {
	KJVM_FILE_IMPLIED,	/* a folder that exists because something in it does */
	KJVM_FILE_UNFETCHED,	/* a stub */
	KJVM_FILE_COMPLETE,	/* never changes again */
};

/**
 * struct kjvm_file - a file or a folder
 * @entry: in the tree's table. Its name is the whole path.
 * @name: the last component; empty for the root
 * @parent: the folder that contains it; for the root, the root itself
 * @number: unique in its tree, like an inode's
 * @is_folder: which it is
 * @size: of a file; use kjvm_file_size()
 * @modified: milliseconds since 1970
 * @bytes: of a file, once kjvm_file_fetch() has succeeded. Never NULL then.
 * @state: how much is known
 * @error: the negative errno for which a stub could not be filled, or 0
 * @from_library: the node is at or under java.home, and @bytes are the library's
 * @children: of a folder
 * @sibling: in the parent's @children
 * @wanted: in the tree's @wanted
 *
 * The fields down to @is_folder are constant. The tree's lock guards changes to
 * the others; filling a stub may correct @size and @modified.
 */
struct kjvm_file {
	struct kjvm_entry entry;
	struct kjvm_name name;
	struct kjvm_file *parent;
	u32 number;
	bool is_folder;
	u32 size;
	s64 modified;
	const u8 *bytes;
	enum kjvm_file_state state;
	int error;
	bool from_library;
	struct list_head children, sibling, wanted;
};

/**
 * struct kjvm_files - a tree
 * @lock: guards all of it. Nobody waits for the launcher or touches user memory under it.
 * @table: the nodes, by path
 * @arena: the nodes' memory
 * @root: "/"
 * @wanted: the stubs that threads wait for, oldest first
 * @filled: they wait here
 */
struct kjvm_files {
	struct mutex lock;
	struct kjvm_table table;
	struct kjvm_arena arena;
	struct kjvm_file *root;
	struct list_head wanted;
	wait_queue_head_t filled;
};

/**
 * kjvm_file_lookup() - find a file or folder
 * @sandbox: in whose tree
 * @path: absolute; "//", "." and ".." mean what they do in Linux. There are no links.
 *
 * Context: A thread of the VM. Sleeps while the launcher lists folders on the way.
 * Return: The node, or an ERR_PTR(): -ENOENT, -ENOTDIR, -ENAMETOOLONG, -ENOMEM,
 * -EINTR if killed, or the launcher's reason, such as -EACCES.
 */
struct kjvm_file *kjvm_file_lookup(struct kjvm_sandbox *sandbox, struct kjvm_name path);

/**
 * kjvm_file_fetch() - make a file's bytes, or a folder's entries, present
 * @sandbox: in whose tree
 * @file: the node
 *
 * Context: A thread of the VM. Sleeps while the launcher fills a stub.
 * Return: 0, -EINTR if killed, or the launcher's reason.
 */
int kjvm_file_fetch(struct kjvm_sandbox *sandbox, struct kjvm_file *file);

/* Walks a fetched folder: start with NULL, and stop at NULL. May sleep, briefly. */
struct kjvm_file *kjvm_file_next_child(struct kjvm_sandbox *sandbox, struct kjvm_file *folder,
				       struct kjvm_file *previous);

/* Works without kjvm_file_fetch(), but the size may change when the file is fetched. */
static inline u32 kjvm_file_size(const struct kjvm_file *file)
{
	return READ_ONCE(file->size);
}

/* The canonical path. */
static inline struct kjvm_name kjvm_file_path(const struct kjvm_file *file)
{
	return file->entry.name;
}

/* Whether @path is absolute and short enough, with no NUL and no empty, "." or ".." component. */
bool kjvm_path_is_canonical(struct kjvm_name path);

/* Whether a canonical @path is @folder, which is not the root, or lies under it. */
bool kjvm_path_is_within(struct kjvm_name path, struct kjvm_name folder);

/* The rest is for device/, and may sleep. */
int kjvm_files_init(struct kjvm_files *files, struct kjvm_account *account);
void kjvm_files_destroy(struct kjvm_files *files);

/*
 * Adds what @spec describes at @path. @bytes is a file's contents, from kjvm_alloc(), or NULL. This
 * takes ownership of @bytes, even if it fails.
 */
int kjvm_files_add(struct kjvm_files *files, struct kjvm_name path,
		   const struct kjvm_file_spec *spec, const u8 *bytes, struct kjvm_error *error);

/*
 * Adds the nodes of the library's tree @from, whose files are under @home, to the new tree @files.
 * The files' bytes are shared. Returns 0 or -ENOMEM.
 */
int kjvm_files_graft(struct kjvm_files *files, const struct kjvm_files *from,
		     struct kjvm_name home);

/* The stub that has been waited for longest, or NULL. */
struct kjvm_file *kjvm_files_wanted(struct kjvm_files *files);

#endif
