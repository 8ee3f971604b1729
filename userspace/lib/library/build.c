// SPDX-License-Identifier: GPL-2.0
/* Gathering the parts of the class library, in the form that the device takes. */
#include "api.h"
#include "build.h"
#include "common/modules.h"
#include "identity.h"
#include "lib/device/handle.h"

static int add_data_files(const struct jdk *jdk, struct batch *batch)
{
	struct strings names = {};
	int error = jdk_list_data_files(jdk, &names);

	for (size_t i = 0; i < names.count && !error; i++) {
		char path[PATH_MAX];

		error = path_join(path, jdk->home, names.item[i]);
		error = error ?: batch_add_file(batch, path, path);
	}
	strings_free(&names);
	return error;
}

static uint32_t allowed_modules_of(const struct jdk *jdk)
{
	char copy[sizeof(jdk->modules)], *names = strcpy(copy, jdk->modules);
	uint32_t set = 0;

	while (names)
		set |= modules_named(strsep(&names, " "));
	return set;
}

int library_build(struct built_library *library, const struct jdk *jdk, uint32_t required)
{
	struct strings modules = {};
	char path[PATH_MAX];
	int error;

	*library = (struct built_library){};
	modules_list(required | allowed_modules_of(jdk), &modules);
	error = strings_check(&modules) ?: path_join(path, jdk->home, JDK_IMAGE);
	/* The stamps come first, so that a file which changes meanwhile is loaded again. */
	error = error ?: identity_write(jdk, &library->identity);
	error = error ?: jimage_open(&library->image, path);
	error = error ?: jimage_reduce(&library->image, &modules, &library->reduced);
	error = error ?: api_add(&library->api, &library->reduced, &modules);
	error = error ?: add_data_files(jdk, &library->files);
	pack_strings(&modules, &library->module_names);
	strings_free(&modules);

	library->parts = (struct kjvm_ioc_library_submit){
		.identity = of_buffer(&library->identity),
		.java_home = of_text(jdk->home),
		.modules = of_buffer(&library->module_names),
		.image = of_buffer(&library->reduced.pieces),
		.names = of_buffer(&library->reduced.names),
		.classes = of_buffer(&library->reduced.classes),
		.files = of_buffer(&library->files.specs),
	};
	return error ?: buffer_check(&library->module_names);
}

void built_library_free(struct built_library *library)
{
	batch_free(&library->files);
	reduced_image_free(&library->reduced);
	buffer_free(&library->api);
	buffer_free(&library->identity);
	buffer_free(&library->module_names);
	jimage_close(&library->image);
}
