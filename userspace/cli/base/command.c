// SPDX-License-Identifier: GPL-2.0
/* What the commands share: help, usage errors, and parsing options and operands. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

#define LONGEST_WAIT_S 1000000

bool is_help_option(const char *word)
{
	return !strcmp(word, "--help") || !strcmp(word, "-help") || !strcmp(word, "-h") ||
	       !strcmp(word, "-?");
}

int print_help(const struct command *command)
{
	fputs(command->help, stdout);
	if (command->print_more_help)
		command->print_more_help();
	return 0;
}

int fail_usage(const struct command *command, const char *format, ...)
{
	va_list arguments;
	char text[1024];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	return fail(-EINVAL, "%s; see 'kjvm %s --help'", text, command->name);
}

const struct option no_options[] = { {} };

/*
 * Builds getopt's string of short options. Its "-" has operands returned in their order, even
 * with POSIXLY_CORRECT set, and its ":" has a missing argument reported as ':' and not printed.
 */
static void list_short_options(const struct option *options, struct buffer *letters)
{
	buffer_add_text(letters, "-:");
	for (; options->name; options++) {
		if (options->val >= FIRST_LONG_ONLY_OPTION)
			continue;
		buffer_add_byte(letters, options->val);
		buffer_add_text(letters, options->has_arg ? ":" : "");
	}
}

int parse_options(const struct command *command, char **words, option_fn take, void *context)
{
	struct buffer letters = {}, vector = {};
	char **argv, **operands = words;
	int argc = 1, error;

	/* getopt wants a program's name in front of the words. */
	while (words[argc - 1])
		argc++;
	buffer_add(&vector, &command->name, sizeof(command->name));
	buffer_add(&vector, words, argc * sizeof(*words));
	argv = (char **)vector.data;
	list_short_options(command->options, &letters);
	error = buffer_check(&vector) ?: buffer_check(&letters);

	/* One command may run another, and 0 makes getopt start afresh. */
	optind = 0;
	while (!error) {
		const char *word = argv[optind ?: 1];
		int option = getopt_long(argc, argv, letters.data, command->options, NULL);

		if (option == -1)
			break;
		if (option == 1)
			*operands++ = optarg;
		else if (option == ':')
			error = fail_usage(command, "%s needs a value", word);
		else if (option == '?')
			error = fail_usage(command, "unknown option '%s'", word);
		else
			error = take(option, optarg, context);
	}
	/* Whatever follows "--" is an operand too. */
	if (!error)
		memcpy(operands, argv + optind, (argc - optind + 1) * sizeof(*argv));
	buffer_free(&vector);
	buffer_free(&letters);
	return error;
}

int parse_vm_id(const struct command *command, const char *word, uint32_t *id)
{
	struct libkjvm *kjvm = NULL;
	int found;

	if (*word == '-')
		return fail_usage(command, "expected a VM's ID or name, not '%s'", word);
	found = libkjvm_open(&kjvm) ?: libkjvm_find(kjvm, word);
	libkjvm_close(kjvm);
	if (found < 0)
		return found;
	*id = found;
	return 0;
}

int parse_optional_vm(const struct command *command, char **operands, uint32_t *id)
{
	*id = 0;
	if (operands[0] && operands[1])
		return fail_usage(command, "one VM at a time, not '%s' too", operands[1]);
	return operands[0] ? parse_vm_id(command, operands[0], id) : 0;
}

int parse_required_vm(const struct command *command, char **operands, uint32_t *id)
{
	if (!operands[0])
		return fail_usage(command, "expected a VM's ID or name, as 'kjvm status' lists them");
	return parse_optional_vm(command, operands, id);
}

int parse_seconds(const struct command *command, const char *option, const char *word,
		  uint32_t *ms)
{
	char *end;
	double seconds = strtod(word, &end);

	if (end == word || *end || word[strspn(word, "0123456789.")] || seconds > LONGEST_WAIT_S)
		return fail_usage(command, "%s needs seconds, from 0 to %d, not '%s'", option,
				  LONGEST_WAIT_S, word);
	*ms = seconds * 1000 + 0.5;
	return 0;
}

bool remove_word(char **words, const char *word)
{
	char **kept = words;

	for (; *words; words++)
		if (strcmp(*words, word))
			*kept++ = *words;
	*kept = NULL;
	return kept != words;
}

int take_option(char ***words, const char *name, const char **value)
{
	const char *rest = after_prefix(**words, name);

	if (!rest || (*rest && (*rest != '=' || !after_prefix(name, "--"))))
		return 0;
	*value = *rest ? rest + 1 : (*words)[1];
	if (!*value)
		return fail(-EINVAL, "%s needs a value", name);
	*words += *rest ? 1 : 2;
	return 1;
}
