// SPDX-License-Identifier: GPL-2.0
/* Writing gzip in blocks, with zlib. */
#include <errno.h>
#include <sys/param.h>

#include "common/file.h"
#include "gzip.h"

#define BLOCK_SIZE	1048576
#define BLOCK_COMMENT	"HPROF BLOCKSIZE=1048576"

/* zlib's default sizes. Adding 16 to the window's asks for gzip's header and trailer. */
#define WINDOW_BITS	(MAX_WBITS + 16)
#define MEMORY_LEVEL	8

int gzip_open(struct gzip *gzip, int descriptor, int level)
{
	*gzip = (struct gzip){
		.first_header.comment = (Bytef *)BLOCK_COMMENT,
		.descriptor = descriptor,
	};
	if (deflateInit2(&gzip->stream, level, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return -ENOMEM;
	deflateSetHeader(&gzip->stream, &gzip->first_header);
	return 0;
}

static int deflate_input(struct gzip *gzip, int flush)
{
	Bytef output[64 << 10];
	int error;

	do {
		gzip->stream.next_out = output;
		gzip->stream.avail_out = sizeof(output);
		deflate(&gzip->stream, flush);
		gzip->written += gzip->stream.next_out - output;
		error = write_fully(gzip->descriptor, output, gzip->stream.next_out - output);
	} while (!error && !gzip->stream.avail_out);
	return error;
}

int gzip_finish(struct gzip *gzip)
{
	int error = gzip->stream.total_in ? deflate_input(gzip, Z_FINISH) : 0;

	deflateReset(&gzip->stream);
	deflateSetHeader(&gzip->stream, NULL);
	return error;
}

int gzip_write(struct gzip *gzip, const void *bytes, size_t size)
{
	int error = 0;

	gzip->stream.next_in = bytes;
	while (!error && size) {
		gzip->stream.avail_in = MIN(size, BLOCK_SIZE - gzip->stream.total_in);
		size -= gzip->stream.avail_in;
		error = deflate_input(gzip, Z_NO_FLUSH);
		if (!error && gzip->stream.total_in == BLOCK_SIZE)
			error = gzip_finish(gzip);
	}
	return error;
}

void gzip_close(struct gzip *gzip)
{
	deflateEnd(&gzip->stream);
}
