// SPDX-License-Identifier: GPL-2.0
/* The file tree: how nodes are added, and how the VM finds them and has stubs filled. */

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/sched.h>

#include "sandbox/sandbox.h"

static struct kjvm_file *find(struct kjvm_files *files, struct kjvm_name path)
{
	struct kjvm_entry *entry = kjvm_table_find(&files->table, path);

	return entry ? container_of(entry, struct kjvm_file, entry) : NULL;
}

/* Where the component of @path that starts at @from ends. */
static u32 component_end(struct kjvm_name path, u32 from)
{
	const char *slash = memchr(path.bytes + from, '/', path.length - from);

	return slash ? slash - path.bytes : path.length;
}

/* The bytes of @path must last as long as the tree. Its last component starts at @name_at. */
static struct kjvm_file *new_node(struct kjvm_files *files, struct kjvm_file *parent,
				  struct kjvm_name path, u32 name_at, bool is_folder)
{
	struct kjvm_file *file = kjvm_arena_alloc(&files->arena, sizeof(*file));

	if (!file)
		return NULL;
	file->entry.name = path;
	file->name = kjvm_name_slice(path, name_at, path.length);
	file->parent = parent ?: file;
	file->number = files->table.count;
	file->is_folder = is_folder;
	file->state = KJVM_FILE_IMPLIED;
	INIT_LIST_HEAD(&file->children);
	INIT_LIST_HEAD(&file->wanted);
	if (kjvm_table_add(&files->table, &file->entry))
		return NULL;
	if (parent)
		list_add_tail(&file->sibling, &parent->children);
	return file;
}

int kjvm_files_init(struct kjvm_files *files, struct kjvm_account *account)
{
	mutex_init(&files->lock);
	kjvm_table_init(&files->table, account, KJVM_USE_INTERNAL);
	kjvm_arena_init(&files->arena, account, KJVM_USE_INTERNAL);
	INIT_LIST_HEAD(&files->wanted);
	init_waitqueue_head(&files->filled);
	files->root = new_node(files, NULL, KJVM_NAME("/"), 1, true);
	return files->root ? 0 : -ENOMEM;
}

void kjvm_files_destroy(struct kjvm_files *files)
{
	struct kjvm_entry *entry;

	kjvm_table_for_each(entry, &files->table) {
		struct kjvm_file *file = container_of(entry, struct kjvm_file, entry);

		if (!file->from_library)
			kjvm_free(file->bytes);
		cond_resched();
	}
	kjvm_table_free(&files->table);
	kjvm_arena_free(&files->arena);
}

/* Finds or makes the node at a canonical @path, and the folders above it. */
static struct kjvm_file *make_path(struct kjvm_files *files, struct kjvm_name path, bool is_folder)
{
	struct kjvm_file *file = files->root;
	char *copy = NULL;

	for (u32 from = 1, to; from < path.length; from = to + 1) {
		struct kjvm_file *parent = file;

		if (!parent->is_folder)
			return ERR_PTR(-ENOTDIR);
		to = component_end(path, from);
		file = find(files, kjvm_name_slice(path, 0, to));
		if (file)
			continue;
		if (parent->from_library)
			return ERR_PTR(-EROFS);

		/* The new nodes' paths are all prefixes of one copy. */
		if (!copy) {
			copy = kjvm_arena_alloc(&files->arena, path.length);
			if (!copy)
				return ERR_PTR(-ENOMEM);
			memcpy(copy, path.bytes, path.length);
		}
		file = new_node(files, parent, (struct kjvm_name){ copy, to }, from,
				is_folder || to < path.length);
		if (!file)
			return ERR_PTR(-ENOMEM);
	}
	return file;
}

bool kjvm_path_is_canonical(struct kjvm_name path)
{
	if (!kjvm_name_starts(path, "/") || path.length >= KJVM_PATH_MAX ||
	    memchr(path.bytes, '\0', path.length))
		return false;
	for (u32 from = 1, to; path.length > 1 && from <= path.length; from = to + 1) {
		struct kjvm_name component;

		to = component_end(path, from);
		component = kjvm_name_slice(path, from, to);
		if (!component.length || kjvm_name_is(component, ".") ||
		    kjvm_name_is(component, ".."))
			return false;
	}
	return true;
}

