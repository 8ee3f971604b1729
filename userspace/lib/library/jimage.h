/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The jimage format of a JDK's lib/modules. In the host's byte order:
 *
 *	header
 *	redirect[table_length]	a perfect hash from a name to a slot
 *	offsets[table_length]	for each slot, where its location starts
 *	locations		each a resource's name, and where its bytes are
 *	strings
 *	contents
 */
#ifndef LIBKJVM_JIMAGE_H
#define LIBKJVM_JIMAGE_H

#include <stdint.h>

#include "common/buffer.h"
#include "common/file.h"

struct jimage_header {
	uint32_t magic;
	uint32_t version;
	uint32_t flags;
	uint32_t resource_count;
	uint32_t table_length;
	uint32_t locations_size;
	uint32_t strings_size;
};

/* The resource /@module/@parent/@base.@extension. These four are offsets of strings. */
union jimage_location {
	struct {
		uint32_t end;
		uint32_t module;
		uint32_t parent;
		uint32_t base;
		uint32_t extension;
		uint32_t offset;
		uint32_t compressed_size;
		uint32_t size;
	};
	uint32_t attribute[8];
};

struct jimage {
	char path[PATH_MAX];
	struct mapping file;
	const struct jimage_header *header;
	const uint32_t *redirect;
	const uint32_t *offsets;
	const unsigned char *locations;
	const char *strings;
	const unsigned char *contents;
	size_t contents_size;
};

int jimage_open(struct jimage *image, const char *path);
void jimage_close(struct jimage *image);

/* Decodes and checks the location at *@offset, and moves *@offset past it. */
int jimage_read_location(const struct jimage *image, uint32_t *offset,
			 union jimage_location *location);
void jimage_write_location(struct buffer *locations, const union jimage_location *location);

int jimage_fail_damaged(const struct jimage *image);

#endif
