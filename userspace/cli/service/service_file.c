// SPDX-License-Identifier: GPL-2.0
/* The file that describes a resident script: lines of "key = value", and comments. */
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "cli/launch/argfile.h"
#include "libkjvm.h"
#include "service_file.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"

/* A key that has an @option takes one value, and so does "program". The others take many words. */
static const struct {
	const char *name, *option;
} keys[NR_SERVICE_KEYS] = {
	[SERVICE_ALLOW] = { "allow", "--allow" },
	[SERVICE_ALLOW_READ] = { "allow-read", "--allow-read" },
	[SERVICE_ALLOW_WRITE] = { "allow-write", "--allow-write" },
	[SERVICE_MEMORY_LIMIT] = { "memory-limit", "--memory-limit" },
	[SERVICE_CPU_LIMIT] = { "cpu-limit", "--cpu-limit" },
	[SERVICE_RESTART] = { "restart", "--restart" },
	[SERVICE_CLASS_PATH] = { "class-path", "-cp" },
	[SERVICE_OPTIONS] = { "options" },
	[SERVICE_PROGRAM] = { "program" },
	[SERVICE_ARGUMENTS] = { "arguments" },
};

#define for_each_named_key(key) \
	for (enum service_key key = SERVICE_ALLOW; key < NR_SERVICE_KEYS; key++)

struct parser {
	struct service_file *file;
	size_t first_line[NR_SERVICE_KEYS];	/* where each key was first seen, or 0 */
	bool has_options;
};

/* The pointer that this returns is valid only until the next setting is added. */
static struct service_setting *add_setting(struct service_file *file, size_t line,
					   enum service_key key)
{
	if (file->count == file->capacity) {
		size_t capacity = 2 * file->capacity + 8;
		void *settings = reallocarray(file->settings, capacity, sizeof(*file->settings));

		if (!settings)
			return NULL;
		file->settings = settings;
		file->capacity = capacity;
	}
	file->settings[file->count] = (struct service_setting){ .line = line, .key = key };
	return &file->settings[file->count++];
}

int service_file_blame(struct service_file *file, struct service_setting *setting)
{
	if (!setting)
		return fail_no_memory();
	if (setting->problem)
		return 0;
	setting->problem = strdup(libkjvm_error());
	file->nr_problems++;
	return setting->problem ? 0 : fail_no_memory();
}

static char *skip_space(char *text)
{
	while (isspace((unsigned char)*text) || after_prefix(text, NO_BREAK_SPACE))
		text += *text & 0x80 ? strlen(NO_BREAK_SPACE) : 1;
	return text;
}

static char *cut_space(char *text)
{
	char *end = text;

	for (char *c = skip_space(text); *c; c = skip_space(end))
		end = c + 1;
	*end = '\0';
	return text;
}

static int check_utf8(const char *text)
{
	iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
	size_t left = strlen(text);
	char *in = (char *)text;
	bool is_valid = true;

	if (converter == (iconv_t)-1)
		return fail_errno("cannot read UTF-8");
	while (left && is_valid) {
		char decoded[256], *out = decoded;
		size_t room = sizeof(decoded);

		is_valid = iconv(converter, &in, &left, &out, &room) != (size_t)-1 ||
			   errno == E2BIG;
	}
	iconv_close(converter);
	return is_valid ? 0 : fail(-EINVAL, "the byte 0x%02x is no character; save the file as UTF-8",
				   *in & 0xff);
}

static int unknown_key(const char *name)
{
	struct buffer names = {};

	for_each_named_key(key)
		buffer_join(&names, ", ", keys[key].name);
	fail(-EINVAL, "'%s' is not a key; there are %s", name, buffer_text(&names));
	buffer_free(&names);
	return -EINVAL;
}

/* "net, trace" and "net trace" mean what "net,trace" does, and "64 m" what "64m" does. */
static void add_joined(struct strings *words, const struct strings *parts, enum service_key key)
{
	const char *separator = key == SERVICE_ALLOW ? "," : key == SERVICE_MEMORY_LIMIT ? "" : " ";
	struct buffer value = {};

	for (size_t i = 0; i < parts->count; i++) {
		bool has_comma = *parts->item[i] == ',' ||
				 (value.size && value.data[value.size - 1] == ',');

		buffer_join(&value, key == SERVICE_ALLOW && has_comma ? "" : separator,
			    parts->item[i]);
	}
	if (keys[key].option)
		strings_add(words, keys[key].option);
	else if (has_suffix(buffer_text(&value), ".jar"))
		strings_add(words, "-jar");
	strings_add(words, buffer_text(&value));
	words->failed |= value.failed;
	buffer_free(&value);
}

/* In "-Xmx8m#note" the # can only start a comment, but the program's own text may well have one. */
static int split_value(enum service_key key, const char *value, struct strings *words)
{
	bool has_own_text = key == SERVICE_ARGUMENTS ||
			    (key == SERVICE_OPTIONS && strstr(value, "-D"));
	size_t line;
	int error = argfile_split(value, strlen(value), ARGFILE_TYPED_BY_HAND |
				  (has_own_text ? ARGFILE_WHOLE_WORDS : 0), words, &line);

	for (size_t i = 0; i < words->count && !error; i++)
		error = check_utf8(words->item[i]);
	return error;
}

