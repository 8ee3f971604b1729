// SPDX-License-Identifier: GPL-2.0
/* kjvm jps: listing VMs as the JDK's jps lists processes. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "command.h"

struct listing {
	bool only_ids;
	bool long_names;
	bool arguments;
	bool options;
};

static int parse_options(char **words, struct listing *listing)
{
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

/* These are another user's words: they must not break the line, or steer the terminal. */
static void print_word(const char *word)
{
	putchar(' ');
	for (; *word; word++) {
		if (*word == '\n' || *word == '\r')
			fputs(*word == '\n' ? "\\n" : "\\r", stdout);
		else
			putchar((unsigned char)*word < ' ' || *word == '\177' ? '?' : *word);
	}
}

static void print_words(const char *const *words)
{
	for (; *words; words++)
		print_word(*words);
}

static void print_vm(const struct listing *listing, uint32_t id, const struct libkjvm_vm_info *vm)
{
	const char *name = vm->jar ?: vm->main_class;
	const char *separator = strrchr(name, vm->jar ? '/' : '.');

	printf("%u", id);
	if (!listing->only_ids) {
		print_word(separator && !listing->long_names ? separator + 1 : name);
		if (listing->arguments)
			print_words(vm->arguments);
		if (listing->options)
			print_words(vm->options);
	}
	putchar('\n');
}

static int print_vms(struct libkjvm *kjvm, const struct listing *listing)
{
	const uint32_t *ids;
	int count = libkjvm_list(kjvm, &ids);

	for (int i = 0; i < count; i++) {
		const struct libkjvm_vm_info *vm;
		int error = libkjvm_describe(kjvm, ids[i], &vm);

		/* It may have gone since it was listed. */
		if (error && error != -ESRCH)
			return error;
		if (!error && vm->state == LIBKJVM_RUNNING)
			print_vm(listing, ids[i], vm);
	}
	return count < 0 ? count : 0;
}

static int jps_main(char **words)
{
	struct listing listing = {};
	struct libkjvm *kjvm = NULL;
	int error;

	if (words[0] && is_help_option(words[0]))
		return print_help(&jps_command);
	error = parse_options(words, &listing) ?: libkjvm_open(&kjvm) ?: print_vms(kjvm, &listing);
	libkjvm_close(kjvm);
	return error;
}

const struct command jps_command = {
	.name = "jps",
	.summary = "list the running VMs",
	.run = jps_main,
	.help =
	"Usage: kjvm jps [-q] [-mlv]\n"
	"\n"
	"Lists the ID and main class or jar of each running VM: all of them for root, and\n"
	"their own for others.\n"
	"\n"
	"  -q   only the IDs\n"
	"  -l   the main class with its package, or the jar with its path\n"
	"  -m   the program's arguments too\n"
	"  -v   the VM's options too\n",
};
