// SPDX-License-Identifier: GPL-2.0
/* Submitting the class library, and asking which one the kernel has. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "api.h"
#include "common/api_jar.h"
#include "common/jdk.h"
#include "common/modules.h"
#include "lib/device/batch.h"
#include "library.h"
#include "reduce.h"

/* The module keeps an identity text for the library. These are its lines, in order. */
enum { VERSION, RUNTIME_VERSION, DATE, IMAGE_STAMP, API_STAMP, API_PATH };

#define STAMP_SIZE 64

/* Writes a text that changes whenever the file does. It is "none" if there is no such file. */
static const char *stamp_of(const char *path, char stamp[STAMP_SIZE])
{
	struct stat status;

	if (stat(path, &status))
		return strcpy(stamp, "none");
	snprintf(stamp, STAMP_SIZE, "%jd %jd.%09ld", (intmax_t)status.st_size,
		 (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
	return stamp;
}

static int write_identity(const struct jdk *jdk, const char *image, struct buffer *identity)
{
	char api[PATH_MAX], image_stamp[STAMP_SIZE], api_stamp[STAMP_SIZE];
	int error = api_jar_find(api);

	if (error)
		return error;
	buffer_add_text(identity, jdk->version);
	buffer_join(identity, "\n", jdk->runtime_version);
	buffer_join(identity, "\n", jdk->date);
	buffer_join(identity, "\n", stamp_of(image, image_stamp));
	buffer_join(identity, "\n", stamp_of(api, api_stamp));
	buffer_join(identity, "\n", api);
	return buffer_check(identity);
}

static int query_library(struct libkjvm *kjvm, struct libkjvm_library_info *info,
			 struct reply *reply)
{
	enum { IDENTITY, JAVA_HOME, MODULES, NR_ANSWERS };
	struct strings *identity = &reply->list[0], *modules = &reply->list[1];
	struct kjvm_ioc_library_query library = {};
	int error;

	error = query(kjvm, KJVM_IOC_LIBRARY_QUERY, &library.request, &library.identity,
		      NR_ANSWERS, reply);
	if (error)
		return error;
	strings_split(identity, reply->answer[IDENTITY].data, '\n');
	unpack_strings(&reply->answer[MODULES], modules);
	*info = (struct libkjvm_library_info){
		.java_home = reply->answer[JAVA_HOME].data,
		.version = identity->count > VERSION ? identity->item[VERSION] : "",
		.runtime_version = identity->count > RUNTIME_VERSION ?
				   identity->item[RUNTIME_VERSION] : "",
		.date = identity->count > DATE ? identity->item[DATE] : "",
		.modules = public_list(modules),
		.memory = library.memory,
	};
	return strings_check(identity) ?: strings_check(modules);
}

int libkjvm_library_info(struct libkjvm *kjvm, const struct libkjvm_library_info **info)
{
	*info = &kjvm->library;
	return query_library(kjvm, &kjvm->library, &kjvm->library_reply);
}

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

static int submit(struct libkjvm *kjvm, const struct jdk *jdk, const struct strings *modules,
		  const struct reduced_image *image, const struct batch *files,
		  const struct buffer *identity)
{
	struct kjvm_ioc_library_submit library = {
		.identity = of_buffer(identity),
		.java_home = of_text(jdk->home),
		.image = of_buffer(&image->pieces),
		.names = of_buffer(&image->names),
		.classes = of_buffer(&image->classes),
		.files = of_buffer(&files->specs),
	};
	struct buffer names = {};
	int error;

	pack_strings(modules, &names);
	library.modules = of_buffer(&names);
	error = buffer_check(&names) ?: request(kjvm, KJVM_IOC_LIBRARY_SUBMIT, &library.request);
	buffer_free(&names);
	return error;
}

/* Returns the allowed modules among the space-separated @names, which it overwrites. */
static uint32_t allowed_among(char *names)
{
	uint32_t set = 0;

	while (names)
		set |= modules_named(strsep(&names, " "));
	return set;
}

/* Loads all the allowed modules that the JDK has, and fails unless @required are among them. */
static int load(struct libkjvm *kjvm, const char *java_home, uint32_t required)
{
	struct reduced_image reduced = {};
	struct strings modules = {};
	struct jimage image = {};
	struct batch files = {};
	struct buffer api = {}, identity = {};
	char path[PATH_MAX];
	struct jdk jdk;
	int error;

	error = jdk_find(&jdk, java_home);
	if (error)
		return error;
	modules_list(required | allowed_among(jdk.modules), &modules);
	error = strings_check(&modules) ?: path_join(path, jdk.home, "lib/modules");
	/* The stamps come first, so that a file which changes meanwhile is loaded again. */
	error = error ?: write_identity(&jdk, path, &identity);
	error = error ?: jimage_open(&image, path);
	error = error ?: jimage_reduce(&image, &modules, &reduced);
	error = error ?: api_add(&api, &reduced, &modules);
	error = error ?: add_data_files(&jdk, &files);
	error = error ?: submit(kjvm, &jdk, &modules, &reduced, &files, &identity);

	batch_free(&files);
	reduced_image_free(&reduced);
	buffer_free(&api);
	buffer_free(&identity);
	jimage_close(&image);
	strings_free(&modules);
	return error;
}

/* The module gives EPERM for other reasons too, such as a locked-down kernel, where root fails. */
static bool library_needs_root(int error)
{
	return error == -EPERM && after_prefix(libkjvm_error(), "only root ");
}

int libkjvm_library_load(struct libkjvm *kjvm, const char *java_home, const char *modules)
{
	uint32_t set = BASIC_MODULES;
	int error = modules_add(&set, modules ?: "") ?: load(kjvm, java_home, set);

	if (library_needs_root(error))
		fail(error, "only root may load the class library, since every VM trusts it");
	return error;
}

/*
 * Submits an empty library. The module checks the caller's rights before it looks at the request,
 * so EINVAL means that the caller has passed that check.
 */
int libkjvm_library_may_load(struct libkjvm *kjvm)
{
	struct kjvm_ioc_library_submit nothing = {};
	int error = request(kjvm, KJVM_IOC_LIBRARY_SUBMIT, &nothing.request);

	if (error == -EINVAL)
		return 1;
	return library_needs_root(error) ? 0 : error;
}

static int ask_for_root(uint32_t loaded, uint32_t wanted)
{
	struct buffer missing = {};

	modules_join(wanted & ~loaded, ", ", &missing);
	fail(-ENOPKG, "the kernel%s%s, and only root may load it; as root, run 'kjvm library load'",
	     loaded ? "'s class library lacks " : " has no class library yet",
	     loaded ? buffer_text(&missing) : "");
	buffer_free(&missing);
	return -ENOPKG;
}

int library_provide(struct libkjvm *kjvm, uint32_t modules)
{
	struct libkjvm_library_info library = {};
	struct reply reply = {};
	uint32_t loaded = 0;
	int error;

	error = query_library(kjvm, &library, &reply);
	for (size_t i = 0; !error && library.modules[i]; i++)
		loaded |= modules_named(library.modules[i]);
	if (!error || error == -ENOPKG)
		error = load(kjvm, library.java_home, modules);
	reply_free(&reply);
	return library_needs_root(error) ? ask_for_root(loaded, modules) : error;
}

/* Whether a file that the library was made from has changed. Without stamps nobody can tell. */
static bool is_outdated(const char *java_home, const struct strings *identity)
{
	char image[PATH_MAX], stamp[STAMP_SIZE];

	if (identity->count <= API_PATH || path_join(image, java_home, "lib/modules"))
		return false;
	return strcmp(stamp_of(image, stamp), identity->item[IMAGE_STAMP]) ||
	       strcmp(stamp_of(identity->item[API_PATH], stamp), identity->item[API_STAMP]);
}

/* Keeps to the same JDK, unless the upgrade has removed that. */
static int load_again(struct libkjvm *kjvm, const char *java_home)
{
	struct jdk jdk;

	return load(kjvm, jdk_find(&jdk, java_home) ? NULL : java_home, BASIC_MODULES);
}

void library_refresh(struct libkjvm *kjvm)
{
	struct libkjvm_library_info library = {};
	struct reply reply = {};

	if (!query_library(kjvm, &library, &reply) &&
	    is_outdated(library.java_home, &reply.list[0]) && libkjvm_library_may_load(kjvm) > 0 &&
	    load_again(kjvm, library.java_home))
		warning("the JDK or kjvm has changed, but the old class library stays: %s",
			libkjvm_error());
	reply_free(&reply);
}
