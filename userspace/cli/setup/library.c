// SPDX-License-Identifier: GPL-2.0
/* kjvm library: loading the class library, and showing which one is loaded. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/command.h"
#include "common/modules.h"

static void print_modules(void)
{
	struct strings names = {};

	modules_list(ALL_MODULES, &names);
	for (size_t i = 0; i < names.count; i++)
		printf(i % 3 == 2 || i + 1 == names.count ? "  %s\n" : "  %-22s", names.item[i]);
	strings_free(&names);
}

static int print_status(struct libkjvm *kjvm)
{
	const struct libkjvm_library_info *library;
	int error = libkjvm_library_info(kjvm, &library);

	if (error == -ENOPKG)
		return fail(error, "no class library is loaded; as root, run 'kjvm library load'");
	if (error)
		return error;
	printf("java.home: %s\n", library->java_home);
	printf("version:   %s\n", library->runtime_version);
	fputs("modules:  ", stdout);
	for (const char *const *module = library->modules; *module; module++)
		printf(" %s", *module);
	printf("\nmemory:    %.1f MiB\n", library->memory / (1024.0 * 1024.0));
	return 0;
}

static const struct option options[] = {
	{ "add-modules", required_argument, NULL, FIRST_LONG_ONLY_OPTION },
	{}
};

static int add_modules(int option, const char *argument, void *modules)
{
	buffer_join(modules, ",", argument);
	return buffer_check(modules);
}

static int library_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	struct buffer modules = {};
	int error = parse_options(&library_command, words, add_modules, &modules);
	const char *action = !error && words[0] && !words[1] ? words[0] : "";
	bool is_load = !strcmp(action, "load");

	if (!error && !is_load && (strcmp(action, "status") || modules.data))
		error = fail_usage(&library_command, "expected 'load' or 'status'");
	error = error ?: libkjvm_open(&kjvm);
	if (!error)
		error = is_load ? libkjvm_library_load(kjvm, NULL, modules.data) :
				  print_status(kjvm);
	libkjvm_close(kjvm);
	buffer_free(&modules);
	return error;
}

const struct command library_command = {
	.name = "library",
	.summary = "load the JDK's class library into the kernel, or show the loaded one",
	.options = options,
	.run = library_main,
	.print_more_help = print_modules,
	.help =
	"Usage: kjvm library load [--add-modules A,B]\n"
	"       kjvm library status\n"
	"\n"
	"All VMs share one class library, which only root may load. It comes from the\n"
	"OpenJDK in $JAVA_HOME, or else from the system's. 'kjvm run' loads it on first\n"
	"use when run by root. Loading again, as after a JDK update, replaces it for new\n"
	"VMs; running ones keep theirs.\n"
	"\n"
	"Every VM has the script API, kjvm, and each of these modules that the JDK has.\n"
	"--add-modules only checks that the JDK has the ones that it names.\n"
	"\n",
};
