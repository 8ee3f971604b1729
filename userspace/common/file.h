/* SPDX-License-Identifier: GPL-2.0 */
/* The host's files and their names. */
#ifndef KJVM_FILE_H
#define KJVM_FILE_H

#include <limits.h>
#include <stddef.h>
#include <sys/stat.h>

#include "buffer.h"

struct mapping {
	const unsigned char *data;
	size_t size;
	struct stat status;
};

/* Maps a regular file. An empty one has no @data. */
int file_map(const char *path, struct mapping *mapping);
void file_unmap(struct mapping *mapping);

/* Adds to @contents all that can be read from @path, which may be a pipe. */
int file_read(const char *path, struct buffer *contents);

/* The same for a file that is open. @path is only for the error's text. */
int file_read_descriptor(int descriptor, const char *path, struct buffer *contents);

/* Compares two of the times in a struct stat. */
static inline bool is_later(struct timespec time, struct timespec other)
{
	return time.tv_sec != other.tv_sec ? time.tv_sec > other.tv_sec :
					     time.tv_nsec > other.tv_nsec;
}

/* Writes all of @bytes, waiting if it has to. Returns 0 or -errno, and sets no error text. */
int write_fully(int descriptor, const void *bytes, size_t size);

/* Adds the names in a folder to @names, in the file system's order and without "." and "..". */
int folder_list(const char *path, struct strings *names);

int path_join(char joined[PATH_MAX], const char *folder, const char *name);

/*
 * Resolves @path against the absolute @folder, and removes "." and ".." without looking at the file
 * system. A VM resolves paths in the same way, since its file tree has no symbolic links.
 */
int path_resolve(char resolved[PATH_MAX], const char *folder, const char *path);

/* Cuts the last name off an absolute path. The parent of "/" is "/". */
void path_to_parent(char *path);

/* Returns @path relative to @folder ("" for the folder itself), or NULL if it lies outside. */
const char *path_within(const char *path, const char *folder);

#endif
