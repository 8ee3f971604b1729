// SPDX-License-Identifier: GPL-2.0
/* Creating a VM and starting its program. */
#include <errno.h>
#include <unistd.h>

#include "bridge.h"
#include "common/file.h"
#include "common/modules.h"
#include "grants.h"
#include "launch.h"
#include "lib/library/library.h"
#include "supply.h"

/* Another launcher may replace the library between our loading it and our using it. */
#define MAX_LIBRARY_LOADS 4

static void pack_options(const struct libkjvm_launch *launch, struct buffer *packed)
{
	struct buffer modules = {};

	pack_strings(&launch->options, packed);
	modules_join(launch->modules & ~BASIC_MODULES, ",", &modules);
	if (modules.size) {
		buffer_add_text(packed, "--add-modules=");
		buffer_add(packed, modules.data, modules.size + 1);
	}
	packed->failed |= modules.failed;
	buffer_free(&modules);
}

int libkjvm_launch_vm_options(struct libkjvm_launch *launch, const char **options, size_t *size)
{
	struct buffer *packed = &launch->packed_options;

	buffer_free(packed);
	pack_options(launch, packed);
	*options = buffer_text(packed);
	*size = packed->size;
	return buffer_check(packed);
}

int libkjvm_create(struct libkjvm *kjvm, const struct libkjvm_launch *launch)
{
	struct kjvm_ioc_create create = {};
	struct buffer options = {};
	int error;

	pack_options(launch, &options);
	create.options = of_buffer(&options);
	error = buffer_check(&options);
	library_refresh(kjvm);
	for (int loads = 0; !error; loads++) {
		error = request(kjvm, KJVM_IOC_CREATE, &create.request);
		if (error != -ENOPKG || loads == MAX_LIBRARY_LOADS)
			break;
		error = library_provide(kjvm, launch->modules);
	}
	buffer_free(&options);
	if (error)
		return error;
	bridge_submit(kjvm, launch);
	exemptions_submit(kjvm, launch);
	return create.id;
}

/* What libkjvm_run() works out from a launch. */
struct program {
	const char *folder;		/* user.dir */
	char working_folder[PATH_MAX];
	struct buffer main_class;
	struct buffer class_path;
};

/* Takes a class's name as java does: with slashes for dots, and space around it. */
static void set_main_class(struct program *program, const char *name)
{
	size_t length;

	name += strspn(name, " \t");
	for (length = strlen(name); length && strchr(" \t", name[length - 1]);)
		length--;
	for (size_t i = 0; i < length; i++)
		buffer_add_byte(&program->main_class, name[i] == '/' ? '.' : name[i]);
}

static int read_main_manifest(const char *jar, const struct manifest *manifest,
			      struct program *program)
{
	static const char *const ignored[] = { "Add-Opens", "Add-Exports", "Launcher-Agent-Class" };

	set_main_class(program, manifest_get(manifest, "Main-Class") ?: "");
	if (manifest->lost_last_line)
		warning("the last line in the manifest of %s is ignored: it lacks a newline",
			jar);
	if (!program->main_class.size)
		return fail(-ENOEXEC, "no main manifest attribute, in %s; %s -cp %s CLASS", jar,
			    "give its manifest a Main-Class, or name the class with", jar);
	for (size_t i = 0; i < COUNT_OF(ignored); i++)
		if (manifest_get(manifest, ignored[i]))
			warning("%s in the manifest of %s is ignored: %s", ignored[i], jar,
				"nothing may open the JDK's modules in the kernel");
	return 0;
}

static int mount_jar(struct mounts *mounts, const char *jar, struct program *program)
{
	struct manifest manifest;
	int error;

	error = mounts_add_main_jar(mounts, program->folder, jar, &manifest);
	error = error ?: read_main_manifest(jar, &manifest, program);
	buffer_add_text(&program->class_path, jar);
	manifest_free(&manifest);
	return error;
}

static int mount_class_path(struct mounts *mounts, const struct libkjvm_launch *launch,
			    struct program *program)
{
	int error = 0;

	set_main_class(program, launch->main);
	if (!launch->class_path.count) {
		buffer_add_text(&program->class_path, ".");
		return mounts_add(mounts, program->folder, ".", false);
	}
	for (size_t i = 0; i < launch->class_path.count && !error; i++) {
		const char *entry = launch->class_path.item[i];

		buffer_add_text(&program->class_path, i ? ":" : "");
		buffer_add_text(&program->class_path, entry);
		error = mounts_add(mounts, program->folder, entry,
				   strings_contain(&launch->eager, entry));
	}
	return error;
}

