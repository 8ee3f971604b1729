// SPDX-License-Identifier: GPL-2.0
/* Collecting what to run. Nothing here touches the device. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/modules.h"
#include "common/wildcards.h"
#include "launch.h"
#include "libkjvm.h"

int libkjvm_launch_new(struct libkjvm_launch **created)
{
	struct libkjvm_launch *launch = calloc(1, sizeof(*launch));

	*created = launch;
	if (!launch)
		return fail_no_memory();
	launch->modules = BASIC_MODULES;
	host_read_locale(&launch->locale);
	return 0;
}

void libkjvm_launch_free(struct libkjvm_launch *launch)
{
	if (!launch)
		return;
	strings_free(&launch->options);
	strings_free(&launch->properties);
	strings_free(&launch->class_path);
	strings_free(&launch->eager);
	strings_free(&launch->readable);
	strings_free(&launch->writable);
	strings_free(&launch->arguments);
	buffer_free(&launch->packed_options);
	buffer_free(&launch->found_main_class);
	buffer_free(&launch->found_class_path);
	free(launch->main);
	free(launch);
}

static int add_property(struct libkjvm_launch *launch, const char *property)
{
	const char *class_path = after_prefix(property, CLASS_PATH_PROPERTY "=");

	if (class_path) {
		strings_free(&launch->class_path);
		return libkjvm_launch_add_class_path(launch, class_path, 0);
	}
	if (!*property || *property == '=')
		return fail(-EINVAL, "-D%s names no property; write -Dname=value", property);
	if (after_prefix(property, "user.dir=") && !after_prefix(property, "user.dir=/"))
		return fail(-EINVAL, "-D%s: user.dir must be an absolute path", property);
	if (strchr(property, '='))
		host_decode(&launch->locale, property, &launch->properties);
	else
		strings_addf(&launch->properties, "%s=", property);
	return strings_check(&launch->properties);
}

int libkjvm_launch_add_option(struct libkjvm_launch *launch, const char *option)
{
	const char *property = after_prefix(option, "-D");
	const char *modules = after_prefix(option, "--add-modules=");
	const char *readable = after_prefix(option, "--allow-read=");
	const char *writable = after_prefix(option, "--allow-write=");

	if (property)
		return add_property(launch, property);
	if (modules)
		return modules_add(&launch->modules, modules);
	if (readable || writable)
		return libkjvm_launch_allow_path(launch, readable ?: writable,
						 writable ? LIBKJVM_PATH_WRITABLE : 0);
	strings_add(&launch->options, option);
	return strings_check(&launch->options);
}

int libkjvm_launch_add_class_path(struct libkjvm_launch *launch, const char *path,
				  unsigned int flags)
{
	size_t first = launch->class_path.count;
	int error;

	if (flags & ~LIBKJVM_CLASS_PATH_EAGER)
		return fail(-EINVAL, "unknown class path flags %#x", flags);
	error = class_path_expand(path, &launch->class_path);
	for (size_t i = first; flags && i < launch->class_path.count; i++)
		strings_add(&launch->eager, launch->class_path.item[i]);
	return error ?: strings_check(&launch->eager);
}

static int set_main(struct libkjvm_launch *launch, const char *text, bool is_jar)
{
	char *copy = strdup(text);

	if (!copy)
		return fail_no_memory();
	free(launch->main);
	launch->main = copy;
	launch->is_jar = is_jar;
	return 0;
}

int libkjvm_launch_set_main_class(struct libkjvm_launch *launch, const char *name)
{
	return *name ? set_main(launch, name, false) : fail(-EINVAL, "the main class has no name");
}

int libkjvm_launch_set_jar(struct libkjvm_launch *launch, const char *path)
{
	if (strchr(path, ':'))
		return fail(-EINVAL, "the colon in %s would split the class path; rename it", path);
	return set_main(launch, path, true);
}

int libkjvm_launch_add_argument(struct libkjvm_launch *launch, const char *argument)
{
	host_decode(&launch->locale, argument, &launch->arguments);
	return strings_check(&launch->arguments);
}