bool kjvm_path_is_within(struct kjvm_name path, struct kjvm_name folder)
{
	return kjvm_name_has_prefix(path, folder) &&
	       (path.length == folder.length || path.bytes[folder.length] == '/');
}

/* Returns whether @file has taken ownership of @bytes. */
static bool apply_spec(struct kjvm_files *files, struct kjvm_file *file,
		       const struct kjvm_file_spec *spec, const u8 *bytes)
{
	bool same_kind = file->is_folder == !!(spec->flags & KJVM_FILE_FOLDER);
	bool is_stub = spec->flags & KJVM_FILE_STUB && !spec->error;

	if (file->state == KJVM_FILE_COMPLETE)
		return false;
	if (file->state == KJVM_FILE_IMPLIED ? !same_kind : is_stub)
		return false;

	/* -ESTALE means that a file has become a folder since it was listed, or the reverse. */
	file->error = spec->error ? -(int)spec->error : same_kind ? 0 : -ESTALE;
	if (!file->error) {
		WRITE_ONCE(file->modified, spec->modified ?: file->modified);
		WRITE_ONCE(file->size, spec->data.size);
		file->bytes = bytes;
	}
	/*
	 * is_fetched() reads the state with an acquire, and takes no lock. This release ensures
	 * that a thread which sees the file complete also sees its bytes, size and error.
	 */
	smp_store_release(&file->state, is_stub ? KJVM_FILE_UNFETCHED : KJVM_FILE_COMPLETE);
	if (!list_empty(&file->wanted)) {
		list_del_init(&file->wanted);
		wake_up_all(&files->filled);
	}
	return !file->error;
}

int kjvm_files_add(struct kjvm_files *files, struct kjvm_name path,
		   const struct kjvm_file_spec *spec, const u8 *bytes, struct kjvm_error *error)
{
	struct kjvm_file *file = ERR_PTR(-EINVAL);
	const char *reason;

	if (kjvm_path_is_canonical(path)) {
		mutex_lock(&files->lock);
		file = make_path(files, path, spec->flags & KJVM_FILE_FOLDER);
		if (!IS_ERR(file) && apply_spec(files, file, spec, bytes))
			bytes = NULL;
		mutex_unlock(&files->lock);
	}
	kjvm_free(bytes);

	switch (PTR_ERR_OR_ZERO(file)) {
	case 0:
		return 0;
	case -EINVAL:
		reason = "a path must be absolute, with no empty, \".\" or \"..\" component";
		break;
	case -ENOTDIR:
		reason = "a file stands where the path needs a folder";
		break;
	case -EROFS:
		reason = "nothing can be added under java.home";
		break;
	default:
		reason = kjvm_why_no_memory(files->arena.account);
	}
	return kjvm_fail(error, PTR_ERR(file), "cannot add %.*s: %s", KJVM_NAME_BRIEF(path),
			 reason);
}

int kjvm_files_graft(struct kjvm_files *files, const struct kjvm_files *from,
		     struct kjvm_name home)
{
	struct kjvm_entry *entry;

	/*
	 * make_path() refuses to add to a folder that is marked @from_library. So create all nodes
	 * first, and mark them afterwards.
	 */
	kjvm_table_for_each(entry, &from->table) {
		const struct kjvm_file *original = container_of(entry, struct kjvm_file, entry);

		if (IS_ERR(make_path(files, entry->name, original->is_folder)))
			return -ENOMEM;
		cond_resched();
	}
	kjvm_table_for_each(entry, &from->table) {
		const struct kjvm_file *original = container_of(entry, struct kjvm_file, entry);
		struct kjvm_file *file = find(files, entry->name);

		if (kjvm_path_is_within(entry->name, home)) {
			file->from_library = true;
			file->state = KJVM_FILE_COMPLETE;
			file->size = original->size;
			file->modified = original->modified;
			file->bytes = original->bytes;
		}
		cond_resched();
	}
	return 0;
}

