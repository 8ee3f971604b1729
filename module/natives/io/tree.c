// SPDX-License-Identifier: GPL-2.0
/* What a path or a descriptor names in the VM's own tree, and what can be done with it. */
#include <linux/fcntl.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/stat.h>

#include "natives/io/tree.h"
#include "natives/natives.h"

#define READ_ACCESS	4
#define WRITE_ACCESS	2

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

static enum kjvm_node_kind device_at(struct kjvm_name path)
{
	for (u32 i = 0; i < ARRAY_SIZE(devices); i++)
		if (kjvm_name_equal(path, devices[i].path))
			return devices[i].kind;
	return KJVM_NODE_NONE;
}

bool kjvm_is_own_device(const struct kjvm_path *path)
{
	return device_at(kjvm_path_name(path));
}

/* Whether the host may have a path that the tree lacks: its nearest folder was never listed. */
static bool is_outside(struct kjvm_sandbox *sandbox, struct kjvm_name path)
{
	const struct kjvm_file *folder;

	do {
		path.length = max(kjvm_parent_length(path), 1U);
		folder = kjvm_file_lookup(sandbox, path);
		cond_resched();
	} while (folder == ERR_PTR(-ENOENT) && path.length > 1);
	return IS_ERR(folder) || READ_ONCE(folder->state) == KJVM_FILE_IMPLIED;
}

/* Context: A safe region. */
static int look_up(struct kjvm_sandbox *sandbox, struct kjvm_name path, bool fetch,
		   struct kjvm_node *node)
{
	struct kjvm_file *file;

	*node = (struct kjvm_node){ device_at(path) };
	if (node->kind)
		return node->kind == KJVM_NODE_RANDOM && wait_for_random_bytes() ? -EINTR : 0;

	file = kjvm_file_lookup(sandbox, path);
	if (file == ERR_PTR(-ENOENT) && is_outside(sandbox, path))
		return -KJVM_EOUTSIDE;
	if (IS_ERR(file))
		return kjvm_known_error(PTR_ERR(file));
	*node = (struct kjvm_node){ file->is_folder ? KJVM_NODE_FOLDER : KJVM_NODE_FILE, file };
	return fetch ? kjvm_known_error(kjvm_file_fetch(sandbox, file)) : 0;
}

