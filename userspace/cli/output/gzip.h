/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compressing a heap dump as HotSpot does. Each MiB becomes a gzip member of its own, and the first
 * member's comment gives that size. Any reader of gzip can read the file, and one that knows the
 * comment can also seek in it.
 */
#ifndef KJVM_GZIP_H
#define KJVM_GZIP_H

#include <stdint.h>

#define ZLIB_CONST
#include <zlib.h>

struct gzip {
	z_stream stream;
	gz_header first_header;
	int descriptor;
	uint64_t written;
};

/* Each returns 0 or a negative errno, and sets no error text. @level is from 1 to 9. */
int gzip_open(struct gzip *gzip, int descriptor, int level);
int gzip_write(struct gzip *gzip, const void *bytes, size_t size);
int gzip_finish(struct gzip *gzip);

/* Leaves the descriptor open. A zeroed @gzip may be closed too. */
void gzip_close(struct gzip *gzip);

#endif
