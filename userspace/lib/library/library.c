// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping the kernel's class library loaded and up to date. It is built from the JDK each time,
 * unless the kernel wants a signature: then it comes from the file that was signed.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "build.h"
#include "common/modules.h"
#include "identity.h"
#include "library.h"
#include "packed.h"
#include "updater.h"

#define SIGN_CURE "as root, run 'kjvm library sign'"

enum answer { IDENTITY, JAVA_HOME, MODULES, NR_ANSWERS };

static int query_library(struct libkjvm *kjvm, struct libkjvm_library_info *info,
			 struct reply *reply)
{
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

static uint32_t set_of(const char *const *modules)
{
	uint32_t set = 0;

	while (modules && *modules)
		set |= modules_named(*modules++);
	return set;
}

/* Finds the JDK at @home again. If there is none, as after an upgrade, it takes the usual one. */
static int find_same_jdk(struct jdk *jdk, const char *home)
{
	return home && !jdk_find(jdk, home) ? 0 : jdk_find(jdk, NULL);
}

/* Returns the JDK that the caller has asked for, or NULL. */
static const char *chosen_home(const char *java_home)
{
	const char *home = java_home ?: getenv("JAVA_HOME");

	return home && *home ? home : NULL;
}

/* The module gives EPERM for other reasons too, such as a missing capability, where root fails. */
static bool library_needs_root(int error)
{
	return error == -EPERM && after_prefix(libkjvm_error(), "only root ");
}

static int explain_root(int error)
{
	if (library_needs_root(error))
		fail(error, "only root may load the class library, since every VM trusts it");
	return error;
}

/* If so, the error text says why. It is false for a caller who may load no library at all. */
static bool needs_signature(struct libkjvm *kjvm)
{
	struct kjvm_ioc_library_load nothing = {};

	return request(kjvm, KJVM_IOC_LIBRARY_LOAD, &nothing.request) == -ENOKEY;
}

/* Comes right after needs_signature(), whose text stays if nothing has been signed. */
static int open_signed(struct packed_library *library)
{
	*library = (struct packed_library){};
	if (access(LIBKJVM_SIGNED_LIBRARY, F_OK))
		return -ENOKEY;
	return packed_open(library, LIBKJVM_SIGNED_LIBRARY);
}

static int check_signed(const struct packed_library *library, const char *java_home,
			uint32_t required)
{
	const char *home = buffer_text(&library->java_home);
	struct strings modules = {};
	struct jdk jdk;
	int error = java_home ? jdk_find(&jdk, java_home) : 0;

	if (!error && java_home && strcmp(jdk.home, home))
		return fail(-ENOKEY, "the signed class library is that of %s, not of %s; %s", home,
			    jdk.home, SIGN_CURE " with JAVA_HOME set");
	unpack_strings(&library->module_names, &modules);
	if (!error && required & ~set_of(public_list(&modules)))
		error = fail(-ENOENT, "the signed class library, from %s, lacks a module; %s", home,
			     SIGN_CURE " with JAVA_HOME set to a whole JDK");
	strings_free(&modules);
	return error;
}

/* Does not load it again if its identity is @loaded, which may be NULL. */
static int load_signed(struct libkjvm *kjvm, const char *java_home, uint32_t required,
		       const char *loaded)
{
	struct packed_library library;
	int error = open_signed(&library) ?: check_signed(&library, java_home, required);
	const char *identity = buffer_text(&library.identity);

	if (!error && (!loaded || strcmp(loaded, identity)))
		error = request(kjvm, KJVM_IOC_LIBRARY_LOAD, &library.load.request);
	if (!error && identity_is_outdated(buffer_text(&library.java_home), identity))
		warning("the JDK or kjvm has changed since the class library was signed; %s",
			SIGN_CURE);
	packed_close(&library);
	return error;
}

static int load_unsigned(struct libkjvm *kjvm, const struct jdk *jdk, uint32_t required)
{
	struct built_library library;
	int error = library_build(&library, jdk, required) ?:
		    request(kjvm, KJVM_IOC_LIBRARY_SUBMIT, &library.parts.request);

	built_library_free(&library);
	return error;
}

int libkjvm_library_load(struct libkjvm *kjvm, const char *java_home, const char *modules)
{
	uint32_t set = BASIC_MODULES;
	int error = modules_add(&set, modules ?: "");
	struct jdk jdk;

	if (error)
		return error;
	if (needs_signature(kjvm))
		return load_signed(kjvm, chosen_home(java_home), set, NULL);
	return explain_root(jdk_find(&jdk, java_home) ?: load_unsigned(kjvm, &jdk, set));
}

int libkjvm_library_load_file(struct libkjvm *kjvm, const char *path)
{
	struct packed_library library;
	int error = packed_open(&library, path) ?:
		    request(kjvm, KJVM_IOC_LIBRARY_LOAD, &library.load.request);

	packed_close(&library);
	return explain_root(error);
}

int libkjvm_library_pack(const char *java_home, int descriptor)
{
	struct built_library library = {};
	struct packed_library last = {};
	struct jdk jdk;
	int error;

	if (chosen_home(java_home) || packed_open(&last, LIBKJVM_SIGNED_LIBRARY))
		error = jdk_find(&jdk, java_home);
	else
		error = find_same_jdk(&jdk, buffer_text(&last.java_home));
	packed_close(&last);
	error = error ?: library_build(&library, &jdk, BASIC_MODULES) ?:
		packed_write(&library.parts, descriptor);
	built_library_free(&library);
	return error;
}

/*
 * Submits an empty library. The module checks the caller's rights before it looks at the request,
 * so EINVAL means that the caller has passed that check.
 */
int libkjvm_library_may_load(struct libkjvm *kjvm)
{
	struct kjvm_ioc_library_submit nothing = {};
	struct packed_library library;
	int error;

	if (needs_signature(kjvm)) {
		error = open_signed(&library);
		packed_close(&library);
		return error ?: 1;
	}
	error = request(kjvm, KJVM_IOC_LIBRARY_SUBMIT, &nothing.request);
	if (error == -EINVAL)
		return 1;
	return library_needs_root(error) ? 0 : error;
}

/**
 * struct loaded - the kernel's library
 * @reply: holds the texts
 * @java_home: NULL if there is none
 * @identity: likewise
 * @modules: the set that it has
 */
struct loaded {
	struct reply reply;
	const char *java_home, *identity;
	uint32_t modules;
};

/* It is no error if there is none. Free @loaded->reply even after a failure. */
static int find_loaded(struct libkjvm *kjvm, struct loaded *loaded)
{
	struct libkjvm_library_info info;
	int error;

	*loaded = (struct loaded){};
	error = query_library(kjvm, &info, &loaded->reply);
	if (error)
		return error == -ENOPKG ? 0 : error;
	loaded->java_home = info.java_home;
	loaded->identity = loaded->reply.answer[IDENTITY].data;
	loaded->modules = set_of(info.modules);
	return 0;
}

static bool is_outdated(const struct loaded *loaded)
{
	return loaded->identity && identity_is_outdated(loaded->java_home, loaded->identity);
}

/* @is_unattended means that root has not asked for this, and so may not know of the JDK's state. */
static int load_again(struct libkjvm *kjvm, const struct loaded *loaded, uint32_t required,
		      bool is_unattended)
{
	struct jdk jdk;

	if (needs_signature(kjvm))
		return load_signed(kjvm, NULL, required, loaded->identity);
	return find_same_jdk(&jdk, loaded->java_home) ?:
	       (is_unattended ? updater_check_jdk(&jdk) : 0) ?: load_unsigned(kjvm, &jdk, required);
}

int libkjvm_library_update(struct libkjvm *kjvm)
{
	struct loaded loaded;
	int error = find_loaded(kjvm, &loaded);

	if (!error && (!loaded.identity || is_outdated(&loaded)))
		error = load_again(kjvm, &loaded, BASIC_MODULES, true);
	reply_free(&loaded.reply);
	return explain_root(error);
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
	struct loaded loaded;
	int error = find_loaded(kjvm, &loaded) ?: load_again(kjvm, &loaded, modules, false);

	reply_free(&loaded.reply);
	return library_needs_root(error) ? ask_for_root(loaded.modules, modules) : error;
}

void library_refresh(struct libkjvm *kjvm)
{
	struct loaded loaded;

	if (!find_loaded(kjvm, &loaded) && (!loaded.identity || is_outdated(&loaded))) {
		int may_load = libkjvm_library_may_load(kjvm);

		if (!may_load)
			updater_ask();
		else if (loaded.identity &&
			 (may_load < 0 || load_again(kjvm, &loaded, BASIC_MODULES, false)))
			warning("the JDK or kjvm has changed, but the old class library stays: %s",
				libkjvm_error());
	}
	reply_free(&loaded.reply);
}
