/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's zlib interface, over the system's zlib. The two may compress to different bytes. */
#ifndef HOSTED_LINUX_ZLIB_H
#define HOSTED_LINUX_ZLIB_H

struct kernel_z_stream {
	const unsigned char *next_in;
	unsigned long avail_in;
	unsigned char *next_out;
	unsigned long avail_out;
	char *msg;
	void *workspace;
};

/* What the stand-in itself takes from the system's header. The values are the same. */
#ifndef ZLIB_H
#define z_stream		struct kernel_z_stream

#define Z_NO_FLUSH		0
#define Z_SYNC_FLUSH		2
#define Z_FULL_FLUSH		3
#define Z_FINISH		4

#define Z_OK			0
#define Z_STREAM_END		1
#define Z_BUF_ERROR		(-5)

#define Z_DEFAULT_COMPRESSION	(-1)
#define Z_HUFFMAN_ONLY		2
#define Z_DEFLATED		8
#define MAX_WBITS		15
#endif

#define DEF_MEM_LEVEL		8

int zlib_inflate_workspacesize(void);
int zlib_inflateInit2(struct kernel_z_stream *stream, int window_bits);
int zlib_inflate(struct kernel_z_stream *stream, int flush);
int zlib_inflateIncomp(struct kernel_z_stream *stream);
int zlib_inflateReset(struct kernel_z_stream *stream);

int zlib_deflate_workspacesize(int window_bits, int memory_level);
int zlib_deflateInit2(struct kernel_z_stream *stream, int level, int method, int window_bits,
		      int memory_level, int strategy);
int zlib_deflate(struct kernel_z_stream *stream, int flush);

#endif
