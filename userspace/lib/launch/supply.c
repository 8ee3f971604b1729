// SPDX-License-Identifier: GPL-2.0
/*
 * Supplying a VM with the files of its class path. A folder starts as a stub and is listed only
 * if the VM looks into it, so "-cp ." costs nothing in a huge tree.
 */
#include <errno.h>
#include <stdlib.h>

#include "common/file.h"
#include "lib/device/batch.h"
#include "supply.h"

static int submit_specs(struct libkjvm *kjvm, const struct kjvm_file_spec *specs, size_t count)
{
	struct kjvm_ioc_submit_files submit = { .files = of_bytes(specs, count * sizeof(*specs)) };

	return count ? request(kjvm, KJVM_IOC_SUBMIT_FILES, &submit.request) : 0;
}

/* Submits and empties a batch, unless there is an @error already. */
static int submit(struct libkjvm *kjvm, struct batch *batch, int error)
{
	error = error ?: submit_specs(kjvm, (void *)batch->specs.data, batch_count(batch));
	batch_free(batch);
	return error;
}

/*
 * The kernel stops at the first entry that it refuses, such as java.home. If that happens, submit
 * the entries one by one, so that the others still appear.
 */
static int submit_entries(struct libkjvm *kjvm, const struct batch *batch)
{
	const struct kjvm_file_spec *specs = (void *)batch->specs.data;
	int error = submit_specs(kjvm, specs, batch_count(batch));

	if (!error || error == -ENOMEM)
		return error;
	for (size_t i = 0; i < batch_count(batch); i++)
		if (submit_specs(kjvm, &specs[i], 1) == -ENOMEM)
			return -ENOMEM;
	return 0;
}

/* Adds a stub for each file and folder in @source. Devices, sockets and dead links are left out. */
static int list_entries(const char *path, const char *source, struct batch *batch)
{
	struct strings names = {};
	int error = folder_list(source, &names);

	for (size_t i = 0; i < names.count && !error; i++) {
		char entry[PATH_MAX];
		struct stat status;

		if (path_join(entry, source, names.item[i]) || stat(entry, &status) ||
		    path_join(entry, path, names.item[i]))
			continue;
		if (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))
			error = batch_add_stub(batch, entry, &status);
	}
	strings_free(&names);
	return error;
}

/* Fills the stub @path. Leaves in @entries the stubs that this made, if it is a folder. */
static int fill(struct libkjvm *kjvm, const char *path, bool is_folder, struct batch *entries)
{
	struct batch batch = {};
	char source[PATH_MAX];
	int error = mounts_find_source(&kjvm->mounts, path, source);

	if (!is_folder)
		return submit(kjvm, &batch, error ?: batch_add_file(&batch, path, source));
	error = error ?: list_entries(path, source, entries);
	error = error ?: submit_entries(kjvm, entries);
	return submit(kjvm, &batch, error ?: batch_add_empty(&batch, path, KJVM_FILE_FOLDER, 0));
}

/*
 * Fills a stub before the VM asks for it. An unreadable file does not fail the start: the program
 * gets the error if it ever opens that file.
 */
static int fill_ahead(struct libkjvm *kjvm, const char *path, bool is_folder, struct batch *entries)
{
	int error = fill(kjvm, path, is_folder, entries);
	struct batch batch = {};

	if (!error || error == -ENOMEM)
		return error;
	warning("%s", libkjvm_error());
	return submit(kjvm, &batch,
		      batch_add_empty(&batch, path, is_folder ? KJVM_FILE_FOLDER : 0, error));
}

/* Is this a link to a folder that holds it? Following that would never end. */
static bool is_link_loop(const struct mounts *mounts, const char *path, const struct mount *top)
{
	char above[PATH_MAX], source[PATH_MAX];
	struct stat own, other;

	if (mounts_find_source(mounts, path, source) || stat(source, &own))
		return false;
	for (memcpy(above, path, strlen(path) + 1); strcmp(above, top->path);) {
		path_to_parent(above);
		if (!mounts_find_source(mounts, above, source) && !stat(source, &other) &&
		    own.st_dev == other.st_dev && own.st_ino == other.st_ino)
			return true;
	}
	return false;
}

