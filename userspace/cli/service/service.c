// SPDX-License-Identifier: GPL-2.0
/* kjvm service: "kjvm start", with the arguments from a file. The systemd unit runs this. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "common/file.h"
#include "common/host.h"
#include "service_check.h"
#include "unit.h"

#define SERVICE_FOLDER	"/etc/kjvm"
#define SERVICE_SUFFIX	".conf"

struct service {
	struct buffer path, name;
	struct service_file file;
	struct strings words;		/* for "kjvm start" */
};

/* The VM is named after the file. */
static int locate(struct service *service, const char *given)
{
	const char *name;

	if (!strchr(given, '/'))
		buffer_add_text(&service->path, SERVICE_FOLDER "/");
	buffer_add_text(&service->path, given);
	if (!strchr(given, '/') && !has_suffix(given, SERVICE_SUFFIX))
		buffer_add_text(&service->path, SERVICE_SUFFIX);
	name = basename(buffer_text(&service->path));
	buffer_add(&service->name, name,
		   strlen(name) - (has_suffix(name, SERVICE_SUFFIX) ? strlen(SERVICE_SUFFIX) : 0));
	return buffer_check(&service->path) ?: buffer_check(&service->name);
}

/* Reads the file, and makes its folder the working one. */
static int load(struct service *service)
{
	const char *path = service->path.data;
	struct buffer text = {}, folder = {};
	int error;

	buffer_add(&folder, path, basename(path) - path);
	error = buffer_check(&folder) ?: file_read(path, &text) ?:
		service_file_parse(&service->file, buffer_text(&service->name), buffer_text(&text),
				   text.size);
	if (!error && chdir(folder.data))
		error = fail_errno("cannot enter %s", folder.data);
	buffer_free(&folder);
	buffer_free(&text);
	return error;
}

/* Fails if any line is wrong. The last problem is the failure's text, and the others come first. */
static int make_words(struct service *service)
{
	struct service_file *file = &service->file;
	struct strings problems = {};
	int error = service_file_problems(file, service->path.data, &problems);

	for (size_t i = 0; i + 1 < problems.count; i++)
		fprintf(stderr, "kjvm: %s\n", problems.item[i]);
	if (problems.count)
		error = fail(-EINVAL, "%s", problems.item[problems.count - 1]);
	strings_free(&problems);
	return error ?: service_file_words(file, file->count, NR_SERVICE_KEYS, &service->words);
}

static void print_shell_word(const char *word)
{
	bool is_plain = *word;

	for (const char *c = word; *c; c++)
		is_plain &= isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c);
	if (is_plain) {
		fputs(word, stdout);
		return;
	}
	putchar('\'');
	for (const char *c = word; *c; c++)
		printf(*c == '\'' ? "'\\%c'" : "%c", *c);
	putchar('\'');
}

static int check(struct service *service, char **more)
{
	int error = load(service) ?: service_check(&service->file) ?: make_words(service);

	if (error)
		return error;
	fputs("kjvm start", stdout);
	for (size_t i = 0; i < service->words.count; i++) {
		putchar(' ');
		print_shell_word(service->words.item[i]);
	}
	putchar('\n');
	return 0;
}

static int start(struct service *service, char **more)
{
	return load(service) ?: make_words(service) ?: start_command.run(service->words.item);
}

static int reload(struct service *service, char **more)
{
	strings_add(&service->words, "--replace");
	return start(service, more);
}

/* Any failure gives the status 1, which tells systemd that another watcher would not help. */
static int run(struct service *service, char **more)
{
	const char *name = buffer_text(&service->name);
	struct log_reader reader = {};
	int result;

	unit_take_up_log(name, &reader);
	result = unit_is_resuming(name) ? 0 : reload(service, more);
	if (result > 0)
		result = fail(-ECANCELED, "the script failed to start, with status %d", result);
	if (result)
		unit_report_failure(libkjvm_error());
	else
		result = unit_watch(name, &reader);
	libkjvm_close(reader.kjvm);
	return result;
}

static int leave(struct service *service, char **more)
{
	return unit_leave(buffer_text(&service->name), more[0]);
}

static const struct action {
	const char *name;
	size_t nr_words;
	int (*perform)(struct service *service, char **more);
} actions[] = {
	{ "start", 2, start },
	{ "reload", 2, reload },
	{ "check", 2, check },
	{ "run", 2, run },
	{ "leave", 3, leave },
};

/* The file is in UTF-8. In the C locale, non-ASCII text would reach the program as U+FFFD. */
static void avoid_ascii_locale(void)
{
	struct host_locale locale;

	host_read_locale(&locale);
	if (host_locale_is_plain(&locale))
		setenv("LC_ALL", "C.UTF-8", true);
}

static int service_main(char **words)
{
	const struct action *action = NULL;
	struct service service = {};
	size_t count = 0;
	int result = parse_options(&service_command, words, NULL, NULL);

	if (result)
		return result;
	while (words[count])
		count++;
	for (size_t i = 0; count && i < COUNT_OF(actions); i++)
		if (!strcmp(words[0], actions[i].name))
			action = &actions[i];
	if (count && !action)
		return fail_usage(&service_command, "'%s' is not start, reload or check", words[0]);
	if (!action || count != action->nr_words)
		return fail_usage(&service_command, "expected an action and a script's name");

	avoid_ascii_locale();
	result = locate(&service, words[1]) ?: action->perform(&service, words + 2);
	strings_free(&service.words);
	service_file_free(&service.file);
	buffer_free(&service.name);
	buffer_free(&service.path);
	return result;
}

const struct command service_command = {
	.name = "service",
	.summary = "start a resident script from its file in " SERVICE_FOLDER,
	.options = no_options,
	.run = service_main,
	.help =
	"Usage: kjvm service (start | reload | check) (NAME | PATH)\n"
	"\n"
	"Reads " SERVICE_FOLDER "/NAME.conf, and starts its script under that name. 'reload'\n"
	"replaces the one that runs. 'check' starts nothing, and needs neither root nor the\n"
	"module: it names each wrong line, or prints the command to run in the file's folder.\n"
	"To have the script started at boot: systemctl enable --now kjvm@NAME\n"
	"That unit uses 'run NAME', which replaces the script and then follows it, and\n"
	"'leave NAME UNIT', which stops it if systemd has been asked to.\n"
	"\n"
	"The file has lines of 'key = value'; # starts a comment, and quotes hold spaces.\n"
	"Between quotes, write \\\\ for a backslash. Paths count from the file's folder.\n"
	"\n"
	"  program       a .java, .class or .jar file, or a class; the one required key\n"
	"  class-path    as -cp\n"
	"  allow         grants: net, socket, trace, device, policy\n"
	"  allow-read    a folder or file that it may read; may be repeated\n"
	"  allow-write   one that it may change too; may be repeated\n"
	"  memory-limit  such as 128m\n"
	"  cpu-limit     in seconds\n"
	"  restart       on-failure or no: whether the kernel restarts a filter that crashes\n"
	"  options       any others of 'kjvm start'; may be repeated\n"
	"  arguments     for main(); may be repeated\n",
};
