// SPDX-License-Identifier: GPL-2.0
/* The kernel's zlib interface over the system's, which allocates from the caller's workspace. */

#define ZLIB_CONST
#include <zlib.h>

#include <linux/align.h>
#include <linux/crc32.h>
#include <linux/sizes.h>
#include <linux/zutil.h>

#define INFLATE_ARENA	(42 * SZ_1K)
#define DEFLATE_ARENA	(280 * SZ_1K)

struct workspace {
	z_stream stream;
	size_t used, size;
	unsigned char arena[] __aligned(16);
};

static void *take(void *opaque, unsigned int count, unsigned int size)
{
	struct workspace *workspace = opaque;
	size_t start = workspace->used, total = ALIGN((size_t)count * size, 16);

	if (total > workspace->size - start)
		return NULL;
	workspace->used += total;
	return workspace->arena + start;
}

static void keep(void *opaque, void *memory)
{
}

static z_stream *fresh_stream(struct kernel_z_stream *outer, size_t size)
{
	struct workspace *workspace = outer->workspace;

	*workspace = (struct workspace){
		.stream = { .zalloc = take, .zfree = keep, .opaque = workspace },
		.size = size,
	};
	return &workspace->stream;
}

static z_stream *stream_of(struct kernel_z_stream *outer)
{
	return &((struct workspace *)outer->workspace)->stream;
}

static int pump(struct kernel_z_stream *outer, int (*step)(z_stream *stream, int flush), int flush)
{
	z_stream *stream = stream_of(outer);
	int result;

	stream->next_in = outer->next_in;
	stream->avail_in = outer->avail_in;
	stream->next_out = outer->next_out;
	stream->avail_out = outer->avail_out;
	result = step(stream, flush);
	outer->next_in = stream->next_in;
	outer->avail_in = stream->avail_in;
	outer->next_out = stream->next_out;
	outer->avail_out = stream->avail_out;
	outer->msg = (char *)stream->msg;
	return result;
}

int zlib_inflate_workspacesize(void)
{
	return sizeof(struct workspace) + INFLATE_ARENA;
}

int zlib_inflateInit2(struct kernel_z_stream *stream, int window_bits)
{
	return inflateInit2(fresh_stream(stream, INFLATE_ARENA), window_bits);
}

int zlib_inflate(struct kernel_z_stream *stream, int flush)
{
	return pump(stream, inflate, flush);
}

int zlib_inflateIncomp(struct kernel_z_stream *stream)
{
	return inflateSetDictionary(stream_of(stream), stream->next_in, stream->avail_in);
}

int zlib_inflateReset(struct kernel_z_stream *stream)
{
	return inflateReset(stream_of(stream));
}

int zlib_deflate_workspacesize(int window_bits, int memory_level)
{
	return sizeof(struct workspace) + DEFLATE_ARENA;
}

int zlib_deflateInit2(struct kernel_z_stream *stream, int level, int method, int window_bits,
		      int memory_level, int strategy)
{
	return deflateInit2(fresh_stream(stream, DEFLATE_ARENA), level, method, window_bits,
			    memory_level, strategy);
}

int zlib_deflate(struct kernel_z_stream *stream, int flush)
{
	return pump(stream, deflate, flush);
}

unsigned long zlib_adler32(unsigned long adler, const unsigned char *bytes, unsigned int size)
{
	return adler32(adler, bytes, size);
}

u32 crc32_le(u32 crc, const unsigned char *bytes, size_t size)
{
	return ~crc32_z(~crc, bytes, size);
}