static bool has_wide_names(const struct mounts *mounts, const struct program *program)
{
	for (size_t i = 0; i < mounts->count; i++)
		if (!is_ascii(mounts->item[i].path))
			return true;
	return !is_ascii(program->folder) || !is_ascii(buffer_text(&program->main_class));
}

/*
 * The user's properties come first, and java.class.path is the first that we add.
 * libkjvm_describe() relies on this order to tell which ones the user gave.
 */
static void pack_properties(const struct mounts *mounts, const struct libkjvm_launch *launch,
			    const struct program *program, struct buffer *packed)
{
	struct strings properties = {};
	struct buffer command = {};

	for (size_t i = 0; i < launch->properties.count; i++)
		strings_add(&properties, launch->properties.item[i]);
	buffer_add_text(&command, launch->main);
	for (size_t i = 0; i < launch->arguments.count; i++)
		buffer_join(&command, " ", launch->arguments.item[i]);

	strings_addf(&properties, CLASS_PATH_PROPERTY "=%s", buffer_text(&program->class_path));
	strings_addf(&properties, COMMAND_PROPERTY "=%s", buffer_text(&command));
	property_set_default(&properties, "sun.java.launcher", "SUN_STANDARD");
	property_set_default(&properties, "user.dir", program->folder);
	host_add_properties(&launch->locale, has_wide_names(mounts, program), &properties);

	pack_strings(&properties, packed);
	packed->failed |= command.failed;
	strings_free(&properties);
	buffer_free(&command);
}

static int start(struct libkjvm *kjvm, const struct libkjvm_launch *launch,
		 const struct program *program)
{
	struct buffer arguments = {}, properties = {};
	struct kjvm_ioc_run run = {};
	int error;

	pack_strings(&launch->arguments, &arguments);
	pack_properties(&kjvm->mounts, launch, program, &properties);
	run.main_class = of_buffer(&program->main_class);
	run.arguments = of_buffer(&arguments);
	run.properties = of_buffer(&properties);
	if (arguments.failed || properties.failed || program->main_class.failed ||
	    program->class_path.failed)
		error = fail_no_memory();
	else
		error = request(kjvm, KJVM_IOC_RUN, &run.request);
	buffer_free(&arguments);
	buffer_free(&properties);
	return error;
}

static int find_program(struct mounts *mounts, const struct libkjvm_launch *launch,
			struct program *program)
{
	if (!launch->main)
		return fail(-EINVAL, "the launch has neither a main class nor a jar");
	program->folder = property_get(&launch->properties, "user.dir") ?:
			  getcwd(program->working_folder, sizeof(program->working_folder));
	if (!program->folder)
		return fail_errno("cannot tell the working folder");
	if (launch->is_jar)
		return mount_jar(mounts, launch->main, program) ?: mounts_follow_jars(mounts);
	return mount_class_path(mounts, launch, program) ?: mounts_follow_jars(mounts);
}

int libkjvm_launch_locate(struct libkjvm_launch *launch, const char **main_class,
			  const char **class_path)
{
	struct buffer *name = &launch->found_main_class, *path = &launch->found_class_path;
	struct program program = {};
	struct mounts mounts = {};
	int error = find_program(&mounts, launch, &program);

	buffer_free(name);
	buffer_free(path);
	*name = program.main_class;
	for (size_t i = 0; i < mounts.count; i++)
		buffer_join(path, ":", mounts.item[i].source);
	*main_class = buffer_text(name);
	*class_path = buffer_text(path);
	buffer_free(&program.class_path);
	mounts_free(&mounts);
	return error ?: buffer_check(name) ?: buffer_check(path);
}

int libkjvm_run(struct libkjvm *kjvm, const struct libkjvm_launch *launch)
{
	struct program program = {};
	int error = find_program(&kjvm->mounts, launch, &program) ?:
		    grants_submit(kjvm, launch, program.folder) ?: supply_mounts(kjvm) ?:
		    start(kjvm, launch, &program);

	buffer_free(&program.main_class);
	buffer_free(&program.class_path);
	return error;
}
