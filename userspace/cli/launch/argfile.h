/* SPDX-License-Identifier: GPL-2.0 */
/* java's @argfiles, and the values in a service file, which are split into words the same way. */
#ifndef KJVM_ARGFILE_H
#define KJVM_ARGFILE_H

#include "common/buffer.h"

/* A quote must be closed, and a no-break space separates words as a space does. */
#define ARGFILE_TYPED_BY_HAND	(1U << 0)
/* Refuses a word such as "color#1", whose end would be taken for a comment. */
#define ARGFILE_WHOLE_WORDS	(1U << 1)

/* Adds the words in @text to @words. On failure, @line is the number of the line at fault. */
int argfile_split(const char *text, size_t size, unsigned int flags, struct strings *words,
		  size_t *line);

/* The same for a file's contents. A refusal names the line. */
int argfile_parse(const char *text, size_t size, struct strings *words);
int argfile_read(const char *path, struct strings *words);

#endif
