// SPDX-License-Identifier: GPL-2.0
/* Submitting files and folders, and telling the launcher which stub is wanted. */

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "device/instance/instance.h"

static int check_spec(struct kjvm_call *call, const struct kjvm_file_spec *spec,
		      struct kjvm_name path, const struct kjvm_name *home)
{
	const char *reason;

	if (spec->flags & ~(KJVM_FILE_FOLDER | KJVM_FILE_STUB))
		reason = "it has unknown flags";
	else if (spec->error > MAX_ERRNO || spec->error == EINTR)
		reason = "its error is not an errno, or is EINTR";
	else if (spec->flags & KJVM_FILE_FOLDER && (spec->data.address || spec->data.size))
		reason = "a folder has no data";
	else if (spec->flags & KJVM_FILE_STUB && spec->data.address)
		reason = "a stub has no bytes";
	else if (home && (spec->flags & KJVM_FILE_STUB || spec->error))
		reason = "the library has no stubs";
	else if (home && !kjvm_path_is_within(path, *home))
		reason = "it is not under java.home";
	else
		return 0;
	return kjvm_refuse(call, -EINVAL, "cannot add %.*s: %s", KJVM_NAME_BRIEF(path), reason);
}

static int add_file(struct kjvm_call *call, struct kjvm_file_spec *spec, struct kjvm_name path,
		    struct kjvm_files *files)
{
	const u8 *bytes;

	/* A file this large still appears in its folder's listing, but reading it fails. */
	if (spec->flags & KJVM_FILE_STUB && spec->data.size > INT_MAX)
		spec->error = spec->error ?: EFBIG;
	if (spec->flags || spec->error)
		return kjvm_files_add(files, path, spec, NULL, &call->error);

	bytes = kjvm_take_bytes(call, path.bytes, &spec->data, INT_MAX, files->arena.account);
	return IS_ERR(bytes) ? PTR_ERR(bytes) :
			       kjvm_files_add(files, path, spec, bytes, &call->error);
}

static int take_file(struct kjvm_call *call, u64 address, struct kjvm_files *files,
		     const struct kjvm_name *home, char *path_buffer)
{
	struct kjvm_file_spec spec;
	struct kjvm_name path;
	int err;

	err = kjvm_copy_in(call, "the files", &spec, address, sizeof(spec));
	if (err)
		return err;
	if (spec.path.size >= KJVM_PATH_MAX)
		return kjvm_refuse(call, -ENAMETOOLONG, "a path has %llu bytes; the most is %d",
				   spec.path.size, KJVM_PATH_MAX - 1);
	path = (struct kjvm_name){ path_buffer, spec.path.size };
	path_buffer[path.length] = '\0';
	return kjvm_copy_in(call, "a path", path_buffer, spec.path.address, path.length) ?:
	       check_spec(call, &spec, path, home) ?: add_file(call, &spec, path, files);
}

int kjvm_take_files(struct kjvm_call *call, const struct kjvm_buffer *array,
		    struct kjvm_files *files, const struct kjvm_name *home)
{
	int count = kjvm_array_length(call, "the files", array, sizeof(struct kjvm_file_spec));
	char *path_buffer;
	int err = 0;

	if (count < 0)
		return count;
	/*
	 * This buffer is not charged to the VM. Even a VM at its memory limit must be able to learn
	 * that a stub could not be filled.
	 */
	path_buffer = kmalloc(KJVM_PATH_MAX, GFP_KERNEL);
	if (!path_buffer)
		return -ENOMEM;
	for (int i = 0; i < count && !err; i++)
		err = take_file(call, array->address + i * sizeof(struct kjvm_file_spec), files,
				home, path_buffer);
	kfree(path_buffer);
	return err;
}

int kjvm_ioctl_submit_files(struct kjvm_call *call)
{
	return kjvm_take_files(call, &call->args.submit_files.files, &call->instance->sandbox.files,
			       NULL);
}

int kjvm_ioctl_wanted_file(struct kjvm_call *call)
{
	struct kjvm_ioc_wanted_file *args = &call->args.wanted_file;
	struct kjvm_file *file;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	file = kjvm_files_wanted(&call->instance->sandbox.files);
	if (!file)
		return kjvm_refuse(call, -EAGAIN, "the VM waits for no file");
	args->flags = KJVM_FILE_STUB | (file->is_folder ? KJVM_FILE_FOLDER : 0);
	return kjvm_give(call, "the path", &args->path, kjvm_file_path(file).bytes,
			 kjvm_file_path(file).length);
}
