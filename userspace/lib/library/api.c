// SPDX-License-Identifier: GPL-2.0
/* Adding the script API to the class library: its classes go behind the JDK's image. */
#include <string.h>

#include "api.h"
#include "common/api_jar.h"
#include "lib/classpath/jar.h"

/* A subfolder of this one holds the classes that kjvm adds to the JDK's module of that name. */
#define PATCHES "META-INF/"

struct api_classes {
	struct reduced_image *image;
	struct buffer *bytes;
	size_t start;		/* the offset in the image at which @bytes will lie */
	const struct strings *modules;	/* the JDK's; the API's module comes after them */
};

static int add_class(const char *file, const struct buffer *contents, void *context)
{
	const char *patch = after_prefix(file, PATCHES), *name = file;
	struct api_classes *api = context;
	struct kjvm_class_spec class = {
		.module = api->modules->count,
		.name_offset = api->image->names.size,
		.offset = api->start + api->bytes->size,
		.size = contents->size,
	};

	if (!has_suffix(name, ".class"))
		return 0;
	if (patch) {
		class.module = 0;
		while (class.module < api->modules->count &&
		       !path_within(patch, api->modules->item[class.module]))
			class.module++;
		if (class.module == api->modules->count)
			return 0;
		name = strchr(patch, '/') + 1;
	}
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
	struct api_classes api = { image, bytes, image_size(image), modules };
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
