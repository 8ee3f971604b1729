// SPDX-License-Identifier: GPL-2.0
/* What the commands share: help, complaints about usage, and the reading of words. */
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
