// SPDX-License-Identifier: GPL-2.0
/* Adding the script API to the class library: its classes go behind the JDK's image. */
#include <string.h>

#include "api.h"
#include "common/api_jar.h"
#include "lib/classpath/jar.h"

/* Classes under this folder of the jar belong to java.base, which is module 0. */
#define BASE_FOLDER "META-INF/java.base/"

struct api_classes {
	struct reduced_image *image;
	struct buffer *bytes;
	size_t start;		/* the offset in the image at which @bytes will lie */
	size_t module;		/* the index of the API's module */
};

static int add_class(const char *file, const struct buffer *contents, void *context)
{
	const char *in_base = after_prefix(file, BASE_FOLDER), *name = in_base ?: file;
	struct api_classes *api = context;
	struct kjvm_class_spec class = {
		.module = in_base ? 0 : api->module,
		.name_offset = api->image->names.size,
		.offset = api->start + api->bytes->size,
		.size = contents->size,
	};

	if (!has_suffix(name, ".class"))
		return 0;
	class.name_size = strlen(name) - strlen(".class");
	buffer_add(&api->image->names, name, class.name_size);
	buffer_add(&api->image->classes, &class, sizeof(class));
	buffer_add(api->bytes, contents->data, contents->size);
	return 0;
}

static size_t image_size(const struct reduced_image *image)
{
	const struct kjvm_buffer *pieces = (const struct kjvm_buffer *)image->pieces.data;
	size_t size = 0;

	for (size_t i = 0; i < image->pieces.size / sizeof(*pieces); i++)
		size += pieces[i].size;
	return size;
}

int api_add(struct buffer *bytes, struct reduced_image *image, struct strings *modules)
{
	struct api_classes api = { image, bytes, image_size(image), modules->count };
	struct kjvm_buffer piece;
	char path[PATH_MAX];
	int error = api_jar_find(path) ?: jar_read_entries(path, add_class, &api);

	if (error)
		return error;
	piece = (struct kjvm_buffer){ (uintptr_t)bytes->data, bytes->size };
	buffer_add(&image->pieces, &piece, sizeof(piece));
	strings_add(modules, API_MODULE);
	return buffer_check(bytes) ?: buffer_check(&image->pieces) ?:
	       buffer_check(&image->classes) ?: buffer_check(&image->names) ?:
	       strings_check(modules);
}
