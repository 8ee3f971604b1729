// SPDX-License-Identifier: GPL-2.0
/* kjvm.trace.Elf: opening a program by its path or by its address in a process, and reading it. */
#include <linux/elf.h>
#include <linux/file.h>
#include <linux/fs_struct.h>
#include <linux/mm.h>
#include <linux/namei.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>

#include "hooks/trace/probe.h"
#include "hooks/trace/programs.h"
#include "lib/compat.h"

#define MAX_READ SZ_64K

struct program {
	struct kjvm_hook hook;
	struct file *file;
};

/* As in kjvm.trace.Elf. @offset is where in the file the address is; the rest tells files apart. */
struct mapping {
	u64 offset, device, inode, generation, size;
};

struct path kjvm_get_machine_root(void)
{
	struct task_struct *init;
	struct path root;

	rcu_read_lock();
	init = get_task_struct(READ_ONCE(init_pid_ns.child_reaper));
	rcu_read_unlock();
	task_lock(init);
	get_fs_root(init->fs, &root);
	task_unlock(init);
	put_task_struct(init);
	return root;
}

int kjvm_look_up_path(const char *name, struct path *found)
{
	struct path root = kjvm_get_machine_root();
	int err = vfs_path_lookup(root.dentry, root.mnt, name, LOOKUP_FOLLOW, found);

	path_put(&root);
	return err;
}

static void free_program(struct kjvm_hook *hook)
{
	struct program *program = container_of(hook, struct program, hook);

	fput(program->file);
	kjvm_free(program);
}

static const struct kjvm_hook_type program_type = {
	.kind = "program",
	.is_support = true,
	.free = free_program,
};

struct file *kjvm_get_program(struct kjvm_sandbox *sandbox, u32 id)
{
	struct kjvm_hook *hook = kjvm_hook_find(sandbox, id, &program_type);
	struct file *file = hook ? get_file(container_of(hook, struct program, hook)->file) : NULL;

	kjvm_hook_put(hook);
	return file;
}

/*
 * Opens only ELF files, since tracing grants no access to other files. The check of the permission
 * refuses a FUSE file system that a user has mounted, whose server could make a read wait for ever.
 */
static struct file *open_elf(const struct path *path)
{
	struct inode *inode = d_inode(path->dentry);
	int err = S_ISREG(inode->i_mode) ? 0 : -ENOEXEC;
	char magic[SELFMAG];
	struct file *file;
	loff_t at = 0;

	err = err ?: inode_permission(mnt_idmap(path->mnt), inode, MAY_READ);
	if (!err && i_size_read(inode) < sizeof(Elf64_Ehdr))
		err = -ENOEXEC;
	file = err ? ERR_PTR(err) : dentry_open(path, O_RDONLY | O_LARGEFILE, current_cred());
	if (IS_ERR(file))
		return file;
	if (file->f_op->read_iter && !file->f_op->read &&
	    kernel_read(file, magic, SELFMAG, &at) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG))
		return file;
	fput(file);
	return ERR_PTR(-ENOEXEC);
}

/* Takes ownership of @file, and returns the ID that Java knows it by. */
static int keep(struct kjvm_thread *thread, struct file *file, int status)
{
	struct program *program = NULL;
	int id;

	if (!status)
		program = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*program));
	if (!program) {
		fput(file);
		return status ?: -ENOMEM;
	}
	program->file = file;
	id = kjvm_hook_attach(thread, &program->hook, &program_type, "%pD", file);
	return id < 0 ? id : kjvm_return_int(thread, id);
}

static int open_by_path(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_check_tracing(thread);
	struct kjvm_name name;
	struct file *file;
	struct path path;

	if (status)
		return status;
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (kjvm_copy_string(thread, args[0].ref, &name))
		return -ENOMEM;
	kjvm_enter_safe_region(&thread->mutator);
	file = ERR_PTR(kjvm_look_up_path(name.bytes, &path));
	if (!file) {
		file = open_elf(&path);
		path_put(&path);
	}
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!IS_ERR(file))
		status = keep(thread, file, status);
	else if (!status)
		status = kjvm_throw(thread, KJVM_IllegalArgumentException,
				    "cannot open '%.200s' as a program or library (%pe)",
				    name.bytes, file);
	kjvm_free(name.bytes);
	return status;
}

