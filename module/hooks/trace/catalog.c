// SPDX-License-Identifier: GPL-2.0
/* kjvm.trace.Catalog: listing the kernel's functions and tracepoints. */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/glob.h>
#include <linux/module.h>
#include <linux/mount.h>

#include "hooks/trace/catalog.h"
#include "hooks/trace/probe.h"

/* Bytes that grow. After an allocation has failed, @err is set and nothing more is added. */
struct list {
	struct kjvm_account *account;
	char *bytes;
	u32 size, capacity;
	int err;
};

static int append(struct list *list, const void *bytes, u32 size)
{
	if (!list->err && list->size + size > list->capacity) {
		u32 capacity = 2 * (list->size + size);
		char *larger = kjvm_realloc(list->account, KJVM_USE_INTERNAL, list->bytes,
					    capacity);

		if (larger) {
			list->bytes = larger;
			list->capacity = capacity;
		} else {
			list->err = -ENOMEM;
		}
	}
	if (!list->err) {
		memcpy(list->bytes + list->size, bytes, size);
		list->size += size;
	}
	return list->err;
}

struct file *kjvm_open_kernel_file(const char *file_system, const char *path)
{
	struct file_system_type *type = get_fs_type(file_system);
	struct vfsmount *mount;
	struct file *file;

	if (!type)
		return ERR_PTR(-ENOENT);
	mount = vfs_kern_mount(type, 0, file_system, NULL);
	module_put(type->owner);
	if (IS_ERR(mount))
		return ERR_CAST(mount);
	file = file_open_root_mnt(mount, path, O_RDONLY, 0);
	mntput(mount);
	return file;
}

struct function_list {
	struct kjvm_function_search search;
	struct list list;
};

static int add_function(struct kjvm_function_search *search, unsigned long address)
{
	return append(&container_of(search, struct function_list, search)->list, &address,
		      sizeof(address));
}

static int return_longs(struct kjvm_thread *thread, const struct list *list)
{
	jref array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_LONG],
				    list->size / sizeof(u64));

	if (array && list->size)
		memcpy(kjvm_elements(thread, array), list->bytes, list->size);
	return kjvm_return_new(thread, array);
}

/* The arguments are the tracer, and a name or pattern. Returns the functions' addresses. */
static int functions(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[KJVM_HOOK_NAME_SIZE];
	struct function_list found = { { name, add_function }, { thread->vm->account } };
	int status = kjvm_check_tracing(thread) ?: kjvm_probe_name(thread, args[1].ref, name);
	struct kjvm_tracer *tracer;

	if (status)
		return status;
	tracer = kjvm_tracer_find(thread, args[0].i);
	if (!tracer)
		return -KJVM_THROWN;
	status = kjvm_tracer_index_functions(thread, tracer);
	if (!status) {
		kjvm_enter_safe_region(&thread->mutator);
		kjvm_find_functions(tracer->functions, &found.search);
		status = kjvm_leave_safe_region(&thread->mutator) ?: found.list.err ?:
			 return_longs(thread, &found.list);
	}
	kjvm_hook_put(&tracer->hook);
	kjvm_free(found.list.bytes);
	return status;
}

struct folder_list {
	struct dir_context context;
	struct list list;
};

static bool add_folder(struct dir_context *context, const char *name, int length, loff_t offset,
		       u64 inode, unsigned int type)
{
	struct list *list = &container_of(context, struct folder_list, context)->list;

	if (type == DT_DIR && name[0] != '.' && !append(list, name, length))
		append(list, "\n", 1);
	return !list->err;
}

static int list_folders(const char *path, struct folder_list *folders)
{
	struct file *folder = kjvm_open_kernel_file("tracefs", path);
	int err;

	if (IS_ERR(folder))
		return PTR_ERR(folder);
	err = iterate_dir(folder, &folders->context);
	fput(folder);
	/* tracefs reports a success as 1. */
	return folders->list.err ?: min(err, 0);
}

/*
 * Returns a line for each tracepoint of the system that the argument names, or for each system if
 * it is empty.
 */
static int list_events(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct folder_list folders = { { add_folder }, { thread->vm->account } };
	char path[sizeof("events/") + KJVM_HOOK_NAME_SIZE] = "events/";
	int err, status = kjvm_check_tracing(thread) ?:
			  kjvm_probe_name(thread, args[0].ref, path + strlen(path));

	if (status)
		return status;
	kjvm_enter_safe_region(&thread->mutator);
	err = strchr(path, '.') ? -ENOENT : list_folders(path, &folders);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!status && err && err != -ENOENT && err != -ENOTDIR)
		status = err == -ENOMEM ? err :
			 kjvm_throw(thread, KJVM_UnsupportedOperationException,
				    "cannot list the kernel's tracepoints (%pe)", ERR_PTR(err));
	if (!status) {
		struct kjvm_name text = { folders.list.bytes ?: "", folders.list.size };

		status = kjvm_return_new(thread, kjvm_new_string(thread, text));
	}
	kjvm_free(folders.list.bytes);
	return status;
}

static int matches(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char pattern[KJVM_HOOK_NAME_SIZE], name[KJVM_HOOK_NAME_SIZE];

	return kjvm_probe_name(thread, args[0].ref, pattern) ?:
	       kjvm_probe_name(thread, args[1].ref, name) ?:
	       kjvm_return_int(thread, glob_match(pattern, name));
}

static const struct kjvm_native methods[] = {
	{ "functions", "(ILjava/lang/String;)[J", functions },
	{ "matches", "(Ljava/lang/String;Ljava/lang/String;)Z", matches },
	{ "tracepointFolders", "(Ljava/lang/String;)Ljava/lang/String;", list_events },
};

KJVM_NATIVES(TraceCatalog, "kjvm/trace/Catalog", methods);
