// SPDX-License-Identifier: GPL-2.0
/*
 * From the entries of a class path to the host's files that a VM may see. The VM's own class loader
 * does the searching. This file only makes sure that every jar and folder that the loader might
 * open, including those that manifests refer to, is in the VM's file tree.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "classpath.h"
#include "common/file.h"
#include "jar.h"
#include "libkjvm.h"

static int append(struct mounts *mounts, const char *path, const char *source, bool is_folder,
		  bool is_eager)
{
	struct mount *item;

	for (size_t i = 0; i < mounts->count; i++) {
		if (!strcmp(mounts->item[i].path, path)) {
			mounts->item[i].is_eager |= is_eager;
			return 0;
		}
	}
	item = reallocarray(mounts->item, mounts->count + 1, sizeof(*item));
	if (!item)
		return fail_no_memory();
	mounts->item = item;
	item += mounts->count++;
	*item = (struct mount){
		.path = strdup(path),
		.source = strdup(source),
		.is_folder = is_folder,
		.is_eager = is_eager,
	};
	return item->path && item->source ? 0 : fail_no_memory();
}

/* Mounts @entry, which is relative to @folder in the VM and to @source_folder on the host. */
static int add_relative(struct mounts *mounts, const char *folder, const char *source_folder,
			const char *entry, bool is_eager)
{
	char path[PATH_MAX], source[PATH_MAX];
	struct stat status;

	if (path_resolve(path, folder, entry) ||
	    path_join(source, *entry == '/' ? entry : source_folder, *entry == '/' ? "" : entry))
		return 0;
	if (stat(source, &status)) {
		if (errno != ENOENT && errno != ENOTDIR)
			warning("cannot read %s on the class path: %s", source, strerror(errno));
		return 0;
	}
	return append(mounts, path, source, S_ISDIR(status.st_mode), is_eager);
}

int mounts_add(struct mounts *mounts, const char *folder, const char *entry, bool is_eager)
{
	return add_relative(mounts, folder, folder, entry, is_eager);
}

/*
 * Mounts what a jar's Class-Path names. Those paths are relative to the jar, with links resolved.
 */
static int follow_manifest(struct mounts *mounts, size_t index, const struct manifest *manifest,
			   struct strings *followed)
{
	char folder[PATH_MAX], source_folder[PATH_MAX];
	bool is_eager = mounts->item[index].is_eager;
	struct strings entries = {};
	int error;

	mounts->item[index].is_read = true;
	error = manifest_class_path(manifest, &entries);
	/* Through a link to its own folder, a jar could refer to itself under ever longer names. */
	if (!entries.count || !realpath(mounts->item[index].source, source_folder) ||
	    strings_contain(followed, source_folder))
		goto out;
	strings_add(followed, source_folder);
	path_to_parent(source_folder);
	error = error ?: path_resolve(folder, mounts->item[index].path, "..");
	for (size_t i = 0; i < entries.count && !error; i++)
		error = add_relative(mounts, folder, source_folder, entries.item[i], is_eager);
out:
	strings_free(&entries);
	return error ?: strings_check(followed);
}

int mounts_add_main_jar(struct mounts *mounts, const char *folder, const char *jar,
			struct manifest *manifest)
{
	struct strings followed = {};
	size_t index = mounts->count;
	int error;

	error = jar_read_manifest(jar, manifest) ?: mounts_add(mounts, folder, jar, false);
	if (!error && mounts->count > index)
		error = follow_manifest(mounts, index, manifest, &followed);
	strings_free(&followed);
	return error;
}

static void mount_free(struct mount *mount)
{
	free(mount->path);
	free(mount->source);
}

/* Removes the broken jars, which are the only ones that are still unread at this point. */
static void drop_unread_jars(struct mounts *mounts)
{
	size_t kept = 0;

	for (size_t i = 0; i < mounts->count; i++) {
		if (mounts->item[i].is_folder || mounts->item[i].is_read)
			mounts->item[kept++] = mounts->item[i];
		else
			mount_free(&mounts->item[i]);
	}
	mounts->count = kept;
}

int mounts_follow_jars(struct mounts *mounts)
{
	struct strings followed = {};
	int error = 0;

	/* Following a manifest appends to the list, so this loop visits those jars too. */
	for (size_t i = 0; i < mounts->count && !error; i++) {
		struct manifest manifest;

		if (mounts->item[i].is_folder || mounts->item[i].is_read)
			continue;
		error = jar_read_manifest(mounts->item[i].source, &manifest);
		if (!error) {
			error = follow_manifest(mounts, i, &manifest, &followed);
		} else if (error != -ENOMEM) {
			warning("%s; it is left off the class path", libkjvm_error());
			error = 0;
		}
		manifest_free(&manifest);
	}
	drop_unread_jars(mounts);
	strings_free(&followed);
	return error;
}

int mounts_find_source(const struct mounts *mounts, const char *path, char source[PATH_MAX])
{
	const struct mount *best = NULL;
	char plain[PATH_MAX];

	/*
	 * The kernel should never send "." or "..", but check, since those could leave the mount.
	 */
	if (path_resolve(plain, "/", path) || strcmp(plain, path))
		return fail(-EACCES, "the VM asked for %s, which is no plain path", path);
	for (size_t i = 0; i < mounts->count; i++) {
		const struct mount *mount = &mounts->item[i];

		if (mount->is_folder && path_within(path, mount->path) &&
		    (!best || strlen(mount->path) > strlen(best->path)))
			best = mount;
	}
	if (!best)
		return fail(-EACCES, "the VM asked for %s, which is not on its class path", path);
	return path_join(source, best->source, path_within(path, best->path));
}

void mounts_free(struct mounts *mounts)
{
	for (size_t i = 0; i < mounts->count; i++)
		mount_free(&mounts->item[i]);
	free(mounts->item);
	*mounts = (struct mounts){};
}