/* Fills a folder's stub and those of its files, and adds its folders to @pending. */
static int fill_level(struct libkjvm *kjvm, const char *path, struct strings *pending)
{
	struct batch entries = {};
	int error = fill_ahead(kjvm, path, true, &entries);
	const struct kjvm_file_spec *specs = (void *)entries.specs.data;

	for (size_t i = 0; i < batch_count(&entries) && !error; i++) {
		if (specs[i].flags & KJVM_FILE_FOLDER)
			strings_add(pending, entries.paths.item[i]);
		else
			error = fill_ahead(kjvm, entries.paths.item[i], false, NULL);
	}
	batch_free(&entries);
	return error;
}

static int fill_tree(struct libkjvm *kjvm, const struct mount *mount)
{
	struct strings pending = {};
	int error = 0;

	strings_add(&pending, mount->path);
	for (size_t i = 0; i < pending.count && !error; i++) {
		const char *path = pending.item[i];
		struct batch empty = {};

		if (is_link_loop(&kjvm->mounts, path, mount))
			error = submit(kjvm, &empty,
				       batch_add_empty(&empty, path, KJVM_FILE_FOLDER, 0));
		else
			error = fill_level(kjvm, path, &pending);
	}
	error = error ?: strings_check(&pending);
	strings_free(&pending);
	return error;
}

static int supply_mount(struct libkjvm *kjvm, const struct mount *mount)
{
	struct batch batch = {};
	int error;

	if (mount->is_folder)
		error = batch_add_empty(&batch, mount->path, KJVM_FILE_FOLDER | KJVM_FILE_STUB, 0);
	else
		error = batch_add_file(&batch, mount->path, mount->source);
	error = submit(kjvm, &batch, error);
	if (!error && mount->is_folder && (mount->is_eager || kjvm->is_prepared))
		error = fill_tree(kjvm, mount);
	return error;
}

int supply_mounts(struct libkjvm *kjvm)
{
	for (size_t i = 0; i < kjvm->mounts.count; i++) {
		const struct mount *mount = &kjvm->mounts.item[i];
		int error = supply_mount(kjvm, mount);

		if (error == -EROFS)
			warning("%s is in java.home, and is left off the class path", mount->path);
		else if (error == -ENOMEM && mount->is_folder && kjvm->is_prepared)
			return fail(error, "cannot submit %s: %s; %s", mount->path, libkjvm_error(),
				    "a resident VM takes its whole class path, so name a smaller one");
		else if (error)
			return fail(error, "cannot submit %s: %s", mount->path, libkjvm_error());
	}
	return 0;
}

int supply_wanted_file(struct libkjvm *kjvm)
{
	char path[KJVM_PATH_MAX];
	struct kjvm_ioc_wanted_file wanted = { .path = { (uintptr_t)path, sizeof(path) - 1 } };
	struct batch batch = {};
	uint32_t kind;
	int error;

	error = request(kjvm, KJVM_IOC_WANTED_FILE, &wanted.request);
	if (error)
		return error == -EAGAIN ? 0 : error;
	if (wanted.path.size > wanted.path.capacity)
		return fail(-ENAMETOOLONG, "the VM asked for a file whose path is too long");
	path[wanted.path.size] = '\0';
	kind = wanted.flags & KJVM_FILE_FOLDER;

	error = fill(kjvm, path, kind, &batch);
	batch_free(&batch);
	if (!error)
		return 0;
	/*
	 * A class loader would treat the file as missing and hide the reason, so print that here.
	 */
	warning("%s", libkjvm_error());
	return submit(kjvm, &batch, batch_add_empty(&batch, path, kind, error));
}
