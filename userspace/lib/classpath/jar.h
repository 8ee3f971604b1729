/* SPDX-License-Identifier: GPL-2.0 */
/* Reading jars on the host. */
#ifndef LIBKJVM_JAR_H
#define LIBKJVM_JAR_H

#include "manifest.h"

/*
 * Checks that @path is a zip archive within the limit on expansion, and reads its manifest, which
 * is empty if it has none. Call manifest_free() even after a failure.
 */
int jar_read_manifest(const char *path, struct manifest *manifest);

/* Returns 0 to go on, or fails. Its arguments are valid only during the call. */
typedef int (*jar_entry_fn)(const char *name, const struct buffer *contents, void *context);

int jar_read_entries(const char *path, jar_entry_fn visit, void *context);

#endif
