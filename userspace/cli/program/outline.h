/* SPDX-License-Identifier: GPL-2.0 */
/* The top level of a Java source file. */
#ifndef KJVM_OUTLINE_H
#define KJVM_OUTLINE_H

#include "common/buffer.h"

/* Either is empty if there is no such class. */
struct outline {
	struct buffer first_class;	/* with its package */
	struct buffer public_class;	/* without */
	bool is_compact;		/* it has methods outside any class */
};

/* Whether the source is valid is for javac to say. */
int outline_scan(struct outline *outline, const char *source);
void outline_free(struct outline *outline);

#endif
