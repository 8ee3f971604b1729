/* SPDX-License-Identifier: GPL-2.0 */
/* The file that describes a resident script. */
#ifndef KJVM_SERVICE_FILE_H
#define KJVM_SERVICE_FILE_H

#include "common/buffer.h"

/* In the order of a command line. Those before SERVICE_PROGRAM give options. */
enum service_key {
	SERVICE_NAME,		/* comes from the file's name, not from a line */
	SERVICE_ALLOW,
	SERVICE_ALLOW_READ,
	SERVICE_ALLOW_WRITE,
	SERVICE_MEMORY_LIMIT,
	SERVICE_CPU_LIMIT,
	SERVICE_RESTART,
	SERVICE_CLASS_PATH,
	SERVICE_OPTIONS,
	SERVICE_PROGRAM,
	SERVICE_ARGUMENTS,
	NR_SERVICE_KEYS		/* of a line that has no known key */
};

/* One line that is no comment, or one complaint about the whole file. */
struct service_setting {
	size_t line;		/* 0 for the file as a whole */
	enum service_key key;
	struct strings words;	/* what it adds to the arguments of "kjvm start" */
	char *problem;		/* why it is wrong, or NULL */
};

/* The settings are in the order of the file. A zeroed one is empty. */
struct service_file {
	struct service_setting *settings;
	size_t count, capacity;
	size_t nr_problems;
};

/*
 * @text must end with a zero byte. A wrong line does not make this fail: its setting gets a
 * @problem.
 */
int service_file_parse(struct service_file *file, const char *name, const char *text, size_t size);
void service_file_free(struct service_file *file);

/* Makes the text of the last failure the setting's problem. Fails only for lack of memory. */
int service_file_blame(struct service_file *file, struct service_setting *setting);

/* Adds the words of the first @count settings, but skips wrong ones and keys from @end on. */
int service_file_words(const struct service_file *file, size_t count, enum service_key end,
		       struct strings *words);

/* Adds a line of "@path:LINE: problem" to @lines for each wrong setting. */
int service_file_problems(const struct service_file *file, const char *path, struct strings *lines);

#endif
