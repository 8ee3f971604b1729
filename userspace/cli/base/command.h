/* SPDX-License-Identifier: GPL-2.0 */
/* What the tool's commands share. */
#ifndef KJVM_COMMAND_H
#define KJVM_COMMAND_H

#include <getopt.h>
#include <stdint.h>

#include "common/buffer.h"
#include "libkjvm.h"

/*
 * @run gets the words after the command's name, unless they ask for help. It returns an exit
 * status, or fails.
 *
 * @options is the table for parse_options(), and ends with a zeroed row. A row whose value is a
 * letter also has that letter as a short option. The commands that follow the syntax of java or
 * of one of the JDK's tools have no table, and read their words themselves.
 */
struct command {
	const char *name;
	const char *summary;
	const char *help;
	void (*print_more_help)(void);
	const struct option *options;
	int (*run)(char **words);
};

/* In the order of the tool's help. */
#define COMMANDS(X)										\
	X(run) X(start) X(stop) X(status) X(logs) X(attach) X(send) X(pause) X(resume) X(hooks)	\
	X(call)											\
	X(jps) X(jstat) X(top) X(profile) X(metrics) X(jmap) X(jstack) X(jcmd) X(jmx)		\
	X(capture) X(shell) X(tool) X(probes) X(library) X(service) X(doctor)

#define DECLARE_COMMAND(name) extern const struct command name##_command;
COMMANDS(DECLARE_COMMAND)

/* Options that have no letter are numbered from here. */
#define FIRST_LONG_ONLY_OPTION 256

/* The table of a command that takes only operands. */
extern const struct option no_options[];

/* Gets an option's value from the command's table, and its argument or NULL. */
typedef int (*option_fn)(int option, const char *argument, void *context);

/*
 * Calls @take for each option in @words. Options and operands may come in any order. If it
 * succeeds, @words afterwards holds only the operands.
 */
int parse_options(const struct command *command, char **words, option_fn take, void *context);

bool is_help_option(const char *word);

/* Prints a command's help, and returns the exit status 0. */
int print_help(const struct command *command);

/* Fails with a text that ends by pointing to the command's help. */
PRINTF_LIKE(2, 3) int fail_usage(const struct command *command, const char *format, ...);

/* Takes an ID or a VM's name. */
int parse_vm_id(const struct command *command, const char *word, uint32_t *id);

/* The same for a command whose only operand is a VM. The first gives ID 0 if there is none. */
int parse_optional_vm(const struct command *command, char **operands, uint32_t *id);
int parse_required_vm(const struct command *command, char **operands, uint32_t *id);

/* Takes @option's value, such as 10 or 0.5, as milliseconds. */
int parse_seconds(const struct command *command, const char *option, const char *word,
		  uint32_t *ms);

/* The next two are for the syntaxes of java and the JDK's tools, which getopt cannot read. */

/* Takes each @word out of @words, wherever it stands. Returns whether there was one. */
bool remove_word(char **words, const char *word);

/* Takes the value of "--name VALUE" or "--name=VALUE" from *@words. Returns 1 if it is there. */
int take_option(char ***words, const char *name, const char **value);

#endif
