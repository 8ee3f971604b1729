// SPDX-License-Identifier: GPL-2.0
/* The kjvm tool: finding the command, and reporting its failure. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"

#define ADDRESS_OF(name) &name##_command,

static const struct command *const commands[] = { COMMANDS(ADDRESS_OF) };

static void print_usage(FILE *stream)
{
	fputs("Usage: kjvm COMMAND [ARGUMENTS...]\n\n"
	      "Runs Java programs inside the Linux kernel.\n\n", stream);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'kjvm COMMAND --help' describes a command; 'kjvm --version' names the release.\n",
	      stream);
}

static int print_version(void)
{
	const struct libkjvm_module_info *module;
	struct libkjvm *kjvm;

	printf("kjvm %s\n", libkjvm_version());
	if (!libkjvm_open(&kjvm) && !libkjvm_module_info(kjvm, &module))
		printf("module %s\n", module->release);
	libkjvm_close(kjvm);
	return 0;
}

/* In a command without a table of options, a later "--help" may be meant for the Java program. */
static bool asks_for_help(const struct command *command, char **words)
{
	for (; *words && strcmp(*words, "--"); words++) {
		if (is_help_option(*words))
			return true;
		if (!command->options)
			break;
	}
	return false;
}

static int dispatch(char **words)
{
	bool wants_help = !strcmp(words[0], "help") || is_help_option(words[0]);

	if (!strcmp(words[0], "--version") || !strcmp(words[0], "-version"))
		return print_version();
	if (wants_help && !*++words) {
		print_usage(stdout);
		return 0;
	}
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		if (strcmp(words[0], commands[i]->name))
			continue;
		if (wants_help || asks_for_help(commands[i], words + 1))
			return print_help(commands[i]);
		return commands[i]->run(words + 1);
	}
	return fail(-EINVAL, "'%s' is not a command; %s", words[0],
		    "'kjvm run' runs a program, and 'kjvm --help' lists the others");
}

/* If stdin, stdout or stderr is closed, /dev/kjvm could get its number. Put /dev/null there. */
static void occupy_standard_streams(void)
{
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
			exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_FAILURE;
	}
	occupy_standard_streams();
	status = dispatch(argv + 1);
	if (fflush(stdout) && status >= 0)
		status = fail_errno("cannot write the output");
	if (status >= 0)
		return status;
	fprintf(stderr, "kjvm: %s\n", libkjvm_error());
	return EXIT_FAILURE;
}
