/* SPDX-License-Identifier: GPL-2.0 */
/* From the entries of a class path to the host's files that a VM may see. */
#ifndef LIBKJVM_CLASSPATH_H
#define LIBKJVM_CLASSPATH_H

#include <limits.h>

#include "common/buffer.h"
#include "manifest.h"

/*
 * A jar or folder that is at @source on the host, and that a VM sees at @path. The two differ if
 * the name on the class path leads through a symbolic link. The VM's tree has no links, so the file
 * must appear at the path that the VM gets by resolving the name as plain text.
 */
struct mount {
	char *path;
	char *source;
	bool is_folder;
	bool is_eager;
	bool is_read;	/* a jar whose manifest has been followed */
};

struct mounts {
	struct mount *item;
	size_t count;
};

/* Mounts an entry, relative to @folder. As with java, one that does not exist is no error. */
int mounts_add(struct mounts *mounts, const char *folder, const char *entry, bool is_eager);

/* Mounts the jar of -jar, and fails if it is broken. Free @manifest even after a failure. */
int mounts_add_main_jar(struct mounts *mounts, const char *folder, const char *jar,
			struct manifest *manifest);

/* Checks every jar, and mounts what its manifest refers to. A broken one is left out. */
int mounts_follow_jars(struct mounts *mounts);

/* Finds the host's name for a VM's @path. Fails with -EACCES unless it is in a mounted folder. */
int mounts_find_source(const struct mounts *mounts, const char *path, char source[PATH_MAX]);

void mounts_free(struct mounts *mounts);

#endif
