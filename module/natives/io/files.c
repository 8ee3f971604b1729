// SPDX-License-Identifier: GPL-2.0
/* The table of what a VM has open. */
#include <linux/overflow.h>
#include <linux/sched.h>

#include "natives/io/files.h"
#include "sandbox/host/host.h"
#include "sandbox/sockets/sockets.h"

#define NR_STANDARD	3
#define FIRST_CAPACITY	16
#define MAX_CAPACITY	(1U << 20)

struct open_file {
	struct kjvm_node node;
	union {
		s64 position;
		struct kjvm_file *child;	/* the last that was read from a folder */
		void *state;
	};
	bool lent;
};

/**
 * struct kjvm_open_files - the descriptors of one VM
 * @lock: guards the rest. Never held across a GC point.
 * @working_folder: user.dir; its bytes are NULL until it is first needed
 * @table: by descriptor; it moves when it grows
 * @capacity: its length
 * @first_unused: no lower descriptor is unused
 * @closed: whether each standard descriptor has been closed; read without the lock
 */
struct kjvm_open_files {
	struct mutex lock;
	struct kjvm_name working_folder;
	struct open_file *table;
	u32 capacity, first_unused;
	bool closed[NR_STANDARD];
};

static bool has_state(const struct open_file *open)
{
	return open->node.kind == KJVM_NODE_INFLATER || open->node.kind == KJVM_NODE_DEFLATER;
}

static int grow(struct kjvm_vm *vm, struct kjvm_open_files *files)
{
	u32 capacity = 2 * files->capacity ?: FIRST_CAPACITY;
	struct open_file *table;

	if (capacity > MAX_CAPACITY)
		return -ENOMEM;
	table = kjvm_realloc(vm->account, KJVM_USE_INTERNAL, files->table,
			     capacity * sizeof(*table));
	if (!table)
		return -ENOMEM;
	files->table = table;
	files->capacity = capacity;
	return 0;
}

int kjvm_open_files_init(struct kjvm_vm *vm)
{
	struct kjvm_open_files *files = kjvm_alloc(vm->account, KJVM_USE_INTERNAL, sizeof(*files));

	if (!files || grow(vm, files)) {
		kjvm_free(files);
		return -ENOMEM;
	}
	mutex_init(&files->lock);
	files->table[0].node.kind = KJVM_NODE_STDIN;
	files->table[1].node.kind = KJVM_NODE_STDOUT;
	files->table[2].node.kind = KJVM_NODE_STDERR;
	files->first_unused = NR_STANDARD;
	vm->open_files = files;
	return 0;
}

void kjvm_open_files_destroy(struct kjvm_vm *vm)
{
	struct kjvm_open_files *files = vm->open_files;
	u32 fd;

	if (!files)
		return;
	for (fd = 0; fd < files->capacity; fd++) {
		if (has_state(&files->table[fd]))
			kjvm_free(files->table[fd].state);
		cond_resched();
	}
	mutex_destroy(&files->lock);
	kjvm_free(files->table);
	kjvm_free(files);
	vm->open_files = NULL;
}

static struct kjvm_name find_working_folder(const struct kjvm_launch *launch)
{
	struct kjvm_name folder = KJVM_NAME("/");
	const char *property;

	kjvm_strings_for_each(property, &launch->properties)
		if (kjvm_name_starts(kjvm_name_of(property), "user.dir=/"))
			folder = kjvm_name_of(strchr(property, '/'));
	return folder;
}

/* Found on first use, since a VM is created before it is given its properties. */
struct kjvm_name kjvm_working_folder(const struct kjvm_vm *vm)
{
	struct kjvm_open_files *files = vm->open_files;
	struct kjvm_name folder;

	mutex_lock(&files->lock);
	if (!files->working_folder.bytes)
		files->working_folder = find_working_folder(&vm->sandbox->launch);
	folder = files->working_folder;
	mutex_unlock(&files->lock);
	return folder;
}

static int add(struct kjvm_vm *vm, const struct open_file *open)
{
	struct kjvm_open_files *files = vm->open_files;
	int fd;

	mutex_lock(&files->lock);
	for (fd = files->first_unused; fd < files->capacity && files->table[fd].node.kind; fd++)
		;
	if (fd == files->capacity && grow(vm, files)) {
		fd = -ENOMEM;
	} else {
		files->table[fd] = *open;
		files->first_unused = fd + 1;
	}
	mutex_unlock(&files->lock);
	return fd;
}

int kjvm_fd_open(struct kjvm_vm *vm, const struct kjvm_node *node)
{
	return add(vm, &(struct open_file){ .node = *node });
}

int kjvm_fd_open_state(struct kjvm_vm *vm, enum kjvm_node_kind kind, void *state)
{
	int fd = add(vm, &(struct open_file){ .node.kind = kind, .state = state });

	if (fd < 0)
		kjvm_free(state);
	return fd;
}