static u32 mode_of(const struct kjvm_node *node)
{
	switch (node->kind) {
	case KJVM_NODE_FILE:
		return S_IFREG | 0444;
	case KJVM_NODE_FOLDER:
		return S_IFDIR | 0555;
	case KJVM_NODE_WAY:
		return S_IFDIR | 0111;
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

static int describe(const struct kjvm_node *node, struct kjvm_file_status *status)
{
	s64 ms = node->file ? node->file->modified : 0;
	struct kjvm_file_time time = { ms / MSEC_PER_SEC, ms % MSEC_PER_SEC * NSEC_PER_MSEC };

	*status = (struct kjvm_file_status){
		.mode = mode_of(node),
		.links = 1,
		.uid = KJVM_NOBODY,
		.gid = KJVM_NOBODY,
		.number = node->file ? KJVM_NR_NODE_KINDS + (u64)node->file->number : node->kind,
		.size = kjvm_node_size(node),
		.accessed = time,
		.modified = time,
		.changed = time,
	};
	return 0;
}

static int check_access(const struct kjvm_node *node, u32 wanted)
{
	u32 denied = wanted & ~mode_of(node) & 7;

	if (denied & WRITE_ACCESS)
		return -KJVM_EUNWRITABLE;
	if (denied && node->kind == KJVM_NODE_WAY)
		return -KJVM_EOUTSIDE;
	return denied ? -EACCES : 0;
}

static bool is_exclusive(const struct kjvm_file_request *request)
{
	return request->open_flags & O_CREAT && request->open_flags & O_EXCL;
}

static int open_node(struct kjvm_vm *vm, const struct kjvm_file_request *request,
		     const struct kjvm_node *node)
{
	u32 access = request->open_flags & O_ACCMODE;
	bool is_folder = S_ISDIR(mode_of(node));

	if (is_exclusive(request))
		return -EEXIST;
	if (is_folder && request->flags & KJVM_NO_FOLDER)
		return -EISDIR;
	if (!is_folder && request->open_flags & O_DIRECTORY)
		return -ENOTDIR;
	return check_access(node, (access != O_WRONLY ? READ_ACCESS : 0) |
				  (access != O_RDONLY ? WRITE_ACCESS : 0)) ?:
	       kjvm_fd_open(vm, node);
}

static int on_node(struct kjvm_vm *vm, struct kjvm_file_request *request,
		   const struct kjvm_node *node)
{
	switch (request->op) {
	case KJVM_FILE_OPEN:
		return open_node(vm, request, node);
	case KJVM_FILE_STAT:
		return describe(node, &request->status);
	case KJVM_FILE_ACCESS:
		return check_access(node, request->mode);
	case KJVM_FILE_SPACE:
	case KJVM_FILE_REAL_PATH:
		return 0;
	case KJVM_FILE_READ_LINK:
		return -EINVAL;
	case KJVM_FILE_MAKE_FOLDER:
	case KJVM_FILE_MAKE_SYMLINK:
		return -EEXIST;
	case KJVM_FILE_WATCH:
		return -KJVM_EOUTSIDE;
	default:
		return -KJVM_EUNWRITABLE;
	}
}

static bool is_change(const struct kjvm_file_request *request)
{
	if (request->op == KJVM_FILE_OPEN)
		return request->open_flags & O_ACCMODE;
	return request->op >= KJVM_FILE_CHANGE && request->op <= KJVM_FILE_REMOVE;
}

int kjvm_refuse_change(struct kjvm_thread *thread, const struct kjvm_file_request *request,
		       struct kjvm_path *path)
{
	kjvm_path_normalize(path);
	/* Only a path that exists can be granted, so for a new name it has to be the folder. */
	if (is_exclusive(request) ||
	    (request->op >= KJVM_FILE_MAKE_FOLDER && request->op <= KJVM_FILE_RENAME))
		path->length = max(kjvm_parent_length(kjvm_path_name(path)), 1U);
	return kjvm_lacks_grant(thread, -KJVM_EUNWRITABLE, kjvm_path_name(path));
}

s64 kjvm_tree_on_path(struct kjvm_thread *thread, struct kjvm_file_request *request,
		      struct kjvm_path *path, bool is_above_grant, struct kjvm_name *text)
{
	bool fetch = request->op == KJVM_FILE_OPEN && !is_change(request);
	struct kjvm_node node;
	int result;

	kjvm_enter_safe_region(&thread->mutator);
	result = look_up(thread->vm->sandbox, kjvm_path_name(path), fetch, &node);
	if (kjvm_leave_safe_region(&thread->mutator))
		return -EINTR;
	if (result == -ENOENT || result == -KJVM_EOUTSIDE) {
		node.kind = KJVM_NODE_WAY;
		if (is_above_grant)
			result = 0;
		else if (is_change(request))
			result = -KJVM_EUNWRITABLE;
	}
	result = result ?: on_node(thread->vm, request, &node);

	if (result == -KJVM_EUNWRITABLE)
		return kjvm_refuse_change(thread, request, path);
	if (result == -KJVM_EOUTSIDE || request->op == KJVM_FILE_REAL_PATH) {
		kjvm_path_normalize(path);
		*text = kjvm_path_name(path);
	}
	return result == -KJVM_EOUTSIDE ? kjvm_lacks_grant(thread, result, *text) : result;
}

static int next_name(struct kjvm_vm *vm, int fd, struct kjvm_name *text)
{
	struct kjvm_file *child = kjvm_fd_next_child(vm, fd);

	if (!IS_ERR_OR_NULL(child))
		*text = child->name;
	return PTR_ERR_OR_ZERO(child);
}

s64 kjvm_tree_on_fd(struct kjvm_thread *thread, struct kjvm_file_request *request,
		    struct kjvm_name *text)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_node node;
	int err = kjvm_fd_node(vm, request->fd, &node);

	if (err)
		return err;
	switch (request->op) {
	case KJVM_FD_CLOSE:
		return kjvm_fd_close(vm, request->fd);
	case KJVM_FD_SEEK:
		return kjvm_fd_seek(vm, request->fd, request->offset,
				    request->flags & KJVM_RELATIVE);
	case KJVM_FD_STAT:
		return describe(&node, &request->status);
	case KJVM_FD_CHANGE:
		return kjvm_lacks_grant(thread, -KJVM_EUNWRITABLE,
					node.file ? kjvm_file_path(node.file) : KJVM_NAME(""));
	case KJVM_FD_SYNC:
		/* A file has nothing to write back, and a stream is like a pipe. */
		return node.file ? 0 : -EINVAL;
	case KJVM_FD_LOCK:
		/* No file ever changes, so every shared lock can be granted. */
		return 0;
	case KJVM_FD_NEXT_NAME:
		return next_name(vm, request->fd, text);
	default:
		return -EINVAL;
	}
}
