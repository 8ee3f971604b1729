// SPDX-License-Identifier: GPL-2.0
/* kjvm jps: listing VMs as the JDK's jps lists processes. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/output/json.h"
#include "cli/output/text.h"
#include "reading.h"

struct listing {
	bool only_ids;
	bool long_names;
	bool arguments;
	bool options;
	struct json json;	/* no stream unless that is wanted */
};

static int parse_jps_options(char **words, struct listing *listing)
{
	if (remove_word(words, "--json"))
		listing->json.out = stdout;
	for (; *words; words++) {
		const char *letters = after_prefix(*words, "-");

		if (!letters || !*letters || letters[strspn(letters, "qlmvV")])
			return fail_usage(&jps_command, "unknown option '%s'", *words);
		listing->only_ids |= !!strchr(letters, 'q');
		listing->long_names |= !!strchr(letters, 'l');
		listing->arguments |= !!strchr(letters, 'm');
		listing->options |= !!strchr(letters, 'v');
	}
	return 0;
}

static void print_word(const char *word)
{
	putchar(' ');
	print_text(stdout, word);
}

static void print_words(const char *const *words)
{
	for (; *words; words++)
		print_word(*words);
}

static void print_line(const struct listing *listing, uint32_t id, const struct libkjvm_vm_info *vm)
{
	const char *name = option_of(vm, "--name=");

	printf("%u", id);
	if (!listing->only_ids) {
		print_word(program_of(vm, listing->long_names));
		if (name) {
			fputs(" (", stdout);
			print_text(stdout, name);
			putchar(')');
		}
		if (listing->arguments)
			print_words(vm->arguments);
		if (listing->options)
			print_words(vm->options);
	}
	putchar('\n');
}

static void print_object(struct json *json, uint32_t id, const struct libkjvm_vm_info *vm)
{
	json_object(json, NULL);
	json_number(json, "id", id);
	json_string(json, "name", option_of(vm, "--name="));
	json_number(json, "uid", vm->uid);
	if (vm->pid)
		json_number(json, "pid", vm->pid);
	else
		json_null(json, "pid");
	json_string(json, "main_class", vm->main_class);
	json_string(json, "jar", vm->jar);
	json_strings(json, "arguments", vm->arguments);
	json_strings(json, "options", vm->options);
	json_end(json);
}

static int print_vms(struct libkjvm *kjvm, struct listing *listing)
{
	const uint32_t *ids;
	int count = libkjvm_list(kjvm, &ids);
	struct json *json = &listing->json;

	if (count < 0)
		return count;
	if (json->out)
		json_array(json, NULL);
	for (int i = 0; i < count; i++) {
		const struct libkjvm_vm_info *vm;
		int error = libkjvm_describe(kjvm, ids[i], &vm);

		/* It may have gone since it was listed. */
		if (error && error != -ESRCH)
			return error;
		if (error || vm->state != LIBKJVM_RUNNING)
			continue;
		if (json->out)
			print_object(json, ids[i], vm);
		else
			print_line(listing, ids[i], vm);
	}
	if (json->out)
		json_end(json);
	return 0;
}

static int jps_main(char **words)
{
	struct listing listing = {};
	struct libkjvm *kjvm = NULL;
	int error;

	error = parse_jps_options(words, &listing) ?: libkjvm_open(&kjvm) ?:
		print_vms(kjvm, &listing);
	libkjvm_close(kjvm);
	return error;
}

const struct command jps_command = {
	.name = "jps",
	.summary = "list the running VMs",
	.run = jps_main,
	.help =
	"Usage: kjvm jps [-q] [-mlv] [--json]\n"
	"\n"
	"Lists the ID and main class or jar of each running VM, and in parentheses its\n"
	"name if it has one: all VMs for root, and their own for others.\n"
	"\n"
	"  -q       only the IDs\n"
	"  -l       the main class with its package, or the jar with its path\n"
	"  -m       the program's arguments too\n"
	"  -v       the VM's options too\n"
	"  --json   all of that, as an array of objects\n",
};
