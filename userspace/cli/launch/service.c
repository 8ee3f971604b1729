// SPDX-License-Identifier: GPL-2.0
/* kjvm service: "kjvm start", with the arguments from a file. The systemd unit runs this. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "common/file.h"
#include "service_file.h"

#define SERVICE_FOLDER	"/etc/kjvm"
#define SERVICE_SUFFIX	".conf"

/* Names the VM after the file, and makes the file's folder the working one. */
static int read_service(const char *service, struct strings *words)
{
	struct buffer path = {}, text = {};
	char *name;
	int error;

	if (!strchr(service, '/'))
		buffer_add_text(&path, SERVICE_FOLDER "/");
	buffer_add_text(&path, service);
	if (!strchr(service, '/') && !has_suffix(service, SERVICE_SUFFIX))
		buffer_add_text(&path, SERVICE_SUFFIX);
	error = buffer_check(&path) ?: file_read(path.data, &text);
	if (error)
		goto out;

	name = strrchr(path.data, '/') + 1;
	strings_addf(words, "--name=%.*s", (int)(strlen(name) -
		     (has_suffix(name, SERVICE_SUFFIX) ? strlen(SERVICE_SUFFIX) : 0)), name);
	error = service_file_parse(path.data, buffer_text(&text), text.size, words);
	*name = '\0';
	if (!error && chdir(path.data))
		error = fail_errno("cannot enter %s", path.data);
out:
	buffer_free(&text);
	buffer_free(&path);
	return error;
}

static int print_words(const struct strings *words)
{
	fputs("kjvm start", stdout);
	for (size_t i = 0; i < words->count; i++)
		printf(strpbrk(words->item[i], " \t*") || !*words->item[i] ? " '%s'" : " %s",
		       words->item[i]);
	putchar('\n');
	return 0;
}

static int service_main(char **words)
{
	struct strings arguments = {};
	int result;

	for (char **word = words; *word; word++)
		if (is_help_option(*word))
			return print_help(&service_command);
	if (!words[0] || !words[1] || words[2])
		return fail_usage(&service_command, "expected an action and a script's name");
	if (!strcmp(words[0], "reload"))
		strings_add(&arguments, "--replace");
	else if (strcmp(words[0], "start") && strcmp(words[0], "check"))
		return fail_usage(&service_command, "'%s' is not start, reload or check", words[0]);

	result = read_service(words[1], &arguments);
	if (!result)
		result = strcmp(words[0], "check") ? start_command.run(arguments.item) :
			 print_words(&arguments);
	strings_free(&arguments);
	return result;
}

const struct command service_command = {
	.name = "service",
	.summary = "start a resident script from its file in " SERVICE_FOLDER,
	.run = service_main,
	.help =
	"Usage: kjvm service (start | reload | check) (NAME | PATH)\n"
	"\n"
	"Reads " SERVICE_FOLDER "/NAME.conf, and starts its script under that name. 'reload'\n"
	"replaces the one that runs, and 'check' only prints the command. To have it\n"
	"started at boot: systemctl enable --now kjvm@NAME\n"
	"\n"
	"The file has lines of 'key = value'; # starts a comment, and quotes hold spaces.\n"
	"Paths count from the file's folder.\n"
	"\n"
	"  program       a .java, .class or .jar file, or a class; the one required key\n"
	"  class-path    as -cp\n"
	"  allow         grants: net, trace, device\n"
	"  memory-limit  such as 128m\n"
	"  cpu-limit     in seconds\n"
	"  options       any others of 'kjvm start'; may be repeated\n"
	"  arguments     for main(); may be repeated\n",
};
