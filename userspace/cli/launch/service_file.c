// SPDX-License-Identifier: GPL-2.0
/* The file that describes a resident script: lines of "key = value", and comments. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "argfile.h"
#include "libkjvm.h"
#include "service_file.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"

enum key { ALLOW, MEMORY_LIMIT, CPU_LIMIT, CLASS_PATH, OPTIONS, PROGRAM, ARGUMENTS, NR_KEYS };

/* In the order of a command line. A key with an @option has one value, the others have words. */
static const struct {
	const char *name, *option;
} keys[NR_KEYS] = {
	[ALLOW] = { "allow", "--allow" },
	[MEMORY_LIMIT] = { "memory-limit", "--memory-limit" },
	[CPU_LIMIT] = { "cpu-limit", "--cpu-limit" },
	[CLASS_PATH] = { "class-path", "-cp" },
	[OPTIONS] = { "options" },
	[PROGRAM] = { "program" },
	[ARGUMENTS] = { "arguments" },
};

struct settings {
	struct strings words[NR_KEYS];
	size_t line[NR_KEYS];
};

static char *trim(char *text)
{
	char *end;

	while ((end = strstr(text, NO_BREAK_SPACE)))
		memcpy(end, "  ", strlen(NO_BREAK_SPACE));
	while (isspace((unsigned char)*text))
		text++;
	for (end = text + strlen(text); end > text && isspace((unsigned char)end[-1]); end--)
		;
	*end = '\0';
	return text;
}

static int unknown_key(const char *name)
{
	struct buffer names = {};

	for (enum key key = 0; key < NR_KEYS; key++)
		buffer_join(&names, ", ", keys[key].name);
	fail(-EINVAL, "'%s' is not a key; there are %s", name, buffer_text(&names));
	buffer_free(&names);
	return -EINVAL;
}

/* "net, trace" and "net trace" mean what "net,trace" does, and "64 m" what "64m" does. */
static void add_joined(struct strings *words, const struct strings *parts, enum key key)
{
	const char *separator = key == ALLOW ? "," : key == MEMORY_LIMIT ? "" : " ";
	struct buffer value = {};

	for (size_t i = 0; i < parts->count; i++) {
		bool has_comma = *parts->item[i] == ',' || has_suffix(buffer_text(&value), ",");

		buffer_join(&value, key == ALLOW && has_comma ? "" : separator, parts->item[i]);
	}
	if (key == PROGRAM && has_suffix(buffer_text(&value), ".jar"))
		strings_add(words, "-jar");
	strings_add(words, buffer_text(&value));
	words->failed |= value.failed;
	buffer_free(&value);
}

static int apply_setting(struct settings *settings, enum key key, const char *value)
{
	struct strings *words = &settings->words[key], parts = {};
	int error;

	if (key == OPTIONS || key == ARGUMENTS)
		return argfile_parse(value, strlen(value), words);
	if (settings->line[key])
		return fail(-EINVAL, "%s was already set on line %zu", keys[key].name,
			    settings->line[key]);
	error = argfile_parse(value, strlen(value), &parts);
	if (!error && !parts.count)
		error = fail(-EINVAL, "%s has no value", keys[key].name);
	if (!error && keys[key].option)
		strings_add(words, keys[key].option);
	if (!error)
		add_joined(words, &parts, key);
	strings_free(&parts);
	return error ?: strings_check(words);
}

static int check_options(const struct strings *options)
{
	if (options->count && !strchr("-@", *options->item[0]))
		return fail(-EINVAL, "'%s' is not an option; the program's go after 'arguments ='",
			    options->item[0]);
	return 0;
}

static int parse_line(struct settings *settings, char *line, size_t number)
{
	char *name = trim(line), *equals = strchr(name, '=');
	int error;

	if (!*name || *name == '#' || *name == ';')
		return 0;
	if (!equals)
		return fail(-EINVAL, "expected 'key = value', not '%s'", name);
	*equals = '\0';
	name = trim(name);
	for (enum key key = 0; key < NR_KEYS; key++) {
		if (strcasecmp(name, keys[key].name))
			continue;
		error = apply_setting(settings, key, equals + 1) ?:
			check_options(&settings->words[OPTIONS]);
		settings->line[key] = number;
		return error;
	}
	return unknown_key(name);
}

int service_file_parse(const char *path, const char *text, size_t size, struct strings *words)
{
	struct settings settings = {};
	struct strings lines = {};
	int error;

	if (memchr(text, '\0', size))
		return fail(-EINVAL, "%s has zero bytes, as UTF-16 does; save it as UTF-8", path);
	text = after_prefix(text, BYTE_ORDER_MARK) ?: text;
	strings_split(&lines, text, strchr(text, '\n') ? '\n' : '\r');
	error = strings_check(&lines);
	for (size_t i = 0; i < lines.count && !error; i++) {
		error = parse_line(&settings, lines.item[i], i + 1);
		if (error)
			fail(error, "%s:%zu: %s", path, i + 1, libkjvm_error());
	}
	if (!error && !settings.line[PROGRAM])
		error = fail(-EINVAL, "%s has no line 'program = FILE-OR-CLASS'", path);

	for (enum key key = 0; key < NR_KEYS; key++) {
		for (size_t i = 0; i < settings.words[key].count; i++)
			strings_add(words, settings.words[key].item[i]);
		strings_free(&settings.words[key]);
	}
	strings_free(&lines);
	return error ?: strings_check(words);
}
