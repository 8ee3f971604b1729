/* SPDX-License-Identifier: GPL-2.0 */
/* A file that gets its name only when it is complete. Only its owner can read it. */
#ifndef KJVM_NEW_FILE_H
#define KJVM_NEW_FILE_H

#include <limits.h>
#include <stdbool.h>

struct new_file {
	int descriptor;
	const char *path;
	bool overwrites;
	bool is_in_place;		/* a pipe or a device, which is simply written to */
	char temporary[PATH_MAX];	/* its name meanwhile, if it needs one */
};

/* Fails if @path exists, unless it is to be overwritten. Close @file even then. */
int new_file_open(struct new_file *file, const char *path, bool overwrite);
int new_file_publish(struct new_file *file);

/* Discards the file, unless it has been published. */
void new_file_close(struct new_file *file);

#endif
