// SPDX-License-Identifier: GPL-2.0
/* kjvm library: loading the class library, and showing which one is loaded. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/command.h"
#include "common/modules.h"
#include "lib/library/library.h"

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

static int submit(struct libkjvm *kjvm, const char *modules)
{
	int error = libkjvm_library_load(kjvm, NULL, modules);

	if (library_needs_root(error))
		fail(error, "only root may load the class library, since every VM trusts it");
	return error;
}

static int parse_load_options(char **words, struct buffer *modules)
{
	while (*words) {
		const char *value;
		int taken = take_option(&words, "--add-modules", &value);

		if (taken <= 0)
			return taken ?: fail_usage(&library_command, "unknown option '%s'", *words);
		buffer_join(modules, ",", value);
	}
	return buffer_check(modules);
}

static int library_main(char **words)
{
	bool is_load = *words && !strcmp(*words, "load");
	struct libkjvm *kjvm = NULL;
	struct buffer modules = {};
	int error = 0;

	for (char **word = words; *word; word++)
		if (is_help_option(*word))
			return print_help(&library_command);
	if (is_load)
		error = parse_load_options(words + 1, &modules);
	else if (!*words || strcmp(*words, "status") || words[1])
		error = fail_usage(&library_command, "expected 'load' or 'status'");

	error = error ?: libkjvm_open(&kjvm);
	if (!error)
		error = is_load ? submit(kjvm, modules.data) : print_status(kjvm);
	libkjvm_close(kjvm);
	buffer_free(&modules);
	return error;
}

const struct command library_command = {
	.name = "library",
	.summary = "load the JDK's class library into the kernel, or show the loaded one",
	.run = library_main,
	.print_more_help = print_modules,
	.help =
	"Usage: kjvm library load [--add-modules A,B]\n"
	"       kjvm library status\n"
	"\n"
	"All VMs share one class library, which only root may load. It comes from the\n"
	"OpenJDK 17 in $JAVA_HOME, or else from the system's. 'kjvm run' loads it on first\n"
	"use when run by root. Loading again, as after a JDK update, replaces it for new\n"
	"VMs; running ones keep theirs.\n"
	"\n"
	"Every VM has the script API, kjvm, and each of these modules that the JDK has.\n"
	"--add-modules only checks that the JDK has the ones that it names.\n"
	"\n",
};
