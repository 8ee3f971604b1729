// SPDX-License-Identifier: GPL-2.0
/* Reading a jimage file. Whatever this hands out lies inside the file. */
#include <errno.h>
#include <stdio.h>

#include "jimage.h"

#define JIMAGE_MAGIC 0xcafedada
#define JIMAGE_VERSION 0x00010000

/* An attribute is a byte of (kind << 3 | length - 1), then its value in big-endian order. */
#define KIND_SHIFT 3
#define LENGTH_MASK 7

int jimage_fail_damaged(const struct jimage *image)
{
	return fail(-EINVAL, "%s is damaged; reinstall the JDK", image->path);
}

static int find_tables(struct jimage *image)
{
	const struct jimage_header *header = (const void *)image->file.data;
	uint64_t index_size;

	if (image->file.size < sizeof(*header) || header->magic != JIMAGE_MAGIC ||
	    header->version != JIMAGE_VERSION)
		return fail(-EINVAL, "%s is not a jimage of version 1.0; reinstall the JDK",
			    image->path);
	index_size = sizeof(*header) + 2 * sizeof(uint32_t) * header->table_length +
		     header->locations_size + header->strings_size;
	if (index_size > image->file.size || image->file.size > INT32_MAX || !header->strings_size)
		return jimage_fail_damaged(image);

	image->header = header;
	image->redirect = (const uint32_t *)(header + 1);
	image->offsets = image->redirect + header->table_length;
	image->locations = (const unsigned char *)(image->offsets + header->table_length);
	image->strings = (const char *)image->locations + header->locations_size;
	image->contents = image->file.data + index_size;
	image->contents_size = image->file.size - index_size;
	return image->strings[header->strings_size - 1] ? jimage_fail_damaged(image) : 0;
}

int jimage_open(struct jimage *image, const char *path)
{
	int error;

	snprintf(image->path, sizeof(image->path), "%s", path);
	error = file_map(path, &image->file) ?: find_tables(image);
	if (error)
		jimage_close(image);
	return error;
}

void jimage_close(struct jimage *image)
{
	file_unmap(&image->file);
}

static bool is_inside(const struct jimage *image, const union jimage_location *location)
{
	uint32_t strings_size = image->header->strings_size;

	return location->module < strings_size && location->parent < strings_size &&
	       location->base < strings_size && location->extension < strings_size &&
	       (uint64_t)location->offset + (location->compressed_size ?: location->size) <=
	       image->contents_size;
}

int jimage_read_location(const struct jimage *image, uint32_t *offset,
			 union jimage_location *location)
{
	uint32_t at = *offset, size = image->header->locations_size;

	*location = (union jimage_location){};
	while (at < size) {
		unsigned int kind = image->locations[at] >> KIND_SHIFT;
		unsigned int length = (image->locations[at++] & LENGTH_MASK) + 1;
		uint32_t value = 0;

		if (!kind) {
			*offset = at;
			return is_inside(image, location) ? 0 : jimage_fail_damaged(image);
		}
		if (kind >= COUNT_OF(location->attribute) || length > sizeof(value) ||
		    length > size - at)
			break;
		while (length--)
			value = value << 8 | image->locations[at++];
		location->attribute[kind] = value;
	}
	return jimage_fail_damaged(image);
}

void jimage_write_location(struct buffer *locations, const union jimage_location *location)
{
	unsigned char bytes[COUNT_OF(location->attribute) * (1 + sizeof(uint32_t))], *at = bytes;

	for (unsigned int kind = 1; kind < COUNT_OF(location->attribute); kind++) {
		uint32_t value = location->attribute[kind];
		int top_byte;

		if (!value)
			continue;
		top_byte = (31 - __builtin_clz(value)) / 8;
		*at++ = kind << KIND_SHIFT | top_byte;
		for (int i = top_byte; i >= 0; i--)
			*at++ = value >> 8 * i;
	}
	*at++ = 0;
	buffer_add(locations, bytes, at - bytes);
}
