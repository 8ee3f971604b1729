// SPDX-License-Identifier: GPL-2.0
/* Writing and reading a packed class library. */
#include <endian.h>
#include <errno.h>

#include "lib/device/handle.h"
#include "packed.h"

#define SIGNATURE_MARK "~Module signature appended~\n"

/* What sign-file puts after the signature. */
struct trailer {
	uint8_t unused[8];
	uint32_t big_endian_size;
	char mark[sizeof(SIGNATURE_MARK) - 1];
};

static void *address_of(struct kjvm_buffer part)
{
	return (void *)(uintptr_t)part.address;
}

/* Appends @part, and returns where it is now. */
static struct kjvm_buffer put(struct buffer *out, struct kjvm_buffer part)
{
	struct kjvm_buffer place = { out->size, part.size };

	if (part.size)
		buffer_add(out, address_of(part), part.size);
	return place;
}

static struct kjvm_buffer put_image(struct buffer *out, struct kjvm_buffer array)
{
	const struct kjvm_buffer *pieces = address_of(array);
	struct kjvm_buffer whole = { out->size };

	for (size_t i = 0; i < array.size / sizeof(*pieces); i++)
		whole.size += put(out, pieces[i]).size;
	return put(out, of_bytes(&whole, sizeof(whole)));
}

static struct kjvm_buffer put_files(struct buffer *out, struct kjvm_buffer array)
{
	const struct kjvm_file_spec *specs = address_of(array);
	struct buffer moved = {};
	struct kjvm_buffer place;

	for (size_t i = 0; i < array.size / sizeof(*specs); i++) {
		struct kjvm_file_spec spec = specs[i];

		spec.path = put(out, spec.path);
		spec.data = put(out, spec.data);
		buffer_add(&moved, &spec, sizeof(spec));
	}
	out->failed |= moved.failed;
	place = put(out, of_buffer(&moved));
	buffer_free(&moved);
	return place;
}

int packed_write(const struct kjvm_ioc_library_submit *parts, int descriptor)
{
	struct kjvm_packed_library header = { KJVM_LIBRARY_MAGIC };
	struct buffer out = {};
	int error;

	buffer_extend(&out, sizeof(header));
	header.parts.identity = put(&out, parts->identity);
	header.parts.java_home = put(&out, parts->java_home);
	header.parts.modules = put(&out, parts->modules);
	header.parts.names = put(&out, parts->names);
	header.parts.classes = put(&out, parts->classes);
	header.parts.files = put_files(&out, parts->files);
	header.parts.image = put_image(&out, parts->image);
	error = buffer_check(&out);
	if (!error) {
		memcpy(out.data, &header, sizeof(header));
		error = write_fully(descriptor, out.data, out.size);
		if (error)
			fail(error, "cannot write the class library: %s", strerror(-error));
	}
	buffer_free(&out);
	return error;
}

static void split_off_signature(const struct mapping *file, struct kjvm_ioc_library_load *load)
{
	size_t size = file->size, signature_size = 0;
	struct trailer trailer;

	if (size >= sizeof(trailer)) {
		memcpy(&trailer, file->data + size - sizeof(trailer), sizeof(trailer));
		if (!memcmp(trailer.mark, SIGNATURE_MARK, sizeof(trailer.mark)) &&
		    be32toh(trailer.big_endian_size) <= size - sizeof(trailer)) {
			signature_size = be32toh(trailer.big_endian_size);
			size -= sizeof(trailer) + signature_size;
		}
	}
	load->library = of_bytes(file->data, size);
	load->signature = of_bytes(file->data + size, signature_size);
}

static bool copy_part(const struct mapping *file, struct kjvm_buffer part, struct buffer *copy)
{
	if (part.address > file->size || part.size > file->size - part.address)
		return false;
	buffer_add(copy, file->data + part.address, part.size);
	return true;
}

int packed_open(struct packed_library *library, const char *path)
{
	const struct mapping *file = &library->file;
	const struct kjvm_packed_library *header;
	int error;

	*library = (struct packed_library){};
	error = file_map(path, &library->file);
	if (error)
		return error;
	header = (const void *)file->data;
	if (file->size < sizeof(*header) ||
	    memcmp(header->magic, KJVM_LIBRARY_MAGIC, sizeof(header->magic)) ||
	    !copy_part(file, header->parts.identity, &library->identity) ||
	    !copy_part(file, header->parts.java_home, &library->java_home) ||
	    !copy_part(file, header->parts.modules, &library->module_names))
		return fail(-ENOEXEC, "%s is not a class library; 'kjvm library sign' makes one",
			    path);
	split_off_signature(file, &library->load);
	return buffer_check(&library->identity) ?: buffer_check(&library->java_home) ?:
	       buffer_check(&library->module_names);
}

void packed_close(struct packed_library *library)
{
	file_unmap(&library->file);
	buffer_free(&library->identity);
	buffer_free(&library->java_home);
	buffer_free(&library->module_names);
}
