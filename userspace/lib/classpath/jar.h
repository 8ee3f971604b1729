/* SPDX-License-Identifier: GPL-2.0 */
/* Checking a jar before it is submitted. */
#ifndef LIBKJVM_JAR_H
#define LIBKJVM_JAR_H

#include "manifest.h"

/*
 * Checks that @path is a zip archive within the limit on expansion, and reads its manifest, which
 * is empty if it has none.
 * Fails with -ELIBACC if libzip is missing. On failure too, @manifest needs manifest_free().
 */
int jar_read_manifest(const char *path, struct manifest *manifest);

#endif
