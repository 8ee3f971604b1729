/* SPDX-License-Identifier: GPL-2.0 */
/* Expanding the wildcards in a class path. */
#ifndef KJVM_WILDCARDS_H
#define KJVM_WILDCARDS_H

#include "buffer.h"

/* Adds the entries of @path to @entries, with each that ends in "*" replaced by its jars. */
int class_path_expand(const char *path, struct strings *entries);

#endif
