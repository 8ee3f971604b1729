// SPDX-License-Identifier: GPL-2.0
/*
 * Finding what "kjvm start" would refuse in a service file. This has no rules of its own: it asks
 * the launcher's parser, the module's, javac and java, and finds the line that each refusal is for.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/launcher.h"
#include "cli/program/source.h"
#include "common/jdk.h"
#include "common/wildcards.h"
#include "options/check.h"
#include "service_check.h"

static int ask_module(struct libkjvm_launch *launch, bool as_a_whole)
{
	const char *options, *refusal;
	size_t size;
	int error = libkjvm_launch_vm_options(launch, &options, &size);

	if (error)
		return error;
	refusal = module_check_options(options, size, as_a_whole);
	return refusal ? fail(-EINVAL, "%s", refusal) : 0;
}

/* @words are options alone. Unless they are judged @as_a_whole, they may contradict each other. */
static int check_options(const struct strings *words, bool as_a_whole)
{
	struct run run = {};
	uint32_t wait_ms;
	int error = words->count ? command_line_parse(&run.line, words->item) : 0;

	if (!error && run.line.program)
		error = fail(-EINVAL, "'%s' is not an option; the program's go after 'arguments ='",
			     run.line.program);
	if (!error && (run.line.only_help || run.line.only_version))
		error = fail(-EINVAL, "an option that only prints help or the version starts nothing");
	if (!error && run.line.wait)
		error = parse_seconds(&start_command, "--wait", run.line.wait, &wait_ms);
	error = error ?: describe_vm(&run) ?: ask_module(run.launch, as_a_whole);
	run_free(&run);
	return error;
}

/* Judges the options of the first @count settings together. */
static int check_first(const struct service_file *file, size_t count)
{
	struct strings words = {};
	int error = service_file_words(file, count, SERVICE_PROGRAM, &words) ?:
		    check_options(&words, true);

	strings_free(&words);
	return error;
}

/* The options have just been refused together. Blames the line that completes the conflict. */
static int blame_conflict(struct service_file *file)
{
	char *conflict = strdup(libkjvm_error());
	size_t without = 0, with = file->count;

	if (!conflict)
		return fail_no_memory();
	while (with - without > 1) {
		size_t middle = (without + with) / 2;

		if (check_first(file, middle) && !strcmp(libkjvm_error(), conflict))
			with = middle;
		else
			without = middle;
	}
	fail(-EINVAL, "%s", conflict);
	free(conflict);
	return service_file_blame(file, &file->settings[with - 1]);
}

/* Each conflict costs many passes over the file, so only the first few are looked for. */
#define MAX_CONFLICTS 16

static int blame_options(struct service_file *file)
{
	int error = 0;

	if (!check_first(file, file->count))
		return 0;
	for (size_t i = 0; i < file->count && !error; i++) {
		struct service_setting *setting = &file->settings[i];

		if (setting->key < SERVICE_PROGRAM && !setting->problem &&
		    check_options(&setting->words, false))
			error = service_file_blame(file, setting);
	}
	for (int i = 0; i < MAX_CONFLICTS && !error && check_first(file, file->count); i++)
		error = blame_conflict(file);
	return error;
}

static struct service_setting *find_setting(struct service_file *file, enum service_key key)
{
	for (size_t i = 0; i < file->count; i++)
		if (file->settings[i].key == key)
			return file->settings[i].problem ? NULL : &file->settings[i];
	return NULL;
}

static int check_entries(const char *class_path)
{
	struct strings entries = {};
	int error = class_path_expand(class_path, &entries);

	for (size_t i = 0; i < entries.count && !error; i++)
		if (*entries.item[i] && access(entries.item[i], R_OK))
			error = fail_errno("cannot read %s on the class path", entries.item[i]);
	strings_free(&entries);
	return error;
}

static int check_program(const struct service_file *file)
{
	const char *main_class, *class_path;
	struct run run = { .is_resident = true };
	struct strings words = {};
	struct jdk jdk;
	int error;

	error = service_file_words(file, file->count, SERVICE_ARGUMENTS, &words) ?:
		command_line_parse(&run.line, words.item);
	if (!error && !run.line.program)
		error = fail(-EINVAL, "that is an option, not a program");
	error = error ?: describe_vm(&run) ?: choose_program(&run) ?:
		libkjvm_launch_locate(run.launch, &main_class, &class_path) ?:
		jdk_find(&jdk, NULL) ?: try_main_class(jdk.home, class_path, main_class);
	scratch_remove(&run.scratch);
	run_free(&run);
	strings_free(&words);
	return error;
}

/* As with java, an entry that is missing stops only a program that needs it. */
static int blame_program(struct service_file *file)
{
	struct service_setting *class_path = find_setting(file, SERVICE_CLASS_PATH);
	struct service_setting *program = find_setting(file, SERVICE_PROGRAM);
	bool is_found = program && !check_program(file);
	int error = program && !is_found ? service_file_blame(file, program) : 0;

	if (error || !class_path || !check_entries(class_path->words.item[1]))
		return error;
	if (!is_found)
		return service_file_blame(file, class_path);
	warning("line %zu: %s", class_path->line, libkjvm_error());
	return 0;
}

int service_check(struct service_file *file)
{
	return blame_options(file) ?: blame_program(file);
}
