/* SPDX-License-Identifier: GPL-2.0 */
/* Running a class file that is named by its path. */
#ifndef KJVM_CLI_CLASSFILE_H
#define KJVM_CLI_CLASSFILE_H

#include "common/buffer.h"
#include "scratch.h"

/*
 * Adds the class's name to @name, and to @root the folder in which a class loader finds it. If its
 * path does not match its name, that is a new @scratch.
 */
int class_file_locate(const char *path, struct scratch *scratch, struct buffer *name,
		      struct buffer *root);

#endif
