/* SPDX-License-Identifier: GPL-2.0 */
/* java's @argfiles. */
#ifndef KJVM_ARGFILE_H
#define KJVM_ARGFILE_H

#include "common/buffer.h"

/* Adds the words in @text to @words. */
int argfile_parse(const char *text, size_t size, struct strings *words);
int argfile_read(const char *path, struct strings *words);

#endif
