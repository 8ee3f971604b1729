/* SPDX-License-Identifier: GPL-2.0 */
/* The main section of a jar's manifest. */
#ifndef LIBKJVM_MANIFEST_H
#define LIBKJVM_MANIFEST_H

#include "common/buffer.h"

struct manifest {
	struct strings headers;	/* "Name: value", with continuation lines joined */
	bool lost_last_line;	/* it had no line break, and so does not count */
};

/* Call manifest_free() even after a failure. */
int manifest_parse(struct manifest *manifest, const char *text, size_t size);

/* Returns the value of a header, or NULL. */
const char *manifest_get(const struct manifest *manifest, const char *name);

/* Adds the local paths in Class-Path to @paths, decoded. A folder's ends with a slash. */
int manifest_class_path(const struct manifest *manifest, struct strings *paths);
void manifest_free(struct manifest *manifest);

#endif
