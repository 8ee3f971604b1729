/* SPDX-License-Identifier: GPL-2.0 */
/* A jimage reduced to some of its modules. */
#ifndef LIBKJVM_REDUCE_H
#define LIBKJVM_REDUCE_H

#include "jimage.h"
#include "uapi/kjvm.h"

/*
 * The reduced image is its @pieces, end to end. They point into this structure and into the
 * mapping of the original, which must outlive it.
 */
struct reduced_image {
	struct buffer pieces;	/* of struct kjvm_buffer */
	struct buffer classes;	/* of struct kjvm_class_spec; module-info is not a class */
	struct buffer names;

	/* The rewritten parts. */
	struct jimage_header header;
	struct buffer offsets;
	struct buffer locations;
	struct buffer folders;
};

int jimage_reduce(const struct jimage *image, const struct strings *modules,
		  struct reduced_image *reduced);
void reduced_image_free(struct reduced_image *reduced);

#endif