static struct open_file *find(struct kjvm_open_files *files, s64 fd)
{
	struct open_file *file = kjvm_entry_at(files->table, fd, files->capacity);

	lockdep_assert_held(&files->lock);
	return file && file->node.kind && !file->lent ? file : NULL;
}

int kjvm_fd_close(struct kjvm_vm *vm, int fd)
{
	struct kjvm_open_files *files = vm->open_files;
	struct open_file *open;
	void *state = NULL;

	mutex_lock(&files->lock);
	open = find(files, fd);
	if (open) {
		if (has_state(open))
			state = open->state;
		*open = (struct open_file){};
		if (fd < NR_STANDARD) {
			open->node.kind = KJVM_NODE_NULL;
			WRITE_ONCE(files->closed[fd], true);
		}
		files->first_unused = min_t(u32, files->first_unused, fd);
	}
	mutex_unlock(&files->lock);
	kjvm_free(state);
	return open ? 0 : -EBADF;
}

bool kjvm_fd_is_standard(struct kjvm_vm *vm, int fd)
{
	const bool *closed = kjvm_entry_at(vm->open_files->closed, fd, NR_STANDARD);

	return closed && !READ_ONCE(*closed);
}

u32 kjvm_fd_count(struct kjvm_vm *vm)
{
	struct kjvm_open_files *files = vm->open_files;
	u32 count = kjvm_host_count_files(vm->sandbox) + kjvm_sockets_count(vm->sandbox);

	mutex_lock(&files->lock);
	for (u32 fd = 0; fd < files->capacity; fd++)
		count += files->table[fd].node.kind != KJVM_NODE_NONE;
	mutex_unlock(&files->lock);
	return count;
}

u32 kjvm_fd_limit(void)
{
	return MAX_CAPACITY;
}

int kjvm_fd_node(struct kjvm_vm *vm, int fd, struct kjvm_node *node)
{
	struct kjvm_open_files *files = vm->open_files;
	struct open_file *open;
	int err = -EBADF;

	mutex_lock(&files->lock);
	open = find(files, fd);
	if (open && !has_state(open)) {
		*node = open->node;
		err = 0;
	}
	mutex_unlock(&files->lock);
	return err;
}

static s64 seek(struct open_file *open, s64 offset, bool relative)
{
	switch (open ? open->node.kind : KJVM_NODE_NONE) {
	case KJVM_NODE_FILE:
		break;
	case KJVM_NODE_NULL:
	case KJVM_NODE_RANDOM:
	case KJVM_NODE_FOLDER:
		return 0;
	case KJVM_NODE_STDIN:
	case KJVM_NODE_STDOUT:
	case KJVM_NODE_STDERR:
		return -ESPIPE;
	default:
		return -EBADF;
	}
	if ((relative && check_add_overflow(open->position, offset, &offset)) || offset < 0)
		return -EINVAL;
	open->position = offset;
	return offset;
}

s64 kjvm_fd_seek(struct kjvm_vm *vm, int fd, s64 offset, bool relative)
{
	struct kjvm_open_files *files = vm->open_files;
	s64 position;

	mutex_lock(&files->lock);
	position = seek(find(files, fd), offset, relative);
	mutex_unlock(&files->lock);
	return position;
}

s64 kjvm_fd_advance(struct kjvm_vm *vm, int fd, u32 count, u32 end)
{
	struct kjvm_open_files *files = vm->open_files;
	struct open_file *open;
	s64 start = -EBADF;

	mutex_lock(&files->lock);
	open = find(files, fd);
	if (open && open->node.kind == KJVM_NODE_FILE) {
		start = open->position;
		if (start < end)
			open->position = min_t(s64, start + count, end);
	}
	mutex_unlock(&files->lock);
	return start;
}

struct kjvm_file *kjvm_fd_next_child(struct kjvm_vm *vm, int fd)
{
	struct kjvm_open_files *files = vm->open_files;
	struct kjvm_file *child = ERR_PTR(-EBADF);
	struct open_file *open;

	mutex_lock(&files->lock);
	open = find(files, fd);
	if (open && open->node.kind == KJVM_NODE_FOLDER) {
		child = kjvm_file_next_child(vm->sandbox, open->node.file, open->child);
		if (child)
			open->child = child;
	}
	mutex_unlock(&files->lock);
	return child;
}

void *kjvm_fd_borrow_state(struct kjvm_vm *vm, s64 fd, enum kjvm_node_kind kind)
{
	struct kjvm_open_files *files = vm->open_files;
	struct open_file *open;
	void *state = NULL;

	mutex_lock(&files->lock);
	open = find(files, fd);
	if (open && open->node.kind == kind) {
		open->lent = true;
		state = open->state;
	}
	mutex_unlock(&files->lock);
	return state;
}

void kjvm_fd_return_state(struct kjvm_vm *vm, int fd)
{
	struct kjvm_open_files *files = vm->open_files;

	mutex_lock(&files->lock);
	files->table[fd].lent = false;
	mutex_unlock(&files->lock);
}
