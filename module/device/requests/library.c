// SPDX-License-Identifier: GPL-2.0
/* Submitting the class library, and keeping the current one. */

#include <linux/err.h>
#include <linux/kernel.h>

#include "device/instance/instance.h"

static DEFINE_SPINLOCK(current_lock);
static struct kjvm_library *current_library;	/* holds a reference */

struct kjvm_library *kjvm_current_library(struct kjvm_call *call)
{
	struct kjvm_library *library;

	spin_lock(&current_lock);
	library = current_library ? kjvm_library_get(current_library) : NULL;
	spin_unlock(&current_lock);
	if (!library)
		kjvm_refuse(call, -ENOPKG,
			    "no class library is loaded; root must submit one first");
	return library;
}

static void replace_current(struct kjvm_library *library)
{
	spin_lock(&current_lock);
	swap(current_library, library);
	spin_unlock(&current_lock);
	kjvm_library_put(library);
}

void kjvm_drop_current_library(void)
{
	replace_current(NULL);
}

static int gather(struct kjvm_call *call, struct kjvm_library *library,
		  const struct kjvm_buffer *extents, int count)
{
	u64 size = 0, done = 0;
	u8 *image;

	for (int i = 0; i < count; i++) {
		if (extents[i].size > INT_MAX - size)
			return kjvm_refuse(call, -E2BIG, "the image must be smaller than 2 GiB");
		size += extents[i].size;
	}
	image = kjvm_alloc(&library->account, KJVM_USE_INTERNAL, size);
	if (!image)
		return kjvm_refuse(call, -ENOMEM, "out of memory for the image (%llu bytes)", size);
	for (int i = 0; i < count; done += extents[i++].size) {
		int err = kjvm_copy_in(call, "the image", image + done, extents[i].address,
				       extents[i].size);

		if (err) {
			kjvm_free(image);
			return err;
		}
	}
	return kjvm_library_set_image(library, image, size, &call->error);
}

/*
 * Copies an array from userspace, and stores its length in *@count. The limit of 16 MiB is far
 * above what any JDK needs.
 */
static void *take_array(struct kjvm_call *call, const char *what, const struct kjvm_buffer *array,
			size_t size, struct kjvm_library *library, int *count)
{
	*count = kjvm_array_length(call, what, array, size);
	if (*count < 0)
		return ERR_PTR(*count);
	return kjvm_take_bytes(call, what, array, SZ_16M, &library->account);
}

static int take_image(struct kjvm_call *call, const struct kjvm_ioc_library_submit *args,
		      struct kjvm_library *library)
{
	struct kjvm_buffer *extents;
	int count, err;

	extents = take_array(call, "the image's extents", &args->image, sizeof(*extents), library,
			     &count);
	if (IS_ERR(extents))
		return PTR_ERR(extents);
	err = gather(call, library, extents, count);
	kjvm_free(extents);
	return err;
}

static int take_classes(struct kjvm_call *call, const struct kjvm_ioc_library_submit *args,
			struct kjvm_library *library)
{
	struct kjvm_class_spec *specs;
	const char *names;
	int count, err;

	names = kjvm_take_bytes(call, "the names", &args->names, INT_MAX, &library->account);
	if (IS_ERR(names))
		return PTR_ERR(names);
	library->names = (struct kjvm_name){ names, args->names.size };
	specs = take_array(call, "the classes", &args->classes, sizeof(*specs), library, &count);
	if (IS_ERR(specs))
		return PTR_ERR(specs);
	err = kjvm_library_index(library, specs, count, &call->error);
	kjvm_free(specs);
	return err;
}

static int take_library(struct kjvm_call *call, const struct kjvm_ioc_library_submit *args,
			struct kjvm_library *library)
{
	struct kjvm_account *account = &library->account;
	int err;

	err = kjvm_take_string(call, "the identity", &args->identity, account,
			       &library->identity) ?:
	      kjvm_take_string(call, "java.home", &args->java_home, account, &library->java_home) ?:
	      kjvm_take_strings(call, "the modules", &args->modules, account,
				&library->module_list);
	if (err)
		return err;
	if (!kjvm_path_is_canonical(library->java_home) || library->java_home.length == 1)
		return kjvm_refuse(call, -EINVAL, "java.home is not a canonical path below \"/\"");
	return take_image(call, args, library) ?: take_classes(call, args, library) ?:
	       kjvm_take_files(call, &args->files, &library->files, &library->java_home);
}

static int install(struct kjvm_call *call, const struct kjvm_ioc_library_submit *parts)
{
	struct kjvm_library *library = kjvm_library_new();
	int err;

	if (!library)
		return -ENOMEM;
	err = take_library(call, parts, library);
	if (err)
		kjvm_library_put(library);
	else
		replace_current(library);
	return err;
}

int kjvm_ioctl_library_submit(struct kjvm_call *call)
{
	const struct kjvm_name nothing = {};
	int err = kjvm_check_library_rights(call);

	if (err)
		return err;
	if (kjvm_check_library_signature(call, nothing, nothing))
		return -EPERM;
	return install(call, &call->args.library_submit);
}

/* All that is installed comes from the copy that was checked, which the caller cannot change. */
static int install_packed(struct kjvm_call *call, struct kjvm_name packed,
			  struct kjvm_name signature)
{
	const struct kjvm_packed_library *header = (const void *)packed.bytes;
	int err = kjvm_check_library_signature(call, packed, signature);

	if (err)
		return err;
	if (packed.length < sizeof(*header) ||
	    memcmp(header->magic, KJVM_LIBRARY_MAGIC, sizeof(header->magic)))
		return kjvm_refuse(call, -EINVAL, "this is not a packed class library");
	call->packed = packed;
	err = install(call, &header->parts);
	call->packed = (struct kjvm_name){};
	return err;
}

static int take_whole(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		      size_t most, struct kjvm_account *account, struct kjvm_name *copy)
{
	const char *bytes = kjvm_take_bytes(call, what, from, most, account);

	if (IS_ERR(bytes))
		return PTR_ERR(bytes);
	*copy = (struct kjvm_name){ bytes, from->size };
	return 0;
}

int kjvm_ioctl_library_load(struct kjvm_call *call)
{
	struct kjvm_ioc_library_load *args = &call->args.library_load;
	struct kjvm_name packed = {}, signature = {};
	struct kjvm_account account;
	int err;

	kjvm_account_init_shared(&account);
	err = kjvm_check_library_rights(call) ?:
	      take_whole(call, "the signature", &args->signature, KJVM_MAX_SIGNATURE, &account,
			 &signature) ?:
	      take_whole(call, "the library", &args->library, KJVM_MAX_PACKED_LIBRARY, &account,
			 &packed) ?:
	      install_packed(call, packed, signature);
	kjvm_free(packed.bytes);
	kjvm_free(signature.bytes);
	kjvm_account_destroy(&account);
	return err;
}

int kjvm_ioctl_library_query(struct kjvm_call *call)
{
	struct kjvm_ioc_library_query *args = &call->args.library_query;
	struct kjvm_library *library = kjvm_current_library(call);
	int err;

	if (!library)
		return -ENOPKG;
	args->memory = atomic64_read(&library->account.total);
	err = kjvm_give(call, "the identity", &args->identity, library->identity.bytes,
			library->identity.length) ?:
	      kjvm_give(call, "java.home", &args->java_home, library->java_home.bytes,
			library->java_home.length) ?:
	      kjvm_give(call, "the modules", &args->modules, library->module_list.bytes,
			library->module_list.size);
	kjvm_library_put(library);
	return err;
}
