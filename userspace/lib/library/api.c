// SPDX-License-Identifier: GPL-2.0
/*
 * Adding the script API to the class library. Its jar is built without compression, so the index
 * can point straight into it, and libzip need not be loaded.
 */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api.h"

/* Classes under this folder of the jar belong to java.base. */
#define BASE_FOLDER "META-INF/java.base/"

#define ENTRY_MAGIC	"PK\3\4"
#define DIRECTORY_MAGIC	"PK\1\2"

/* What comes before each file of a zip archive; little-endian. */
struct __attribute__((packed)) zip_entry {
	char magic[4];
	uint16_t version, flags, method, time, date;
	uint32_t crc, stored_size, size;
	uint16_t name_size, extra_size;
	char name[];
};

static bool find_own_folder(char folder[PATH_MAX])
{
	struct link_map *object;
	Dl_info info;

	/* The program itself has no name there. */
	if (!dladdr1(find_own_folder, &info, (void **)&object, RTLD_DL_LINKMAP) ||
	    !realpath(*object->l_name ? object->l_name : "/proc/self/exe", folder))
		return false;
	path_to_parent(folder);
	return true;
}

bool api_find(char path[PATH_MAX])
{
	static const char *const places[] = {
		API_JAR, "../share/kjvm/" API_JAR, "../../share/kjvm/" API_JAR,
	};
	char folder[PATH_MAX];

	if (!find_own_folder(folder))
		return false;
	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (!path_resolve(path, folder, places[i]) && !access(path, R_OK))
			return true;
	return false;
}

static void index_entry(struct reduced_image *image, const struct zip_entry *entry, size_t offset,
			size_t module)
{
	char file[PATH_MAX] = "";
	struct kjvm_class_spec class = {
		.name_offset = image->names.size,
		.offset = offset,
		.size = le32toh(entry->size),
	};
	const char *name;

	if (le16toh(entry->name_size) < sizeof(file))
		memcpy(file, entry->name, le16toh(entry->name_size));
	if (!has_suffix(file, ".class"))
		return;
	name = after_prefix(file, BASE_FOLDER);
	class.module = name ? 0 : module;
	name = name ?: file;
	class.name_size = strlen(name) - strlen(".class");
	buffer_add(&image->names, name, class.name_size);
	buffer_add(&image->classes, &class, sizeof(class));
}

static size_t image_size(const struct reduced_image *image)
{
	const struct kjvm_buffer *pieces = (const struct kjvm_buffer *)image->pieces.data;
	size_t size = 0;

	for (size_t i = 0; i < image->pieces.size / sizeof(*pieces); i++)
		size += pieces[i].size;
	return size;
}

/* Returns whether the jar is whole and uncompressed. */
static bool index_jar(const struct mapping *jar, struct reduced_image *image, size_t module)
{
	size_t start = image_size(image), at = 0;

	while (at + sizeof(struct zip_entry) <= jar->size) {
		const struct zip_entry *entry = (const struct zip_entry *)(jar->data + at);
		size_t contents = at + sizeof(*entry) + le16toh(entry->name_size) +
				  le16toh(entry->extra_size);

		if (memcmp(entry->magic, ENTRY_MAGIC, sizeof(entry->magic)))
			return !memcmp(entry->magic, DIRECTORY_MAGIC, sizeof(entry->magic));
		at = contents + le32toh(entry->size);
		if (entry->method || at > jar->size)
			break;
		index_entry(image, entry, start + contents, module);
	}
	return false;
}

int api_add(struct mapping *jar, struct reduced_image *image, struct strings *modules)
{
	struct kjvm_buffer piece;
	char path[PATH_MAX];
	int error;

	if (!api_find(path)) {
		warning("the library will lack the script API: no %s is beside this program, %s",
			API_JAR, "or in ../share/kjvm from there");
		return 0;
	}
	error = file_map(path, jar);
	if (error)
		return error;
	if (!index_jar(jar, image, modules->count))
		return fail(-EINVAL, "%s is damaged or was repacked; use the one that make builds",
			    path);
	piece = (struct kjvm_buffer){ (uintptr_t)jar->data, jar->size };
	buffer_add(&image->pieces, &piece, sizeof(piece));
	strings_add(modules, API_MODULE);
	return buffer_check(&image->pieces) ?: buffer_check(&image->classes) ?:
	       buffer_check(&image->names) ?: strings_check(modules);
}