/* Returns the file that a process has mapped at @address, with a reference; or NULL. */
static struct file *find_mapped(struct kjvm_sandbox *sandbox, pid_t pid, unsigned long address,
				u64 *offset)
{
	struct pid_namespace *pids = ns_of_pid(kjvm_starter_of(sandbox)->process);
	struct vm_area_struct *area;
	struct task_struct *task;
	struct file *file = NULL;
	struct mm_struct *mm;

	rcu_read_lock();
	task = pid_task(find_pid_ns(pid, pids), PIDTYPE_PID);
	mm = task ? get_task_mm(task) : NULL;
	rcu_read_unlock();
	if (!mm)
		return NULL;
	/* A process can keep this lock for as long as it likes, so do not wait long. */
	for (u32 tries = 0; tries < 4; tries++) {
		if (!mmap_read_trylock(mm)) {
			schedule_timeout_idle(1);
			continue;
		}
		area = vma_lookup(mm, address);
		if (area && area->vm_file) {
			file = get_file(area->vm_file);
			*offset = ((u64)area->vm_pgoff << PAGE_SHIFT) + address - area->vm_start;
		}
		mmap_read_unlock(mm);
		break;
	}
	mmput(mm);
	return file;
}

/* The arguments are a process and an address. Returns a struct mapping as longs, or null. */
static int describe_mapping(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_check_tracing(thread);
	struct mapping mapping;
	struct file *file;
	jref array;

	if (status)
		return status;
	kjvm_enter_safe_region(&thread->mutator);
	file = find_mapped(thread->vm->sandbox, args[0].i, args[1].j, &mapping.offset);
	if (file) {
		mapping.device = file_inode(file)->i_sb->s_dev;
		mapping.inode = file_inode(file)->i_ino;
		mapping.generation = file_inode(file)->i_generation;
		mapping.size = i_size_read(file_inode(file));
		fput(file);
	}
	status = kjvm_leave_safe_region(&thread->mutator);
	if (status || !file)
		return status ?: kjvm_return_ref(thread, KJVM_NULL);
	array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_LONG],
			       sizeof(mapping) / sizeof(u64));
	if (array)
		memcpy(kjvm_elements(thread, array), &mapping, sizeof(mapping));
	return kjvm_return_new(thread, array);
}

/* The same arguments. Returns the file's ID, or 0. */
static int open_mapped(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_check_tracing(thread);
	struct file *mapped, *file = NULL;
	u64 offset;

	if (status)
		return status;
	kjvm_enter_safe_region(&thread->mutator);
	mapped = find_mapped(thread->vm->sandbox, args[0].i, args[1].j, &offset);
	if (mapped) {
		file = open_elf(&mapped->f_path);
		fput(mapped);
	}
	status = kjvm_leave_safe_region(&thread->mutator);
	return IS_ERR_OR_NULL(file) ? status ?: kjvm_return_int(thread, 0) :
				      keep(thread, file, status);
}

/*
 * The arguments are a file, an offset in it, a long[], and a position and a count in bytes. Returns
 * how many bytes were read, which may be fewer.
 */
static int read_words(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 position = args[4].u, count = min_t(u32, args[5].u, MAX_READ);
	ssize_t result = 0;
	loff_t at = args[1].j;
	struct file *file;
	void *bytes;
	int status;

	if (!args[3].ref || (u64)position + count > kjvm_length(thread, args[3].ref) * sizeof(u64))
		return kjvm_throw_null(thread);
	bytes = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, count);
	if (!bytes)
		return -ENOMEM;
	kjvm_enter_safe_region(&thread->mutator);
	file = kjvm_get_program(thread->vm->sandbox, args[0].u);
	if (file) {
		result = max_t(ssize_t, kernel_read(file, bytes, count, &at), 0);
		fput(file);
	}
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!status)
		memcpy(kjvm_elements(thread, args[3].ref) + position, bytes, result);
	kjvm_free(bytes);
	return status ?: kjvm_return_int(thread, result);
}

static const struct kjvm_native methods[] = {
	{ "mapping", "(IJ)[J", describe_mapping },
	{ "openFile", "(Ljava/lang/String;)I", open_by_path },
	{ "openMapped", "(IJ)I", open_mapped },
	{ "read", "(IJ[JII)I", read_words },
};

KJVM_NATIVES(TraceElf, "kjvm/trace/Elf", methods);
