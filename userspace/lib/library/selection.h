/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a module's resources go into the class library. */
#ifndef LIBKJVM_SELECTION_H
#define LIBKJVM_SELECTION_H

#include <stdbool.h>

/* @folder is a package with slashes, or "", and @base is a file's name without its extension. */
bool selection_keeps(const char *module, const char *folder, const char *base);

#endif
