/* SPDX-License-Identifier: GPL-2.0 */
/* The folder in which a user's compiled programs are kept. Nobody else can have written to it. */
#ifndef KJVM_CACHE_FOLDER_H
#define KJVM_CACHE_FOLDER_H

#include "common/buffer.h"

/* Returns its descriptor, or -1 if this user can have no such folder. */
int cache_folder_open(void);

/* Adds the file @name to @contents, and marks it as used. Returns false if there is none. */
bool cache_folder_read(int folder, const char *name, struct buffer *contents);

/* Replaces the file @name at once, if it can, and removes those that were unused the longest. */
void cache_folder_write(int folder, const char *name, const struct buffer *contents);

#endif