static int parse_words(struct parser *parser, struct service_setting *setting, const char *value)
{
	int error = split_value(setting->key, value, &setting->words);
	bool is_first = !parser->has_options;

	if (setting->key != SERVICE_OPTIONS || !setting->words.count)
		return error;
	parser->has_options = true;
	if (!error && is_first && !strchr("-@", *setting->words.item[0]))
		return fail(-EINVAL, "'%s' is not an option; the program's go after 'arguments ='",
			    setting->words.item[0]);
	return error;
}

static int parse_value(struct parser *parser, struct service_setting *setting, const char *value)
{
	enum service_key key = setting->key;
	struct strings parts = {};
	int error;

	if (key == SERVICE_OPTIONS || key == SERVICE_ARGUMENTS)
		return parse_words(parser, setting, value);
	if (parser->first_line[key] && key != SERVICE_ALLOW_READ && key != SERVICE_ALLOW_WRITE)
		return fail(-EINVAL, "%s was already set on line %zu", keys[key].name,
			    parser->first_line[key]);
	parser->first_line[key] = setting->line;
	error = split_value(key, value, &parts);
	if (!error && !parts.count)
		error = fail(-EINVAL, "%s has no value", keys[key].name);
	if (!error)
		add_joined(&setting->words, &parts, key);
	strings_free(&parts);
	return error ?: strings_check(&setting->words);
}

static int parse_setting(struct parser *parser, struct service_setting *setting, char *text)
{
	char *equals = strchr(text, '=');

	if (!equals)
		return fail(-EINVAL, "expected 'key = value', not '%s'", text);
	*equals = '\0';
	cut_space(text);
	for_each_named_key(key) {
		if (strcasecmp(text, keys[key].name))
			continue;
		setting->key = key;
		return parse_value(parser, setting, equals + 1);
	}
	return unknown_key(text);
}

static int parse_line(struct parser *parser, char *line, size_t number)
{
	char *text = cut_space(skip_space(line));
	struct service_setting *setting;

	if (!*text || *text == '#' || *text == ';')
		return 0;
	setting = add_setting(parser->file, number, NR_SERVICE_KEYS);
	if (setting && !parse_setting(parser, setting, text))
		return 0;
	return service_file_blame(parser->file, setting);
}

static int blame_whole_file(struct service_file *file, const char *problem)
{
	fail(-EINVAL, "%s", problem);
	return service_file_blame(file, add_setting(file, 0, NR_SERVICE_KEYS));
}

int service_file_parse(struct service_file *file, const char *name, const char *text, size_t size)
{
	struct service_setting *setting = add_setting(file, 0, SERVICE_NAME);
	struct parser parser = { .file = file };
	struct strings lines = {};
	int error;

	if (!setting)
		return fail_no_memory();
	strings_addf(&setting->words, "--name=%s", name);
	if (memchr(text, '\0', size))
		return blame_whole_file(file, "it has zero bytes, as UTF-16 does; save it as UTF-8");
	text = after_prefix(text, BYTE_ORDER_MARK) ?: text;
	strings_split(&lines, text, strchr(text, '\n') ? '\n' : '\r');
	error = strings_check(&setting->words) ?: strings_check(&lines);
	for (size_t i = 0; i < lines.count && !error; i++)
		error = parse_line(&parser, lines.item[i], i + 1);
	if (!error && !parser.first_line[SERVICE_PROGRAM])
		error = blame_whole_file(file, "it has no line 'program = FILE-OR-CLASS'");
	strings_free(&lines);
	return error;
}

void service_file_free(struct service_file *file)
{
	for (size_t i = 0; i < file->count; i++) {
		strings_free(&file->settings[i].words);
		free(file->settings[i].problem);
	}
	free(file->settings);
	*file = (struct service_file){};
}

int service_file_words(const struct service_file *file, size_t count, enum service_key end,
		       struct strings *words)
{
	for (enum service_key key = 0; key < end; key++) {
		for (size_t i = 0; i < count; i++) {
			const struct service_setting *setting = &file->settings[i];

			if (setting->key != key || setting->problem)
				continue;
			for (size_t word = 0; word < setting->words.count; word++)
				strings_add(words, setting->words.item[word]);
		}
	}
	return strings_check(words);
}

int service_file_problems(const struct service_file *file, const char *path, struct strings *lines)
{
	for (size_t i = 0; i < file->count; i++) {
		const struct service_setting *setting = &file->settings[i];

		if (setting->problem && setting->line)
			strings_addf(lines, "%s:%zu: %s", path, setting->line, setting->problem);
		else if (setting->problem)
			strings_addf(lines, "%s: %s", path, setting->problem);
	}
	return strings_check(lines);
}
