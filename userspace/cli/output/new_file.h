/* SPDX-License-Identifier: GPL-2.0 */
/* A file that gets its name only once it is whole. It is for its owner alone to read. */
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

/* What has not been published is gone. */
void new_file_close(struct new_file *file);

#endif
