/* SPDX-License-Identifier: GPL-2.0 */
/* What the tool's commands share. */
#ifndef KJVM_COMMAND_H
#define KJVM_COMMAND_H

#include <stdint.h>

#include "common/buffer.h"
#include "libkjvm.h"

/*
 * @run gets the words after the command's name, unless the first asks for help. It returns an
 * exit status, or fails.
 */
struct command {
	const char *name;
	const char *summary;
	const char *help;
	void (*print_more_help)(void);
	int (*run)(char **words);
};

/* In the order of the tool's help. */
#define COMMANDS(X)										\
	X(run) X(start) X(stop) X(status) X(logs) X(attach) X(send) X(pause) X(resume) X(hooks)	\
	X(jps) X(jstat) X(top) X(profile) X(metrics) X(jmap) X(jstack) X(jcmd)			\
	X(library) X(service) X(doctor)

#define DECLARE_COMMAND(name) extern const struct command name##_command;
COMMANDS(DECLARE_COMMAND)

bool is_help_option(const char *word);

/* Prints a command's help, and returns the exit status 0. */
int print_help(const struct command *command);

/* Fails with a text that ends by pointing to the command's help. */
PRINTF_LIKE(2, 3) int fail_usage(const struct command *command, const char *format, ...);

/* Takes an ID or a VM's name. */
int parse_vm_id(const struct command *command, const char *word, uint32_t *id);

/* Takes @option's value, such as 10 or 0.5, as milliseconds. */
int parse_seconds(const struct command *command, const char *option, const char *word,
		  uint32_t *ms);

/* Takes each @word out of @words, wherever it stands. Returns whether there was one. */
bool remove_word(char **words, const char *word);

/* Takes the value of "--name VALUE" or "--name=VALUE" from *@words. Returns 1 if it is there. */
int take_option(char ***words, const char *name, const char **value);

#endif