struct kjvm_file *kjvm_files_wanted(struct kjvm_files *files)
{
	struct kjvm_file *file;

	mutex_lock(&files->lock);
	file = list_first_entry_or_null(&files->wanted, struct kjvm_file, wanted);
	mutex_unlock(&files->lock);
	return file;
}

static bool is_fetched(const struct kjvm_file *file)
{
	/*
	 * apply_spec() stores the state with a release, so a caller that gets true also sees the
	 * file's bytes, size and error.
	 */
	enum kjvm_file_state state = smp_load_acquire(&file->state);

	return state == KJVM_FILE_COMPLETE || (state == KJVM_FILE_IMPLIED && file->is_folder);
}

int kjvm_file_fetch(struct kjvm_sandbox *sandbox, struct kjvm_file *file)
{
	struct kjvm_files *files = &sandbox->files;

	if (is_fetched(file))
		return READ_ONCE(file->error);
	if (kjvm_is_unattended(sandbox))
		return -EIO;

	mutex_lock(&files->lock);
	if (file->state == KJVM_FILE_UNFETCHED && list_empty(&file->wanted))
		list_add_tail(&file->wanted, &files->wanted);
	mutex_unlock(&files->lock);
	wake_up_all(&sandbox->events);
	wait_event_idle(files->filled, is_fetched(file) || kjvm_killed(sandbox));
	return is_fetched(file) ? file->error : -EINTR;
}

/* @scratch begins with the path of @folder, and has room for its child's. */
static struct kjvm_file *step(struct kjvm_sandbox *sandbox, struct kjvm_file *folder,
			      struct kjvm_name component, char *scratch)
{
	struct kjvm_files *files = &sandbox->files;
	u32 length = folder == files->root ? 0 : kjvm_file_path(folder).length;
	struct kjvm_file *child;
	int err;

	if (!folder->is_folder)
		return ERR_PTR(-ENOTDIR);
	if (!component.length || kjvm_name_is(component, "."))
		return folder;
	if (kjvm_name_is(component, ".."))
		return folder->parent;

	/* A folder that cannot be listed may still have children that were submitted. */
	err = kjvm_file_fetch(sandbox, folder);
	if (err == -EINTR)
		return ERR_PTR(err);
	scratch[length++] = '/';
	memcpy(scratch + length, component.bytes, component.length);
	mutex_lock(&files->lock);
	child = find(files, (struct kjvm_name){ scratch, length + component.length });
	mutex_unlock(&files->lock);
	return child ?: ERR_PTR(err ?: -ENOENT);
}

struct kjvm_file *kjvm_file_lookup(struct kjvm_sandbox *sandbox, struct kjvm_name path)
{
	struct kjvm_file *file = sandbox->files.root;
	char *scratch;

	if (!kjvm_name_starts(path, "/"))
		return ERR_PTR(-ENOENT);
	if (path.length >= KJVM_PATH_MAX)
		return ERR_PTR(-ENAMETOOLONG);
	scratch = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, path.length);
	if (!scratch)
		return ERR_PTR(-ENOMEM);
	for (u32 from = 1, to; from <= path.length && !IS_ERR(file); from = to + 1) {
		to = component_end(path, from);
		file = step(sandbox, file, kjvm_name_slice(path, from, to), scratch);
	}
	kjvm_free(scratch);
	return file;
}

struct kjvm_file *kjvm_file_next_child(struct kjvm_sandbox *sandbox, struct kjvm_file *folder,
				       struct kjvm_file *previous)
{
	struct list_head *next;

	mutex_lock(&sandbox->files.lock);
	next = previous ? previous->sibling.next : folder->children.next;
	mutex_unlock(&sandbox->files.lock);
	return next == &folder->children ? NULL : list_entry(next, struct kjvm_file, sibling);
}
