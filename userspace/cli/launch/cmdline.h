/* SPDX-License-Identifier: GPL-2.0 */
/* A command line as java takes it. */
#ifndef KJVM_CMDLINE_H
#define KJVM_CMDLINE_H

#include <stdio.h>

#include "common/buffer.h"

/* The pointers lead into @words. */
struct command_line {
	struct strings words;		/* with argument files expanded */
	struct strings vm_options;	/* each with its value */
	const char *class_path;		/* NULL if no option gave one */
	const char *log_file;		/* of -Xloggc */
	const char *source_release;	/* of --source */
	const char *wait;		/* of --wait */
	bool replaces;			/* --replace was given */
	const char *replaced;		/* its value, if any */
	const char *program;		/* a class, a file, "--eval", or NULL */
	const char *code;		/* of --eval */
	bool is_jar;
	char **arguments;

	FILE *version_stream;		/* where to print the version, if at all */
	bool only_version;
	bool only_help;
};

/* Call command_line_free() even after a failure. */
int command_line_parse(struct command_line *line, char **words);
void command_line_free(struct command_line *line);

#endif
