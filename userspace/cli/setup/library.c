// SPDX-License-Identifier: GPL-2.0
/* kjvm library: loading and signing the class library, and showing which one is loaded. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/command.h"
#include "common/modules.h"
#include "sign.h"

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

enum { ADD_MODULES = FIRST_LONG_ONLY_OPTION, KEY, CERTIFICATE, SIGN_FILE };

static const struct option options[] = {
	{ "add-modules", required_argument, NULL, ADD_MODULES },
	{ "key", required_argument, NULL, KEY },
	{ "certificate", required_argument, NULL, CERTIFICATE },
	{ "sign-file", required_argument, NULL, SIGN_FILE },
	{}
};

struct settings {
	struct buffer modules;
	struct signer signer;
};

static int take_setting(int option, const char *argument, void *context)
{
	struct settings *settings = context;

	if (option == KEY)
		settings->signer.key = argument;
	else if (option == CERTIFICATE)
		settings->signer.certificate = argument;
	else if (option == SIGN_FILE)
		settings->signer.program = argument;
	else
		buffer_join(&settings->modules, ",", argument);
	return buffer_check(&settings->modules);
}

static int check_usage(char **words, const struct settings *settings)
{
	const struct signer *signer = &settings->signer;
	const char *action = words[0] ?: "";
	bool is_load = !strcmp(action, "load"), is_sign = !strcmp(action, "sign");

	if (!is_load && !is_sign && strcmp(action, "status") && strcmp(action, "update"))
		return fail_usage(&library_command, "expected 'load', 'status', 'update' or 'sign'");
	if (words[1] && (words[2] || !(is_load || is_sign)))
		return fail_usage(&library_command, "unknown argument '%s'", words[2] ?: words[1]);
	if (settings->modules.data && (!is_load || words[1]))
		return fail_usage(&library_command, "--add-modules is for 'load' without a file");
	if (!is_sign && (signer->key || signer->certificate || signer->program))
		return fail_usage(&library_command,
				  "--key, --certificate and --sign-file are for 'sign'");
	return 0;
}

static int ask_device(const char *action, const char *file, const char *modules)
{
	struct libkjvm *kjvm = NULL;
	int error = libkjvm_open(&kjvm);

	if (error)
		return error;
	if (!strcmp(action, "status"))
		error = print_status(kjvm);
	else if (!strcmp(action, "update"))
		error = libkjvm_library_update(kjvm);
	else if (file)
		error = libkjvm_library_load_file(kjvm, file);
	else
		error = libkjvm_library_load(kjvm, NULL, modules);
	libkjvm_close(kjvm);
	return error;
}

static int library_main(char **words)
{
	struct settings settings = {};
	int error = parse_options(&library_command, words, take_setting, &settings) ?:
		    check_usage(words, &settings);

	if (!error && !strcmp(words[0], "sign"))
		error = sign_library(&settings.signer, words[1]);
	else if (!error)
		error = ask_device(words[0], words[1], settings.modules.data);
	buffer_free(&settings.modules);
	return error;
}

const struct command library_command = {
	.name = "library",
	.summary = "load the JDK's class library into the kernel, sign it, or show it",
	.options = options,
	.run = library_main,
	.print_more_help = print_modules,
	.help =
	"Usage: kjvm library load [--add-modules A,B | FILE]\n"
	"       kjvm library update\n"
	"       kjvm library sign [OPTION...] [FILE]\n"
	"       kjvm library status\n"
	"\n"
	"All VMs share one class library, which only root may load. It comes from the\n"
	"OpenJDK in $JAVA_HOME, or else from the system's. 'kjvm run' loads it on first\n"
	"use when run by root. Loading again replaces it for new VMs; running ones keep\n"
	"theirs. 'update' loads it only if it is missing, or if its JDK or kjvm has\n"
	"changed. The packages and the unit kjvm-library.socket run that for you.\n"
	"\n"
	"A kernel that takes only signed modules, as under Secure Boot, takes only a\n"
	"signed library. 'sign' writes one to FILE, or to " LIBKJVM_SIGNED_LIBRARY ",\n"
	"from where it is then loaded. The packages run that too.\n"
	"\n"
	"  --key KEY             the private key (/var/lib/dkms/mok.key)\n"
	"  --certificate FILE    its certificate (/var/lib/dkms/mok.pub)\n"
	"  --sign-file PROGRAM   the kernel's sign-file (that of the installed headers)\n"
	"\n"
	"Every VM has the script API, kjvm, and each of these modules that the JDK has.\n"
	"--add-modules only checks that the JDK has the ones that it names.\n"
	"\n",
};
